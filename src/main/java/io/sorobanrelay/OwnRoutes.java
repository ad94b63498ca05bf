package io.sorobanrelay;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.common.Urls;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.config.StorageSettings;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Route;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** The operator's own Camel routes in ROUTES_DIR, and the component jars in its {@code lib} folder. */
final class OwnRoutes {
    private static final int MAX_BYTES = 1 << 20;

    private final Path dir;
    private final List<Path> files;

    OwnRoutes(Config config) {
        dir = StorageSettings.routesDir(config);
        files = OpsSettings.servesOnly(config)
                ? List.of()
                : TextFiles.list(dir, config.isSet(StorageSettings.ROUTES_DIR) ? "ROUTES_DIR" : null).stream()
                        .filter(TextFiles::isYaml)
                        .toList();
    }

    /** Before Camel starts, so that it finds the jars' components and converters. */
    void addLibraries(CamelContext camel) {
        List<URL> jars = new ArrayList<>();
        for (Path jar : files.isEmpty() ? List.<Path>of() : TextFiles.list(dir.resolve("lib"), null)) {
            try {
                jars.add(jar.toUri().toURL());
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (!jars.isEmpty()) {
            camel.setApplicationContextClassLoader(
                    new URLClassLoader(jars.toArray(URL[]::new), OwnRoutes.class.getClassLoader()));
        }
    }

    /** Starts them, and gives the entrance of each that a destination names. */
    Map<String, Endpoint> start(CamelContext camel, Set<String> named) {
        Set<String> builtIn = camel.getRoutes().stream().map(Route::getId).collect(Collectors.toSet());
        for (Path file : files) {
            load(camel, file);
        }
        Map<String, Endpoint> entrances = new HashMap<>();
        for (String id : named) {
            Route route = builtIn.contains(id) ? null : camel.getRoute(id);
            if (route == null || !route.getEndpoint().getEndpointUri().startsWith("direct:")) {
                throw new OperatorError("a definition sends to the route " + id + ", but " + dir
                        + " has no route with that id and a direct: endpoint as its start");
            }
            entrances.put(id, route.getEndpoint());
        }
        return entrances;
    }

    private static void load(CamelContext camel, Path file) {
        List<Route> before = List.copyOf(camel.getRoutes());
        String text = TextFiles.read(file, MAX_BYTES);
        try {
            if (camel.hasService(OwnRouteLog.class) == null) {
                camel.addService(new OwnRouteLog(), true, true);
            }
            PluginHelper.getRoutesLoader(camel)
                    .loadRoutes(ResourceHelper.fromString(
                            String.valueOf(file.getFileName()).replaceAll("\\W", "_") + ".yaml", text));
        } catch (Exception | LinkageError e) {
            throw new OperatorError(file + " cannot be loaded: " + Text.brief(Urls.hide(Causes.describe(e)), 600));
        }
        // Camel lets a later route replace an earlier one without a word.
        before.stream()
                .filter(route -> !route.equals(camel.getRoute(route.getId())))
                .forEach(route -> {
                    throw new OperatorError(file + ": the route id " + route.getId() + " is taken");
                });
    }
}
