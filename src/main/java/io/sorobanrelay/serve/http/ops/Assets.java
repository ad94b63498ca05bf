package io.sorobanrelay.serve.http.ops;

import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pages and scripts in the jar. Only plain names in their own folders can be asked for. */
final class Assets {
    private static final String SWAGGER = "META-INF/resources/webjars/swagger-ui/5.35.1/";
    private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";
    private static final Map<String, String> PLOTTING =
            Map.of("uplot.js", UPLOT + "uPlot.iife.min.js", "uplot.css", UPLOT + "uPlot.min.css");
    private static final String DASHBOARD = "[a-z]{1,20}\\.(css|js)";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css");
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; ";

    private static final Map<String, Reply> LOADED = new ConcurrentHashMap<>();

    private Assets() {}

    static Reply docs(String name) {
        String own = name.isEmpty() ? "web/docs/index.html" : name.equals("start.js") ? "web/docs/start.js" : null;
        String resource = name.equals("swagger-ui-bundle.js") || name.equals("swagger-ui.css") ? SWAGGER + name : own;
        return file(resource, "style-src 'self' 'unsafe-inline'; img-src 'self' data:");
    }

    static Reply dashboard(String name) {
        String resource = name.isEmpty()
                ? "web/ui/index.html"
                : name.matches(DASHBOARD) ? PLOTTING.getOrDefault(name, "web/ui/" + name) : null;
        return file(resource, "style-src 'self'; img-src data:");
    }

    private static Reply file(@Nullable String resource, String policy) {
        if (resource == null || !(LOADED.containsKey(resource) || Resources.exists(resource))) {
            throw new HttpError(404, "no such file");
        }
        String type = TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)) + "; charset=utf-8";
        return LOADED.computeIfAbsent(
                resource,
                name -> Reply.of(type, Resources.bytes(name))
                        .with("Content-Security-Policy", POLICY + policy)
                        .with("Referrer-Policy", "no-referrer")
                        .with("Cache-Control", "no-cache"));
    }
}
