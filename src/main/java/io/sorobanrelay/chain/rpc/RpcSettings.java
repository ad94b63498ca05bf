package io.sorobanrelay.chain.rpc;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.net.ProxySettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Which network to read, and through which RPC. */
public final class RpcSettings {
    public static final SettingGroup GROUP = new SettingGroup("Chain");

    public static final int MOCK_RPC_PORT = 8420;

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
            .secret(urls ->
                    urls.stream().flatMap(url -> Urls.secretParts(url).stream()).toList());
    public static final Setting<Map<String, String>> RPC_HEADERS = GROUP.declare(
                    "RPC_HEADERS",
                    Parsers::headers,
                    "Headers for the first RPC, as `Name: value; Name: value`. `RPC_HEADERS_2` is for the second, and so on.")
            .alias("RPC_HEADERS_1")
            .numberedLike(RPC_URL)
            .secret(headers ->
                    headers.values().stream().flatMap(Urls::withPieces).toList());

    public static final Setting<Duration> RPC_TIMEOUT = GROUP.declare(
                    "RPC_TIMEOUT_MS", Parsers.millis(100), "Deadline for one RPC call, including its whole reply.")
            .byDefault(15_000);
    public static final Setting<URI> EXPLORER_URL = GROUP.declare(
                    "STELLAR_EXPLORER_BASE_URL",
                    Parsers::url,
                    "Where links point. Transactions are linked only over https.")
            .byDefault("https://stellar.expert/explorer");

    private RpcSettings() {}

    public static List<URI> rpcUrls(Config config) {
        boolean mainnet = config.get(NETWORK).equals(Network.MAINNET);
        URI standard = URI.create(mainnet ? "https://mainnet.sorobanrpc.com" : "https://soroban-testnet.stellar.org");
        return config.list(RPC_URL).isEmpty() ? List.of(standard) : config.list(RPC_URL);
    }

    /** @param failures hears the method of each call that fails at any address */
    public static RpcPool rpc(Config config, ServiceClock clock, Consumer<String> failures) {
        return rpc(config, clock, failures, Patience.NONE);
    }

    /** It waits out an RPC that throttles. */
    public static RpcPool rpcOfACommand(Config config, ServiceClock clock) {
        return rpc(config, clock, method -> {}, Patience.OF_A_COMMAND);
    }

    private static RpcPool rpc(Config config, ServiceClock clock, Consumer<String> failures, Patience patience) {
        List<RpcAddress> addresses = IntStream.range(0, rpcUrls(config).size())
                .mapToObj(i -> new RpcAddress(
                        rpcUrls(config).get(i),
                        config.find(RPC_HEADERS.numbered(config).get(i)).orElse(Map.of())))
                .toList();
        return new RpcPool(
                ProxySettings.client(config),
                addresses,
                config.get(NETWORK),
                config.get(RPC_TIMEOUT),
                clock,
                failures,
                patience);
    }

    public static Explorer explorer(Config config) {
        return new Explorer(config.get(EXPLORER_URL), config.get(NETWORK));
    }
}
