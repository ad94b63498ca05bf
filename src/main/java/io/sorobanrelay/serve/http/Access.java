package io.sorobanrelay.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Tells who is calling, and so what they may see. */
public final class Access {
    /** A proxy on the same machine connects from loopback, and only such a header shows that the caller is further away. */
    private static final Pattern FORWARDING = Pattern.compile("(?i)via|.*forwarded.*|.*-(real|client|connecting)-ip");

    private static final Pattern BEARER = Pattern.compile("(?i)^Bearer +");
    private static final Pattern SCHEME_OR_PORT = Pattern.compile("^https?://|:\\d+$");

    private final Config config;
    private final Supplier<Catalog> catalogs;
    private final boolean boundToLoopback;

    public Access(Config config, Supplier<Catalog> catalogs) {
        this.config = config;
        this.catalogs = catalogs;
        this.boundToLoopback = HttpSettings.binding(config)
                .filter(binding -> Urls.isLoopback(binding.host()))
                .isPresent();
    }

    public Catalog catalog() {
        return catalogs.get();
    }

    public Viewer viewer(Request request) {
        return Viewer.of(role(request), catalogs.get());
    }

    public Viewer.Role role(Request request) {
        if (config.isSet(HttpSettings.OPS_TOKEN) ? hasOpsToken(request) : isFromThisMachine(request)) {
            return Viewer.Role.OPERATOR;
        }
        return bears(request, config.list(WatchSettings.API_TOKENS)) ? Viewer.Role.READER : Viewer.Role.STRANGER;
    }

    /** The first step of a route that is the operator's. */
    public void requireOperator(Request request) {
        if (role(request) != Viewer.Role.OPERATOR) {
            throw new HttpError(
                    401,
                    config.isSet(HttpSettings.OPS_TOKEN)
                            ? "this route needs OPS_TOKEN as a bearer token"
                            : "this route is the operator's: set OPS_TOKEN on the server, and send it as a bearer token");
        }
    }

    /** For a write. Being on this machine is not enough, since any program or web page there could call. */
    void requireToken(Request request) {
        if (!hasOpsToken(request)) {
            throw new HttpError(
                    401,
                    config.isSet(HttpSettings.OPS_TOKEN)
                            ? "a write needs OPS_TOKEN as a bearer token"
                            : "a write always needs a token: set OPS_TOKEN on the server, and send it as a bearer token");
        }
    }

    /** For the routes that are open to all until OPS_TOKEN is set. */
    public void requireTokenIfSet(Request request) {
        if (config.isSet(HttpSettings.OPS_TOKEN)) {
            requireOperator(request);
        }
    }

    public boolean hasOpsToken(Request request) {
        return bears(request, config.find(HttpSettings.OPS_TOKEN).stream().toList());
    }

    public boolean isBoundToLoopback() {
        return boundToLoopback;
    }

    private static boolean bears(Request request, List<String> tokens) {
        if (tokens.isEmpty()) {
            return false;
        }
        byte[] given =
                BEARER.matcher(request.header("Authorization")).replaceFirst("").getBytes(UTF_8);
        return tokens.stream().anyMatch(token -> MessageDigest.isEqual(given, token.getBytes(UTF_8)));
    }

    /** A web page that the operator visits calls from this machine too. Its Host or its Origin gives it away. */
    private boolean isFromThisMachine(Request request) {
        String origin = request.header("Origin");
        return isBoundToLoopback()
                && isLoopback(request.header("Host"))
                && (origin.isEmpty()
                        || isLoopback(origin)
                        || config.list(HttpSettings.CORS_ORIGIN).contains(origin))
                && request.raw.headers().names().stream().noneMatch(FORWARDING.asMatchPredicate());
    }

    private static boolean isLoopback(String hostOrOrigin) {
        return Urls.isLoopback(SCHEME_OR_PORT.matcher(hostOrOrigin).replaceAll(""));
    }
}
