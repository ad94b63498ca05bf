package io.sorobanrelay.delivery.route;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DataPath;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.ops.Redactor;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.component.stub.StubComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** The operator's own Camel routes in ROUTES_DIR, and the component jars in its {@code lib} folder. */
public final class UserRoutes {
    public static final SettingGroup SETTINGS = new SettingGroup("Delivery");
    public static final DataPath ROUTES_DIR =
            DataPath.folder(SETTINGS, "ROUTES_DIR", "routes", "Folder of your own Camel routes.");

    private static final int MAX_BYTES = 1 << 20;

    /** The YAML parser quotes the file around a mistake, and its cut can leave any part of a URL. */
    private static final Pattern QUOTED_LINE = Pattern.compile(":\n.*\n *\\^");

    /** The service sets these up itself, so a rehearsal takes their endpoints on trust. */
    private static final List<String> SERVICE_COMPONENTS = List.of("jdbc", "platform-http", "telegram");

    private final boolean servesOnly;
    private final Path dir;
    private final List<Path> files;

    /** Where a route starts, without the endpoint's options. */
    private record Start(String id, String uri) {
        static Start of(CamelContext camel, RouteDefinition route) {
            return new Start(
                    camel.resolvePropertyPlaceholders(String.valueOf(route.getId())),
                    camel.resolvePropertyPlaceholders(route.getInput().getEndpointUri())
                            .replaceFirst("://", ":")
                            .replaceFirst("\\?.*", ""));
        }

        boolean isDirect() {
            return uri.startsWith("direct:");
        }
    }

    public UserRoutes(Config config) {
        servesOnly = OpsSettings.servesOnly(config);
        dir = ROUTES_DIR.in(config);
        files = servesOnly
                ? List.of()
                : ROUTES_DIR.list(config).stream().filter(TextFiles::isYaml).toList();
    }

    /** Before Camel starts, so that it finds the jars' components and converters. */
    public void addLibraries(CamelContext camel) {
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
                    new URLClassLoader(jars.toArray(URL[]::new), UserRoutes.class.getClassLoader()));
        }
    }

    /** Starts the user's routes, and gives the sender each route that a destination names. */
    public void start(CamelContext camel, RouteSender sender, Collection<Destination> destinations) {
        if (!files.isEmpty()) {
            UserRouteLog.attachTo(camel);
        }
        List<Start> own = load(camel);
        requireEntrances(own, destinations);
        if (!servesOnly) {
            sender.open(
                    camel, own.stream().filter(Start::isDirect).map(Start::id).toList());
            sender.use(destinations.stream()
                    .filter(one -> one.sender().equals(sender))
                    .toList());
        }
    }

    /**
     * Finds what {@link #start} would refuse, in a Camel that is never started, so that nothing is consumed or sent.
     *
     * @return how many routes there are
     */
    public int rehearse(Collection<Destination> destinations) {
        List<Start> own = files.isEmpty() ? List.of() : buildOnly();
        requireEntrances(own, destinations);
        return own.size();
    }

    private List<Start> buildOnly() {
        try (DefaultCamelContext camel = new DefaultCamelContext(false)) {
            camel.disableJMX();
            addLibraries(camel);
            camel.init();
            SERVICE_COMPONENTS.forEach(name -> camel.addComponent(name, new StubComponent()));
            // Read for their ids and entrances alone.
            PluginHelper.getRoutesLoader(camel)
                    .loadRoutes(PluginHelper.getPackageScanResourceResolver(camel)
                            .findResources("classpath:routes/*.yaml"));
            return load(camel);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each route that a destination names must be there to take mail. */
    private void requireEntrances(List<Start> own, Collection<Destination> destinations) {
        List<String> named = destinations.stream()
                .filter(one -> one.sender() instanceof RouteSender && !servesOnly)
                .map(Destination::address)
                .toList();
        for (String id : named) {
            if (own.stream().noneMatch(start -> start.id().equals(id) && start.isDirect())) {
                throw new OperatorError("a definition sends to the route " + id + ", but " + dir
                        + " has no route with that id and a direct: endpoint as its start");
            }
        }
    }

    private List<Start> load(CamelContext camel) {
        List<Start> own = new ArrayList<>();
        files.forEach(file -> own.addAll(load((ModelCamelContext) camel, file)));
        return own;
    }

    private static List<Start> load(ModelCamelContext camel, Path file) {
        List<RouteDefinition> before = List.copyOf(camel.getRouteDefinitions());
        String text = TextFiles.read(file, MAX_BYTES);
        try {
            PluginHelper.getRoutesLoader(camel)
                    .loadRoutes(ResourceHelper.fromString(
                            String.valueOf(file.getFileName()).replaceAll("\\W", "_") + ".yaml", text));
            if (!camel.isStarted()) {
                // Until Camel has started, this builds the routes and their endpoints and goes no further.
                camel.startRouteDefinitions(without(camel.getRouteDefinitions(), before));
            }
        } catch (Exception | LinkageError e) {
            String cause = Redactor.withoutAddresses(
                    QUOTED_LINE.matcher(Causes.describe(e)).replaceAll(""));
            throw new OperatorError(file + " cannot be loaded: " + Text.brief(cause, 600));
        }
        // Camel lets a later route replace an earlier one without a word.
        without(before, camel.getRouteDefinitions()).forEach(route -> {
            throw new OperatorError(file + ": the route id " + route.getId() + " is taken");
        });
        Set<String> entrances = new HashSet<>();
        camel.getRouteDefinitions().stream()
                .map(route -> Start.of(camel, route))
                .filter(start -> start.isDirect() && !entrances.add(start.uri()))
                .forEach(start -> {
                    throw new OperatorError(file + ": another route starts at " + start.uri());
                });
        return without(camel.getRouteDefinitions(), before).stream()
                .map(route -> Start.of(camel, route))
                .toList();
    }

    private static List<RouteDefinition> without(List<RouteDefinition> routes, List<RouteDefinition> others) {
        return routes.stream().filter(route -> !others.contains(route)).toList();
    }
}
