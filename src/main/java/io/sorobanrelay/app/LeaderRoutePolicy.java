package io.sorobanrelay.app;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;

/**
 * The route policy of work that only one instance may do. Its routes run while this instance leads. One that an operator
 * stopped stays stopped through a change of leader.
 */
final class LeaderRoutePolicy extends RoutePolicySupport {
    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private volatile boolean leading;

    @Override
    public void onInit(Route route) {
        route.setAutoStartup(false);
        routes.put(route.getId(), route);
    }

    synchronized void lead() {
        routes.values().stream().filter(route -> !held.contains(route.getId())).forEach(this::start);
        leading = true;
    }

    synchronized void standBy() {
        if (leading) {
            held.clear();
            routes.values().stream().filter(route -> !isRunning(route)).forEach(route -> held.add(route.getId()));
        }
        leading = false;
        stop(routes.values());
    }

    /** Whether an operator has stopped the route, here or through its MBean. Any route that is not this policy's counts. */
    boolean isHeld(String id) {
        Route route = routes.get(id);
        return route == null || (leading ? !isRunning(route) : held.contains(id));
    }

    /** Says whether that changed anything. */
    synchronized boolean hold(String id, boolean hold) {
        boolean changed = isHeld(id) != hold;
        Route route = requireNonNull(routes.get(id));
        if (hold) {
            held.add(id);
            stop(List.of(route));
        } else {
            held.remove(id);
            if (leading) {
                start(route);
            }
        }
        return changed;
    }

    static boolean isRunning(Route route) {
        return route.getCamelContext()
                .getRouteController()
                .getRouteStatus(route.getId())
                .isStarted();
    }

    private void start(Route route) {
        try {
            startRoute(route);
        } catch (Exception e) {
            throw new IllegalStateException("cannot start the route " + route.getId(), e);
        }
    }

    private void stop(Collection<Route> stopping) {
        CamelRuntime.quieten(stopping);
        for (Route route : stopping) {
            try {
                stopRoute(route);
            } catch (Exception e) {
                throw new IllegalStateException("cannot stop the route " + route.getId(), e);
            }
        }
    }
}
