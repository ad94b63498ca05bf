package io.sorobanrelay.app;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.delivery.route.RouteSender;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.platform.common.Wakeup;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.support.service.ServiceHelper;

/** The Camel context, with the route files and beans of the parts that are on. */
public final class CamelRuntime implements AutoCloseable {
    private final Main main = new Main();
    private final List<String> files = new ArrayList<>();
    private final List<Consumer<CamelContext>> setUp = new ArrayList<>();

    public CamelRuntime load(String flow) {
        files.add("classpath:routes/" + flow + ".yaml");
        return this;
    }

    /** In place of any bean of that name and class. */
    public CamelRuntime bind(String name, Object bean) {
        main.bind(name, bean);
        return this;
    }

    CamelRuntime prepare(Consumer<CamelContext> step) {
        setUp.add(step);
        return this;
    }

    /** For a command, whose routes run only when they are sent something. */
    public CamelRuntime startForCommand() {
        start(Duration.ofSeconds(1), false);
        return this;
    }

    /** The same, with what these destinations need. The operator's own routes start only if one of them is among those. */
    public CamelRuntime startForSending(Config config, Senders senders, List<Destination> destinations) {
        UserRoutes own = new UserRoutes(config);
        RouteSender routes = senders.get(RouteSender.class);
        CamelContext camel = prepare(senders::open).prepare(own::addLibraries).start(Duration.ofSeconds(1), false);
        if (destinations.stream().anyMatch(one -> one.sender().equals(routes))) {
            own.start(camel, routes, destinations);
        }
        return this;
    }

    /** Gives the exchange as the route has left it, and throws what the route throws. */
    public Exchange send(String endpoint, Object body) {
        try {
            Exchange exchange =
                    main.getCamelTemplate().send(endpoint, sent -> sent.getIn().setBody(body));
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
            return exchange;
        } catch (Exception e) {
            throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
        }
    }

    /** @param beat for the routes that run by the clock */
    CamelContext start(Duration beat, boolean withJmx) {
        main.addOverrideProperty("beat", Long.toString(beat.toMillis()));
        main.addOverrideProperty("beat.half", Long.toString(beat.toMillis() / 2));
        main.addOverrideProperty("beat.tenth", Long.toString(Math.max(1, beat.toMillis() / 10)));
        // The settings are the relay's own; nothing in the environment or the working directory configures Camel.
        main.setDefaultPropertyPlaceholderLocation("false");
        main.configure().setAutowiredEnabled(false);
        main.configure()
                .withName("soroban-relay")
                .withAutoConfigurationEnvironmentVariablesEnabled(false)
                .withRoutesIncludePattern(String.join(",", files))
                .withRoutesCollectorEnabled(!files.isEmpty())
                .withStreamCachingEnabled(false)
                .withJmxEnabled(withJmx)

                // The relay drains its own work before it stops Camel.
                .withShutdownTimeout(3)
                .withShutdownSuppressLoggingOnTimeout(true);
        main.addMainListener(new MainListenerSupport() {
            @Override
            public void beforeConfigure(BaseMainSupport support) {
                DocumentedMBeans.applyTo(support.getCamelContext());
                support.getCamelContext().addLifecycleStrategy(CutShort.forEveryRoute());
                setUp.forEach(step -> step.accept(support.getCamelContext()));
            }
        });
        main.start();
        return main.getCamelContext();
    }

    /** The routes that are not running, whoever stopped them. */
    List<String> stopped() {
        return main.getCamelContext().getRoutes().stream()
                .filter(route -> !LeaderRoutePolicy.isRunning(route))
                .map(Route::getId)
                .toList();
    }

    /** Lets no new exchange begin and waits briefly for those under way. Camel would look only once a second. */
    static void quieten(Collection<Route> routes) {
        routes.forEach(route -> ServiceHelper.suspendService(route.getConsumer()));
        Predicate<Route> busy =
                route -> route.getCamelContext().getInflightRepository().size(route.getId()) > 0;
        Wakeup.awaitUntil(() -> routes.stream().noneMatch(busy), Duration.ofMillis(300));
    }

    @Override
    public void close() {
        if (main.getCamelContext() != null) {
            quieten(main.getCamelContext().getRoutes().stream()
                    .filter(route -> route.getEndpoint().getEndpointUri().matches("(scheduler|timer):.*"))
                    .toList());
        }
        main.stop();
    }
}
