package io.sorobanrelay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.SavedEvents;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Setting;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "mock-rpc",
        description = "Serve a Stellar RPC on loopback, with a Mimir scenario, a token or saved events.")
public final class MockRpcCommand extends RelayCommand {
    @Option(names = "--port", paramLabel = "N", description = "Port (default: ${DEFAULT-VALUE}); 0 takes any free one.")
    private int port = RpcSettings.MOCK_RPC_PORT;

    @Option(
            names = "--events",
            paramLabel = "FILE",
            description = "Serve these events instead: JSON lines, an array, or a getEvents reply.")
    private @Nullable Path events;

    @Option(
            names = "--passphrase",
            paramLabel = "TEXT",
            description = "The network passphrase to report (default: the mock profile's).")
    private String passphrase = Network.MOCK.passphrase();

    @Option(names = "--token", description = "Serve a SEP-41 token instead, with a new transfer every two seconds.")
    private boolean token;

    @Option(
            names = "--lake",
            description = "Have the RPC keep only " + TokenScenario.KEPT_LEDGERS
                    + " ledgers, and give the token a past that only the lake has.")
    private boolean lake;

    @Option(
            names = "--keep",
            paramLabel = "N",
            description = "Have the RPC keep only so many ledgers, to try an outage. The lake has them all.")
    private @Nullable Integer keep;

    @Option(
            names = "--protocol",
            paramLabel = "N",
            description =
                    "Speak as the RPC of this protocol (default: ${DEFAULT-VALUE}). One before 30 also serves the events of failed calls.")
    private int protocol = Network.PROTOCOL;

    @Mixin
    private final FaultFlags faults = new FaultFlags();

    @Override
    public Integer call() {
        requireRange("--port", port, 0, 65535);
        CompletableFuture<String> stop = Signals.stopRequested();
        MockChain chain = new MockChain(new Network(passphrase), ServiceClock.system());
        requireRange("--protocol", protocol, 23, 1000);
        chain.speak(protocol);
        if (lake && events != null) {
            throw badUsage("--lake cannot go with --events; with --keep, the lake has the older ones");
        }
        if (token && (events != null || faults.malformed)) {
            throw badUsage("--token cannot go with --events or --malformed");
        }
        requireRange("--keep", keep, 1, Integer.MAX_VALUE);
        if (lake) {
            TokenScenario.deploy(chain);
            TokenScenario.past(chain, TokenScenario.CONTRACT, Instant.now());
        }
        chain.retain(requireNonNullElse(keep, lake ? TokenScenario.KEPT_LEDGERS : MockChain.RETENTION_LEDGERS));
        Map<String, String> settings = token ? token(chain) : events == null ? scenario(chain) : saved(chain, events);
        chain.keepTipFresh(!token);
        try (MockRpc rpc = new MockRpc(chain, port)) {
            faults.applyTo(rpc, Integer.MAX_VALUE, this);
            if (lake || keep != null) {
                settings.put("HISTORY_URL", rpc.lakeUrl());
            }
            if (lake) {
                settings.put("WATCH_CONTRACT_IDS", TokenScenario.CONTRACT);
                settings.put("INDEXER_START_LEDGER", Long.toString(TokenScenario.PAST_FROM));
            }
            StringBuilder text = new StringBuilder("# A mock Stellar RPC with " + Text.count(chain.size(), "event")
                    + " in ledgers " + chain.window() + ". Settings to use:\nSTELLAR_RPC_URL=" + rpc.url()
                    + "\nSTELLAR_NETWORK_PASSPHRASE=\"" + passphrase + "\"\n");
            settings.forEach(
                    (name, value) -> text.append(name).append('=').append(value).append('\n'));
            out().print(text);
            for (int n = TokenScenario.CYCLE;
                    token
                            && !stop.copy()
                                    .thenApply(done -> true)
                                    .completeOnTimeout(false, 2, TimeUnit.SECONDS)
                                    .join();
                    n++) {
                chain.close(List.of(TokenScenario.transfer(TokenScenario.CONTRACT, n)));
            }
            stop.join();
        }
        return DONE;
    }

    /** The settings that name what the mock profile follows. */
    private List<Setting<String>> mockIds() {
        return session().assembly().plugins().stream()
                .flatMap(plugin -> plugin.builtIns().stream())
                .flatMap(builtIn -> Stream.ofNullable(builtIn.id()))
                .filter(id -> id.mockText() != null)
                .toList();
    }

    /** Under the ids that the mock profile will follow here, which a .env may have set. */
    private Map<String, String> scenario(MockChain chain) {
        Config profile = session().config(true).check(mockIds(), List.of());
        Map<String, String> settings = new TreeMap<>(Map.of("MIMIR_PROFILE", "mock"));
        session()
                .assembly()
                .plugins()
                .forEach(plugin -> settings.putAll(plugin.mock(profile, chain, faults.malformed)));
        return settings;
    }

    private Map<String, String> token(MockChain chain) {
        // The profile also follows the plug-ins' contracts: under this .env's ids, or its own if these settings replace
        // the .env.
        Config profile = session().config(true).check(mockIds(), List.of());
        mockIds().stream()
                .flatMap(id -> Stream.of(profile.get(id), requireNonNull(id.mockText())))
                .forEach(chain.storage()::deployEmpty);
        TokenScenario.deploy(chain);
        IntStream.range(0, TokenScenario.CYCLE)
                .forEach(
                        n -> chain.close(Scenario.TIP + n, List.of(TokenScenario.transfer(TokenScenario.CONTRACT, n))));
        return new TreeMap<>(Map.of("MIMIR_PROFILE", "mock", "TOKEN_CONTRACT_ID", TokenScenario.CONTRACT));
    }

    private Map<String, String> saved(MockChain chain, Path file) {
        if (faults.malformed) {
            throw badUsage("--malformed adds to the scenario, so it cannot go with --events");
        }
        List<List<MockEvent>> ledgers = SavedEvents.read(file);
        long first = Scenario.TIP - ledgers.size() + 1;
        for (int i = 0; i < ledgers.size(); i++) {
            chain.close(first + i, ledgers.get(i));
        }
        Stream<String> ids = ledgers.stream().flatMap(List::stream).map(MockEvent::contractId);
        Map<String, String> settings = new TreeMap<>(Map.of("INDEXER_START_LEDGER", Long.toString(first)));
        settings.put("WATCH_CONTRACT_IDS", ids.distinct().collect(Collectors.joining(",")));
        settings.put("START_LOOKBACK_LEDGERS", Long.toString(ledgers.size() - 1L));
        return settings;
    }
}
