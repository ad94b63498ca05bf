package io.sorobanrelay.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.function.BiPredicate;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/**
 * A proxy for https addresses.
 *
 * @param bypassed whether an address, by its host and port, is called directly
 */
public record Tunnel(URI proxy, BiPredicate<String, Integer> bypassed) {
    private static final String PROXY_LOGIN = "Proxy-Authorization";

    OkHttpClient.Builder applyTo(OkHttpClient.Builder builder) {
        HttpUrl url = HttpUrl.get(proxy.toString());
        Proxy through = new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.host(), url.port()));
        return builder.proxySelector(new ProxySelector() {
                    @Override
                    public List<Proxy> select(URI address) {
                        HttpUrl to = HttpUrl.get(address.toString());
                        return List.of(to.isHttps() && !bypassed.test(to.host(), to.port()) ? through : Proxy.NO_PROXY);
                    }

                    @Override
                    public void connectFailed(URI address, SocketAddress at, IOException failure) {}
                })
                .proxyAuthenticator((route, refusal) -> {
                    Request asked = refusal.request();
                    boolean untried = !url.username().isEmpty() && asked.header(PROXY_LOGIN) == null;
                    return untried
                            ? asked.newBuilder()
                                    .header(PROXY_LOGIN, BoundedHttp.basic(url))
                                    .build()
                            : null;
                });
    }
}
