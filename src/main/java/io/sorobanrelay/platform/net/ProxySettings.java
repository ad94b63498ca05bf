package io.sorobanrelay.platform.net;

import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.AddressRange;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/** The way out, where the network allows only one. */
public final class ProxySettings {
    public static final SettingGroup GROUP = new SettingGroup("Proxy");

    public static final Setting<URI> PROXY = GROUP.declare(
                    "HTTPS_PROXY",
                    ProxySettings::proxy,
                    "An HTTP proxy for every https address: the RPC, Telegram and webhooks. It may have `user:password@`.")
            .alias("https_proxy")
            .merging((upper, lower) -> upper)
            .secret(Urls::secretParts);

    public static final Setting<List<String>> BYPASS = GROUP.declare(
                    "NO_PROXY",
                    Parsers.listOf(text -> text.toLowerCase(Locale.ROOT)),
                    "Comma list of what is called directly: domains with their subdomains, `host:port`, IPs, CIDRs, or `*`.")
            .alias("no_proxy")
            .merging((upper, lower) -> upper);

    private ProxySettings() {}

    /** A client for calls to the outside. */
    public static BoundedHttp client(Config config) {
        return new BoundedHttp(config.find(PROXY)
                .map(proxy -> new Tunnel(
                        proxy,
                        (host, port) -> config.list(BYPASS).stream().anyMatch(entry -> covers(entry, host, port))))
                .orElse(null));
    }

    private static URI proxy(String text) {
        return Parsers.url(
                Parsers.matching("(?i)http://.*", "must be an http:// proxy, such as http://proxy.internal:3128")
                        .parse(text.contains("://") ? text : "http://" + text));
    }

    static boolean covers(String entry, String host, int port) {
        String domain = entry.replaceFirst(":" + port + "$", "").replaceAll("^\\*?\\.|[\\[\\]]", "");
        try {
            return AddressRange.parse(domain).contains(host);
        } catch (IllegalArgumentException notAnAddress) {
            return domain.equals("*") || host.equals(domain) || host.endsWith("." + domain);
        }
    }
}
