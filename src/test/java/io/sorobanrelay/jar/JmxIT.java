package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.status.RelayMXBean;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.camel.api.management.mbean.ManagedRouteMBean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class JmxIT {
    @TempDir
    Path dir;

    @Test
    @SuppressWarnings("BanJNDI") // The server is the test's own.
    void routesAndTheRelayAreManagedOverAConnectionThatNeedsAPassword() throws Exception {
        int port = World.freePort();
        Files.setPosixFilePermissions(
                Files.writeString(dir.resolve("jmx.password"), "controlRole open-sesame\n"),
                PosixFilePermissions.fromString("rw-------"));
        String flags = Pattern.compile("-D(com\\.sun\\.management|java\\.rmi)[\\w.=]+")
                .matcher(Files.readString(Path.of("docs/reference/operations.md")))
                .results()
                .map(flag -> flag.group().replace("9010", "" + port))
                .collect(Collectors.joining(" "));
        try (World world = new World(dir, Dialect.SQLITE, Clock.systemUTC())) {
            world.set("JAVA_OPTS=" + flags, "DEAD_LETTER_MAX_ATTEMPTS=1");
            world.refuseTelegram("sendMessage", 400, "Bad Request: message is too long");
            world.emitClaims(1, 1);
            try (JarProcess relay = JarProcess.launcher(dir, world.env, "run")) {
                relay.awaitOut("kept as a dead letter");
                var url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi");
                assertThatThrownBy(() -> JMXConnectorFactory.connect(url)).isInstanceOf(SecurityException.class);
                try (var jmx = JMXConnectorFactory.connect(
                        url, Map.of(JMXConnector.CREDENTIALS, new String[] {"controlRole", "open-sesame"}))) {
                    manage(jmx.getMBeanServerConnection(), world, relay.url());
                }
            }
        }
    }

    private static void manage(MBeanServerConnection server, World world, String url) throws Exception {
        RelayMXBean relay = JMX.newMXBeanProxy(server, new ObjectName("io.sorobanrelay:type=Relay"), RelayMXBean.class);
        Map<String, ManagedRouteMBean> routes = new TreeMap<>();
        for (ObjectName name :
                server.queryNames(new ObjectName("org.apache.camel:context=soroban-relay,type=routes,*"), null)) {
            routes.put(
                    ObjectName.unquote(name.getKeyProperty("name")),
                    JMX.newMBeanProxy(server, name, ManagedRouteMBean.class));
        }
        await().until(() -> routes.get("ingest-page").getExchangesCompleted() > 0);

        relay.pause();
        assertThat(routes.get("poll-dispatch").getState()).isEqualTo("Stopped");
        assertThat(World.json(world.request("GET", url + "/health").body())
                        .at("/poller/paused")
                        .asBoolean())
                .isTrue();
        routes.get("poll-dispatch").start();
        assertThat(relay.isPaused()).isFalse();
        routes.get("poll-dispatch").stop();
        assertThat(relay.isPaused()).isTrue();
        for (var route : routes.entrySet()) {
            if (!route.getKey().equals("poll-dispatch")) {
                route.getValue().stop();
                assertThat(relay.getHealth()).contains("the route " + route.getKey() + " has been stopped");
                route.getValue().start();
            }
        }
        relay.resume();
        assertThat(relay.getStatus()).isEqualTo("ok");
        assertThat(world.request("GET", url + "/health").statusCode()).isEqualTo(200);

        world.telegram.intercept(Interceptor.NONE);
        assertThat(relay.retryDeadLetters()).isOne();
        world.emitClaims(2, 2);
        await().atMost(World.PATIENCE)
                .untilAsserted(() -> assertThat(world.claims()).containsExactly(1L, 2L));

        for (ObjectName name : server.queryNames(new ObjectName("org.apache.camel:*"), null)) {
            String[] attributes = Stream.of(server.getMBeanInfo(name).getAttributes())
                    .map(MBeanAttributeInfo::getName)
                    .toArray(String[]::new);
            assertThat(name + " " + server.getAttributes(name, attributes)).doesNotContain(World.TOKEN, World.RPC_KEY);
        }
    }
}
