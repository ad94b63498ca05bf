package io.sorobanrelay.platform.net;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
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

    /** Not left to a {@code ProxySelector}, which OkHttp does not ask about a host with an underscore. */
    boolean carries(HttpUrl to) {
        return to.isHttps() && !bypassed.test(to.host(), to.port());
    }

    OkHttpClient.Builder applyTo(OkHttpClient.Builder builder) {
        HttpUrl url = HttpUrl.get(proxy.toString());
        return builder.proxy(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.host(), url.port())))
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
