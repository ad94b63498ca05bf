package io.sorobanrelay.platform.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxySettingsTest {
    @ParameterizedTest
    @CsvSource({
        "*, rpc.example.com, true",
        "example.com, rpc.example.com, true",
        ".example.com, example.com, true",
        "*.example.com, rpc.example.com, true",
        "example.com, badexample.com, false",
        "example.com:443, example.com, true",
        "example.com:8443, example.com, false",
        "10.0.0.0/8, 10.1.2.3, true",
        "10.0.0.0/8, example.com, false",
        "[::1], ::1, true",
        "<local>, example.com, false"
    })
    void noProxyCoversDomainsPortsAndRanges(String entry, String host, boolean covered) {
        assertThat(ProxySettings.covers(entry, host, 443)).isEqualTo(covered);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "rpc_node.localhost"})
    void anHttpsCallGoesThroughTheProxyWithItsPasswordUnlessItIsBypassed(String host) throws Exception {
        try (ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            CompletableFuture<List<String>> request = CompletableFuture.supplyAsync(
                    () -> {
                        try (Socket client = proxy.accept()) {
                            List<String> lines = new BufferedReader(
                                            new InputStreamReader(client.getInputStream(), UTF_8))
                                    .lines()
                                    .takeWhile(line -> !line.isEmpty())
                                    .toList();
                            client.getOutputStream()
                                    .write("HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
                            return lines;
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    },
                    task -> new Thread(task).start());
            String setting = "https_proxy=me:p%40ss@127.0.0.1:" + proxy.getLocalPort();
            Config config = Configs.of("STELLAR_RPC_URL=https://" + host + ":9/key", setting)
                    .check();
            assertThatThrownBy(() -> survey(Configs.of(
                                    "STELLAR_RPC_URL=https://127.0.0.1:9/key", setting, "NO_PROXY=localhost, 127.0.0.1")
                            .check()))
                    .hasMessageContaining("cannot connect");
            assertThat(request).isNotDone();
            assertThatThrownBy(() -> survey(config)).hasMessageContaining("CONNECT: 502");
            assertThat(request.join())
                    .contains("CONNECT " + host + ":9 HTTP/1.1", "Proxy-Authorization: Basic bWU6cEBzcw==");
        }
    }

    private static void survey(Config config) {
        RpcSettings.rpc(config, new MovableClock(), method -> {}).survey(World.PATIENCE);
    }
}
