package io.sorobanrelay.chain.rpc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The configured RPC addresses, as one. A call goes to the first that is not set aside, and on to the others if it fails
 * there. One that fails, throttles, freezes or lags is set aside for a while that doubles. One that has asked for a wait
 * gets no call of any kind until that is over.
 */
public final class RpcPool implements RpcTransport {
    private static final Backoff ASIDE = new Backoff(Duration.ofSeconds(15), Duration.ofMinutes(5));

    /** A node calls itself unhealthy after as long. */
    private static final Duration FROZEN = Duration.ofSeconds(30);

    private static final int LAGGING_LEDGERS = 12;

    private final List<Node> nodes;
    private final BoundedHttp http;
    private final Network network;
    private final Duration deadline;
    private final ServiceClock clock;
    private final Consumer<String> failures;
    private final Patience patience;
    private volatile Node inUse;

    /** @param origin scheme, host and port alone */
    public record Address(String origin, boolean inUse, boolean setAside) {}

    RpcPool(
            BoundedHttp http,
            List<RpcAddress> addresses,
            Network network,
            Duration deadline,
            ServiceClock clock,
            Consumer<String> failures,
            Patience patience) {
        this.nodes = addresses.stream().map(Node::new).toList();
        this.http = http;
        this.network = network;
        this.deadline = deadline;
        this.clock = clock;
        this.failures = failures;
        this.patience = patience;
        this.inUse = nodes.get(0);
    }

    /** For one other address, which is sent none of these addresses' headers. */
    public RpcPool at(URI other) {
        return new RpcPool(
                http, List.of(new RpcAddress(other, Map.of())), network, deadline, clock, failures, patience);
    }

    public Network network() {
        return network;
    }

    /** A pool for each address alone. */
    public List<RpcPool> each() {
        return nodes.stream()
                .map(node -> new RpcPool(http, List.of(node.address), network, deadline, clock, failures, patience))
                .toList();
    }

    /** With as long for each call as any other has. */
    public LedgerWindow survey() {
        return survey(deadline);
    }

    /**
     * Asks every address for its network and its ledgers, and gives the widest range among them. One that does not answer
     * counts with the history that it last had, so that its outage cannot pass for an expiry. It connects
     * afresh, so behind a load balancer another survey may hear another node.
     *
     * @throws OperatorError if any serves another network
     * @throws RpcException if none answers
     */
    public LedgerWindow survey(Duration eachCall) {
        return patience.with(() -> surveyAll(eachCall), this::recall);
    }

    private LedgerWindow surveyAll(Duration eachCall) {
        http.dropIdleConnections();
        List<CompletableFuture<LedgerWindow>> asked = nodes.stream()
                .map(node -> CompletableFuture.supplyAsync(
                        () -> survey(node, eachCall), task -> new Thread(task, "rpc-survey").start()))
                .toList();
        List<LedgerWindow> windows = new ArrayList<>();
        RpcException failure = null;
        long silentHistory = 0;
        for (int i = 0; i < nodes.size(); i++) {
            try {
                windows.add(asked.get(i).get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof RpcException refusal)) {
                    throw e.getCause() instanceof RuntimeException other ? other : new IllegalStateException(e);
                }
                failure = failure != null && patience.waitsOut(failure) ? failure : refusal;
                silentHistory = Math.max(silentHistory, history(nodes.get(i)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RpcException(RpcException.Kind.UNAVAILABLE, "interrupted");
            }
        }
        if (windows.isEmpty()) {
            throw requireNonNull(failure);
        }
        LedgerWindow widest = windows.stream().reduce(LedgerWindow::spanning).orElseThrow();
        return widest.spanning(new LedgerWindow(Math.max(1, widest.latest() - silentHistory), widest.latest()));
    }

    private synchronized long history(Node node) {
        return node.history;
    }

    private synchronized void sawHistory(Node node, LedgerWindow window) {
        node.history = window.latest() - window.oldest();
    }

    private LedgerWindow survey(Node node, Duration eachCall) {
        requireNoWait(node);
        try {
            LedgerWindow window = new RpcSource(endpoint(node, eachCall)).window();
            verify(node, eachCall);
            sawHistory(node, window);
            return window;
        } catch (RpcException e) {
            failures.accept("getHealth");
            failed(node, e);
            throw e;
        }
    }

    private RpcEndpoint endpoint(Node node, Duration eachCall) {
        return new RpcEndpoint(http, node.address, eachCall, clock);
    }

    private void verify(Node node, Duration eachCall) {
        if (node.verified) {
            return;
        }
        RpcSource.Identity identity = new RpcSource(endpoint(node, eachCall)).identity();
        String actual = identity.passphrase();
        if (!actual.equals(network.passphrase())) {
            throw new OperatorError("the RPC at " + node.address + " serves the network \"" + Text.brief(actual, 100)
                    + "\", but the settings name \"" + network.passphrase()
                    + "\". Correct STELLAR_RPC_URL, or STELLAR_NETWORK_PASSPHRASE (or NETWORK).");
        }
        node.protocol = identity.protocol();
        node.verified = true;
    }

    /** The newest that any address has named; 0 before one has answered. */
    public int protocol() {
        return nodes.stream().mapToInt(node -> node.protocol).max().orElseThrow();
    }

    @Override
    public <T> T call(String method, @Nullable JsonNode params, ResultReader<T> reader) {
        return patience.with(() -> callInTurn(method, params, reader), this::recall);
    }

    /** After a wait, every address gets another try, unless it has asked for a longer one. */
    private synchronized void recall() {
        nodes.forEach(node -> node.asideUntil = node.quietUntil);
    }

    private <T> T callInTurn(String method, @Nullable JsonNode params, ResultReader<T> reader) {
        RpcException failure = null;
        for (Node node : candidates()) {
            try {
                // An address that was down at start-up has not been checked yet.
                if (nodes.size() > 1) {
                    verify(node, deadline);
                }
                T result = endpoint(node, deadline).call(method, params, reader);
                inUse = node;
                if (result instanceof RpcSource.Identity identity) {
                    node.protocol = identity.protocol();
                } else if (result instanceof EventPage page) {
                    sawTip(node, page.latestLedger());
                    if (page.oldestLedger() != null) {
                        sawHistory(node, new LedgerWindow(page.oldestLedger(), page.latestLedger()));
                    }
                }
                return result;
            } catch (OperatorError e) {
                setAside(node, ASIDE.max());
                failure = requireNonNullElse(
                        failure, new RpcException(RpcException.Kind.UNAVAILABLE, String.valueOf(e.getMessage())));
            } catch (RpcException e) {
                if (e.kind() == RpcException.Kind.TOO_LARGE) {
                    throw e;
                }
                failures.accept(method);
                if (e.pageCeiling().isPresent() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                // A node that keeps less history than another is still good for the tip.
                if (e.window().isEmpty()
                        ? e.kind() != RpcException.Kind.UNSUPPORTED
                        : e.window().get().latest() < bestTip() - LAGGING_LEDGERS) {
                    failed(node, e);
                }
                if (e.window().isPresent()) {
                    http.dropIdleConnections();
                }
                failure = failure == null || rank(e) < rank(failure) ? e : failure;
            }
        }
        throw requireNonNull(failure);
    }

    /**
     * Of several failures, one that will be waited out comes first. Then a refusal of the position says most, and the one from
     * the longest history most of all.
     */
    private long rank(RpcException failure) {
        return patience.waitsOut(failure)
                ? 0
                : failure.window().map(LedgerWindow::oldest).orElse(Long.MAX_VALUE);
    }

    /** With all of them set aside, the one whose turn is nearest is tried anyway, unless it has asked not to be. */
    private synchronized List<Node> candidates() {
        Moment now = clock.moment();
        List<Node> ready =
                nodes.stream().filter(node -> !node.asideUntil.isAfter(now)).toList();
        if (!ready.isEmpty()) {
            return ready;
        }
        Node nearest = Collections.min(
                nodes,
                Comparator.<Node, Moment>comparing(node -> node.quietUntil.orLater(now))
                        .thenComparing(node -> node.asideUntil));
        requireNoWait(nearest);
        return List.of(nearest);
    }

    private synchronized void requireNoWait(Node node) {
        if (node.quietUntil.isAfter(clock.moment())) {
            throw new RpcException(
                    RpcException.Kind.THROTTLED, node.quietBecause, node.quietUntil.since(clock.moment()));
        }
    }

    private synchronized void sawTip(Node node, long tip) {
        if (tip != node.tip) {
            node.tip = tip;
            node.tipMovedAt = clock.moment();
        }
        if (nodes.size() > 1
                && (node.tipMovedAt.plus(FROZEN).isBefore(clock.moment()) || tip < bestTip() - LAGGING_LEDGERS)) {
            setAside(node, Duration.ZERO);
        } else {
            node.failures = 0;
            node.asideUntil = node.quietUntil;
        }
    }

    private synchronized long bestTip() {
        return nodes.stream().mapToLong(node -> node.tip).max().orElseThrow();
    }

    private synchronized void failed(Node node, RpcException failure) {
        if (!failure.retryAfter().isZero()) {
            node.quietUntil = clock.moment().plus(failure.retryAfter());
            node.quietBecause = String.valueOf(failure.getMessage());
        }
        setAside(node, Duration.ZERO);
    }

    private synchronized void setAside(Node node, Duration atLeast) {
        node.asideUntil = clock.moment()
                .plus(Collections.max(List.of(atLeast, ASIDE.after(++node.failures))))
                .orLater(node.quietUntil);
    }

    public String inUse() {
        return inUse.address.origin();
    }

    public synchronized List<Address> addresses() {
        return nodes.stream()
                .map(node ->
                        new Address(node.address.origin(), node.equals(inUse), node.asideUntil.isAfter(clock.moment())))
                .toList();
    }
}
