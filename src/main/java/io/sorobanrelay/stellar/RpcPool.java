package io.sorobanrelay.stellar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.BoundedHttp;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The configured RPC addresses, as one. A call goes to the first that is not set aside, and on to the others if it fails
 * there. One that fails, throttles, freezes or lags is set aside for a while that doubles.
 */
public final class RpcPool implements RpcTransport {
    private static final Backoff ASIDE = new Backoff(Duration.ofSeconds(15), Duration.ofMinutes(5));

    /** Six ledgers, which is also when a node calls itself unhealthy. */
    private static final Duration FROZEN = Duration.ofSeconds(30);

    private static final int LAGGING_LEDGERS = 12;

    private final List<Node> nodes;
    private final BoundedHttp http;
    private final Network network;
    private final Duration deadline;
    private final Clock clock;
    private final Consumer<String> failures;
    private volatile Node inUse;

    /** @param origin scheme, host and port alone */
    public record Address(String origin, boolean inUse, boolean setAside) {}

    /** The pool's lock guards it. */
    private static final class Node {
        final URI url;
        volatile boolean verified;
        int failures;
        long tip;
        Instant tipMovedAt = Instant.MIN;
        Instant asideUntil = Instant.MIN;

        Node(URI url) {
            this.url = url;
        }
    }

    public RpcPool(
            BoundedHttp http,
            List<URI> urls,
            Network network,
            Duration deadline,
            Clock clock,
            Consumer<String> failures) {
        this.nodes = urls.stream().map(Node::new).toList();
        this.http = http;
        this.network = network;
        this.deadline = deadline;
        this.clock = clock;
        this.failures = failures;
        this.inUse = nodes.get(0);
    }

    /**
     * Asks every address for its network and its ledgers, and gives the widest range among those that answer.
     *
     * @throws OperatorError if any serves another network
     * @throws RpcException if none answers
     */
    public LedgerWindow survey(Duration eachCall) {
        List<CompletableFuture<LedgerWindow>> asked = nodes.stream()
                .map(node -> CompletableFuture.supplyAsync(
                        () -> survey(node, eachCall), task -> new Thread(task, "rpc-survey").start()))
                .toList();
        List<LedgerWindow> windows = new ArrayList<>();
        RpcException failure = null;
        for (CompletableFuture<LedgerWindow> answer : asked) {
            try {
                windows.add(answer.get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof RpcException refusal)) {
                    throw e.getCause() instanceof RuntimeException other ? other : new IllegalStateException(e);
                }
                failure = refusal;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RpcException(RpcException.Kind.UNAVAILABLE, "interrupted");
            }
        }
        if (windows.isEmpty()) {
            throw requireNonNull(failure);
        }
        return windows.stream()
                .reduce((a, b) -> new LedgerWindow(Math.min(a.oldest(), b.oldest()), Math.max(a.latest(), b.latest())))
                .orElseThrow();
    }

    private LedgerWindow survey(Node node, Duration eachCall) {
        try {
            LedgerWindow window = new StellarRpc(new RpcEndpoint(http, node.url, eachCall, clock)).window();
            verify(node, eachCall);
            return window;
        } catch (RpcException e) {
            failures.accept("getHealth");
            setAside(node, e.retryAfter());
            throw e;
        }
    }

    private void verify(Node node, Duration eachCall) {
        String actual = node.verified
                ? network.passphrase()
                : new StellarRpc(new RpcEndpoint(http, node.url, eachCall, clock)).passphrase();
        if (!actual.equals(network.passphrase())) {
            throw new OperatorError("the RPC at " + RpcEndpoint.origin(node.url) + " serves the network \""
                    + Text.brief(actual, 100) + "\", but the settings name \"" + network.passphrase()
                    + "\". Correct STELLAR_RPC_URL, or STELLAR_NETWORK_PASSPHRASE (or NETWORK).");
        }
        node.verified = true;
    }

    @Override
    public <T> T call(String method, @Nullable JsonNode params, ResultReader<T> reader) {
        RpcException failure = null;
        for (Node node : candidates()) {
            try {
                // An address that was down at start-up has not been checked yet.
                if (nodes.size() > 1) {
                    verify(node, deadline);
                }
                T result = new RpcEndpoint(http, node.url, deadline, clock).call(method, params, reader);
                inUse = node;
                if (result instanceof EventPage page) {
                    sawTip(node, page.latestLedger());
                }
                return result;
            } catch (OperatorError e) {
                setAside(node, ASIDE.max());
                failure = requireNonNullElse(
                        failure, new RpcException(RpcException.Kind.UNAVAILABLE, String.valueOf(e.getMessage())));
            } catch (RpcException e) {
                failures.accept(method);
                if (e.pageCeiling().isPresent() || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                // A node that keeps less history than another is still good for the tip.
                if (e.window().isEmpty() || e.window().get().latest() < bestTip()) {
                    setAside(node, e.retryAfter());
                }
                failure = failure == null || e.kind() == RpcException.Kind.OUT_OF_RANGE ? e : failure;
            }
        }
        throw requireNonNull(failure);
    }

    /** With all of them set aside, the one whose turn is nearest is tried anyway. */
    private synchronized List<Node> candidates() {
        Instant now = clock.instant();
        List<Node> ready =
                nodes.stream().filter(node -> !node.asideUntil.isAfter(now)).toList();
        return ready.isEmpty() ? List.of(Collections.min(nodes, Comparator.comparing(node -> node.asideUntil))) : ready;
    }

    private synchronized void sawTip(Node node, long tip) {
        if (tip != node.tip) {
            node.tip = tip;
            node.tipMovedAt = clock.instant();
        }
        if (nodes.size() > 1
                && (node.tipMovedAt.plus(FROZEN).isBefore(clock.instant()) || tip < bestTip() - LAGGING_LEDGERS)) {
            setAside(node, Duration.ZERO);
        } else {
            node.failures = 0;
            node.asideUntil = Instant.MIN;
        }
    }

    private synchronized long bestTip() {
        return nodes.stream().mapToLong(node -> node.tip).max().orElseThrow();
    }

    private synchronized void setAside(Node node, Duration atLeast) {
        node.asideUntil = clock.instant().plus(Collections.max(List.of(atLeast, ASIDE.after(++node.failures))));
    }

    public String inUse() {
        return RpcEndpoint.origin(inUse.url);
    }

    public synchronized List<Address> addresses() {
        return nodes.stream()
                .map(node -> new Address(
                        RpcEndpoint.origin(node.url), node.equals(inUse), node.asideUntil.isAfter(clock.instant())))
                .toList();
    }
}
