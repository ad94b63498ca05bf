package io.sorobanrelay.config;

import java.util.Optional;

/** The HTTP server. */
public final class HttpSettings {
    static final SettingGroup GROUP = new SettingGroup("HTTP");

    public static final Setting<Integer> PORT =
            GROUP.declare("PORT", Parsers::port, "Port, when `HEALTH_PORT` is unset. 0 takes any free port.");
    public static final Setting<String> HOST =
            GROUP.declare("HOST", Parsers::host, "Address to listen on, when `HEALTH_HOST` is unset.");
    public static final Setting<Integer> HEALTH_PORT = GROUP.declare(
                    "HEALTH_PORT",
                    Parsers::port,
                    "Port. 0 turns the server off. With neither this nor `PORT` it is 8787.")
            .derivedFrom(PORT);
    public static final Setting<String> HEALTH_HOST = GROUP.declare(
                    "HEALTH_HOST", Parsers::host, "Address to listen on. With neither this nor `HOST` it is 127.0.0.1.")
            .derivedFrom(HOST);

    private HttpSettings() {}

    /** Where to listen. Port 0 takes any free one. */
    public record Binding(String host, int port) {}

    /** Empty when the server is turned off. */
    public static Optional<Binding> binding(Config config) {
        if (config.find(HEALTH_PORT).equals(Optional.of(0))) {
            return Optional.empty();
        }
        return Optional.of(new Binding(
                config.find(HEALTH_HOST).or(() -> config.find(HOST)).orElse("127.0.0.1"),
                config.find(HEALTH_PORT).or(() -> config.find(PORT)).orElse(8787)));
    }
}
