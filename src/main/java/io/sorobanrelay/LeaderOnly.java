package io.sorobanrelay;

import io.sorobanrelay.common.Wakeup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.service.ServiceHelper;

/** The route policy of work that only one instance may do. Its routes run while this instance leads. */
final class LeaderOnly extends RoutePolicySupport {
    private static final Duration LONGEST_WAIT = Duration.ofMillis(300);

    private final List<Route> routes = new CopyOnWriteArrayList<>();

    @Override
    public void onInit(Route route) {
        route.setAutoStartup(false);
        routes.add(route);
    }

    synchronized void lead() {
        for (Route route : routes) {
            try {
                startRoute(route);
            } catch (Exception e) {
                throw new IllegalStateException("cannot start the route " + route.getId(), e);
            }
        }
    }

    synchronized void standBy() {
        routes.forEach(route -> ServiceHelper.stopService(route.getConsumer()));
        // Camel would look only once a second whether a route's last exchange has ended.
        Wakeup.awaitUntil(
                () -> routes.stream()
                        .allMatch(route ->
                                route.getCamelContext().getInflightRepository().size(route.getId()) == 0),
                LONGEST_WAIT);
        for (Route route : routes) {
            try {
                stopRoute(route, 1, TimeUnit.MILLISECONDS);
            } catch (Exception e) {
                throw new IllegalStateException("cannot stop the route " + route.getId(), e);
            }
        }
    }
}
