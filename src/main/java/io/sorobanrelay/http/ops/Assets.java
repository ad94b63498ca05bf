package io.sorobanrelay.http.ops;

import io.sorobanrelay.common.Resources;
import io.sorobanrelay.http.HttpError;
import io.sorobanrelay.http.Reply;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pages and scripts in the jar. Only the names listed here can be asked for. */
final class Assets {
    private static final String SWAGGER = "META-INF/resources/webjars/swagger-ui/5.35.1/";
    private static final Map<String, String> DOCS = Map.of(
            "",
            "web/docs/index.html",
            "start.js",
            "web/docs/start.js",
            "swagger-ui-bundle.js",
            SWAGGER + "swagger-ui-bundle.js",
            "swagger-ui.css",
            SWAGGER + "swagger-ui.css");
    private static final Set<String> DASHBOARD = Set.of(
            "style.css",
            "main.js",
            "api.js",
            "dom.js",
            "format.js",
            "overview.js",
            "feed.js",
            "streams.js",
            "stream.js");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css");
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; ";

    private static final Map<String, Reply> LOADED = new ConcurrentHashMap<>();

    private Assets() {}

    static Reply docs(String name) {
        return file(DOCS.get(name), "style-src 'self' 'unsafe-inline'; img-src 'self' data:");
    }

    static Reply dashboard(String name) {
        return file(
                name.isEmpty() || DASHBOARD.contains(name) ? "web/ui/" + (name.isEmpty() ? "index.html" : name) : null,
                "style-src 'self'; img-src data:");
    }

    private static Reply file(@Nullable String resource, String policy) {
        if (resource == null) {
            throw new HttpError(404, "no such file");
        }
        return LOADED.computeIfAbsent(
                resource,
                name -> Reply.of(
                                TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + "; charset=utf-8",
                                Resources.bytes(name))
                        .with("Content-Security-Policy", POLICY + policy)
                        .with("Referrer-Policy", "no-referrer")
                        .with("Cache-Control", "no-cache"));
    }
}
