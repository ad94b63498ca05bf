package io.sorobanrelay.source;

import io.sorobanrelay.common.ServiceClock;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.stellar.Network;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Which network and contracts to follow, and how. */
public final class RpcSettings {
    public static final SettingGroup GROUP = new SettingGroup("Chain");

    public static final String MOCK_MARKET = "CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF";
    public static final String MOCK_SQUAD = "CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ";
    public static final int MOCK_RPC_PORT = 8420;

    public static final Setting<String> MARKET_CONTRACT_ID = GROUP.declare(
                    "MARKET_CONTRACT_ID", Parsers::contractId, "Mimir's market contract.")
            .inMockProfile(MOCK_MARKET);
    public static final Setting<String> SQUAD_CONTRACT_ID = GROUP.declare(
                    "SQUAD_CONTRACT_ID", Parsers::contractId, "Mimir's squad contract.")
            .inMockProfile(MOCK_SQUAD);
    public static final Setting<String> STREAM_CONTRACT_ID = GROUP.declare(
            "STREAM_CONTRACT_ID",
            Parsers::contractId,
            "TricklePay's stream contract. Setting it turns the mirror and its API on.");
    public static final Setting<List<String>> WATCH_CONTRACT_IDS = GROUP.declare(
            "WATCH_CONTRACT_IDS",
            Parsers.listOf(Parsers::contractId),
            "Comma list of any other contracts whose events are stored.");
    public static final Setting<Network> NETWORK = GROUP.declare(
                    "STELLAR_NETWORK_PASSPHRASE",
                    Network::new,
                    "The network's passphrase, checked against the RPC's. `NETWORK` takes `testnet` or `mainnet` instead.")
            .alias(
                    "NETWORK",
                    text -> Parsers.oneOf("testnet", "mainnet").parse(text).equals("mainnet")
                            ? Network.MAINNET
                            : Network.TESTNET)
            .byDefault(Network.TESTNET.passphrase())
            .inMockProfile(Network.MOCK.passphrase());
    public static final Setting<List<URI>> RPC_URL = GROUP.declare(
                    "STELLAR_RPC_URL",
                    Parsers.listOf(Parsers::url),
                    "The Stellar RPC, or a comma list to fail over through. Defaults to `https://mainnet.sorobanrpc.com` on Mainnet, else `https://soroban-testnet.stellar.org`.")
            .alias("SOROBAN_RPC_URL")
            .derivedFrom(NETWORK)
            .inMockProfile("http://127.0.0.1:" + MOCK_RPC_PORT)
            .secret();
    public static final Setting<Map<String, String>> RPC_HEADERS = GROUP.declare(
                    "RPC_HEADERS",
                    Parsers::headers,
                    "Headers for the first RPC, as `Name: value; Name: value`. `RPC_HEADERS_2` is for the second, and so on.")
            .alias("RPC_HEADERS_1")
            .secret();

    public static final Setting<Duration> RPC_TIMEOUT = GROUP.declare(
                    "RPC_TIMEOUT_MS", Parsers.millis(100), "Deadline for one RPC call, including its whole reply.")
            .byDefault(15_000);
    public static final Setting<URI> EXPLORER_URL = GROUP.declare(
                    "STELLAR_EXPLORER_BASE_URL",
                    Parsers::url,
                    "Where links point. Transactions are linked only over https.")
            .byDefault("https://stellar.expert/explorer");
    public static final Setting<Duration> POLL_INTERVAL = GROUP.declare(
                    "POLL_INTERVAL_MS",
                    Parsers.millis(1000),
                    "Wait between polls once caught up; at least 1000. While it is unset, polls follow the ledgers instead, two or three to each. If both names are set, the smaller wins.")
            .alias("INDEXER_POLL_INTERVAL_MS")
            .merging(BinaryOperator.minBy(Comparator.naturalOrder()))
            .byDefault(5000);
    public static final Setting<Duration> BACKOFF_MAX = GROUP.declare(
                    "INDEXER_BACKOFF_MAX_MS",
                    Parsers.millis(1000),
                    "Longest wait between failed polls; the wait doubles up to it.")
            .byDefault(60_000);
    public static final Setting<Integer> MAX_PAGES_PER_POLL = GROUP.declare(
                    "INDEXER_MAX_PAGES_PER_TICK",
                    Parsers.count(1),
                    "Pages that one poll reads before it waits for the next.")
            .byDefault(1000);
    public static final Setting<Integer> START_LEDGER = GROUP.declare(
                    "INDEXER_START_LEDGER",
                    Parsers.count(0),
                    "Where a contract with no stored position starts, Mimir's two excepted. 0 means the tip for streams, and `START_LOOKBACK_LEDGERS` behind it for the rest.")
            .byDefault(0);
    public static final Setting<Integer> LOOKBACK_LEDGERS = GROUP.declare(
                    "START_LOOKBACK_LEDGERS",
                    Parsers.count(0),
                    "How far behind the tip a cold start begins announcing.")
            .byDefault(60);
    public static final Setting<Integer> DEDUP_WINDOW = GROUP.declare(
                    "EVENT_DEDUP_WINDOW",
                    Parsers.count(0),
                    "Recent event keys kept in memory for each contract. With 0 the database alone stops repeats.")
            .byDefault(256);
    public static final Setting<Duration> STARTUP_DEADLINE = GROUP.declare(
                    "STARTUP_HEALTH_DEADLINE_MS",
                    Parsers.millis(0),
                    "How long start-up waits for the RPC. 0 tries once. With the mirror on it waits for good.")
            .byDefault(30_000);
    public static final Setting<Duration> STARTUP_RETRY = GROUP.declare(
                    "STARTUP_HEALTH_RETRY_MS", Parsers.millis(0), "Wait between those tries.")
            .byDefault(1000);

    private RpcSettings() {}

    public static List<URI> rpcUrls(Config config) {
        return config.find(RPC_URL)
                .filter(urls -> !urls.isEmpty())
                .orElseGet(() -> List.of(URI.create(
                        config.get(NETWORK).equals(Network.MAINNET)
                                ? "https://mainnet.sorobanrpc.com"
                                : "https://soroban-testnet.stellar.org")));
    }

    /** In the order of {@link #rpcUrls}. */
    public static List<Setting<Map<String, String>>> headersOfEachRpc(Config config) {
        return IntStream.rangeClosed(1, rpcUrls(config).size())
                .mapToObj(n -> n == 1 ? RPC_HEADERS : RPC_HEADERS.numbered(n))
                .toList();
    }

    /** @param failures hears the method of each call that fails at any address */
    public static RpcPool rpc(Config config, ServiceClock clock, Consumer<String> failures) {
        List<RpcAddress> addresses = IntStream.range(0, rpcUrls(config).size())
                .mapToObj(i -> new RpcAddress(
                        rpcUrls(config).get(i),
                        config.find(headersOfEachRpc(config).get(i)).orElse(Map.of())))
                .toList();
        return new RpcPool(
                ProxySettings.client(config), addresses, config.get(NETWORK), config.get(RPC_TIMEOUT), clock, failures);
    }

    public static Explorer explorer(Config config) {
        return new Explorer(config.get(EXPLORER_URL), config.get(NETWORK));
    }
}
