package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.config.AddressRange;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.config.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The HTTP server. */
public final class HttpSettings {
    public static final SettingGroup GROUP = new SettingGroup("HTTP");

    public static final int PROBE_PORT = 8787;

    public static final Setting<Integer> PORT = GROUP.declare(
            "PORT",
            Parsers::port,
            "Port; 0 takes any free one. With the mirror on it wins over `HEALTH_PORT`, and defaults to 3000.");
    public static final Setting<String> HOST = GROUP.declare(
            "HOST",
            Parsers::host,
            "Address to listen on. With the mirror on it wins over `HEALTH_HOST`, and defaults to 0.0.0.0.");
    public static final Setting<Integer> HEALTH_PORT = GROUP.declare(
                    "HEALTH_PORT",
                    Parsers::port,
                    "Without the mirror it wins over `PORT`, defaults to 8787, and 0 turns the server off.")
            .derivedFrom(PORT);
    public static final Setting<String> HEALTH_HOST = GROUP.declare(
                    "HEALTH_HOST", Parsers::host, "Without the mirror it wins over `HOST`, and defaults to 127.0.0.1.")
            .derivedFrom(HOST);

    public static final Setting<List<String>> CORS_ORIGIN = GROUP.declare(
            "CORS_ORIGIN",
            Parsers.listOf(HttpSettings::origin),
            "Comma list of the browser origins that may call the API. Unset allows any, except on a loopback server without the mirror.");
    public static final Setting<Integer> BODY_LIMIT = GROUP.declare(
                    "BODY_LIMIT", Parsers.count(0), "Largest request body, in bytes.")
            .byDefault(1_048_576);
    public static final Setting<Integer> QUERY_LIMIT = GROUP.declare(
                    "QUERY_STRING_LIMIT",
                    Parsers.count(0),
                    "Longest query string. 0 leaves only the 16 KiB limit on the request line.")
            .byDefault(2048);
    public static final Setting<List<AddressRange>> TRUSTED_PROXIES = GROUP.declare(
            "TRUSTED_PROXIES",
            Parsers.listOf(AddressRange::parse),
            "Comma list of IPs or CIDRs whose `X-Forwarded-For` names the client, for the log and the rate limit.");
    public static final Setting<Integer> RATE_LIMIT_MAX = GROUP.declare(
            "RATE_LIMIT_MAX",
            Parsers.count(1),
            "Requests that one client address may make in a window. One more gets a 429. Unset is no limit; probes never count.");
    public static final Setting<Duration> RATE_LIMIT_WINDOW = GROUP.declare(
                    "RATE_LIMIT_WINDOW_MS", Parsers.millis(1), "The window of `RATE_LIMIT_MAX`.")
            .byDefault(60_000);
    public static final Setting<List<AddressRange>> RATE_LIMIT_ALLOWLIST = GROUP.declare(
            "RATE_LIMIT_ALLOWLIST",
            Parsers.listOf(AddressRange::parse),
            "Comma list of IPs or CIDRs that `RATE_LIMIT_MAX` does not apply to.");
    public static final Setting<Boolean> DOCS_UI = GROUP.declare(
                    "ENABLE_DOCS_UI",
                    Parsers::flag,
                    "Serve Swagger UI at `/docs`. `/docs/json` and `/docs/yaml` are served either way.")
            .byDefault(true);
    public static final Setting<Integer> FEED_CLIENTS = GROUP.declare(
                    "SSE_MAX_CLIENTS",
                    Parsers.count(0),
                    "Connections to the feeds of events and tables at once. One more gets a 503.")
            .byDefault(100);
    public static final Setting<String> OPS_TOKEN = GROUP.declare(
                    "OPS_TOKEN",
                    Parsers::text,
                    "The operator's bearer token, which opens every route. Without it, the operator is whoever calls a loopback server directly, and `/metrics` is open to all.")
            .alias("METRICS_TOKEN")
            .secret(List::of);

    private HttpSettings() {}

    /** As a browser writes it. */
    private static String origin(String text) {
        return Parsers.matching("[!-~]+", "must be origins such as https://app.example.com, separated by commas")
                .parse(text)
                .replaceAll("/+$", "")
                .toLowerCase(Locale.ROOT);
    }

    /** Where to listen. Port 0 takes any free one. */
    public record Binding(String host, int port) {}

    /** Empty when the server is turned off. */
    public static Optional<Binding> binding(Config config) {
        if (config.has(Trait.PUBLIC_API)) {
            return Optional.of(new Binding(
                    config.find(HOST).or(() -> config.find(HEALTH_HOST)).orElse("0.0.0.0"),
                    config.find(PORT)
                            .or(() -> config.find(HEALTH_PORT).filter(port -> port > 0))
                            .orElse(3000)));
        }
        if (config.find(HEALTH_PORT).equals(Optional.of(0))) {
            return Optional.empty();
        }
        return Optional.of(new Binding(
                config.find(HEALTH_HOST).or(() -> config.find(HOST)).orElse("127.0.0.1"),
                config.find(HEALTH_PORT).or(() -> config.find(PORT)).orElse(PROBE_PORT)));
    }
}
