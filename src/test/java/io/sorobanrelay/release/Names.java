package io.sorobanrelay.release;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;

/** Collects the names that users' scripts, dashboards and alert rules rely on, as the lines of names.txt. */
final class Names {
    private Names() {}

    /** Runs a command, and gives what it printed. */
    interface Shell {
        String run(String... arguments) throws Exception;
    }

    /** Plants faults that stop nothing, for the modules that log only when something is wrong. Call it before a start. */
    static void provokeWarnings(World world) {
        world.set("LOG_LEVEL=debug", "AUDIT_FILE=" + world.dir);
        world.refuseTelegram("setMyCommands", 400, "Bad Request: planted fault");
    }

    /** For the keys and fields that describe a failure. Call it once the service has caught up. */
    static void provokeFailures(World world, long now, Consumer<String> awaitLog) {
        world.emit(MockEvent.of(World.MARKET, "claim_created", List.of(), Vals.text("malformed")));
        awaitLog.accept("\"eventId\":");
        world.rpc.fail("getEvents", RpcFault.ERROR, Integer.MAX_VALUE);
        Service.tellBot(world, "5", now, "/pause");
    }

    static Set<String> ofService(World world, String url, String log, MBeanServerConnection jmx)
            throws IOException, JMException {
        Set<String> names = new TreeSet<>();
        for (String path : List.of("/health", "/status", "/contracts")) {
            keys(
                    names,
                    "key " + path + " ",
                    World.json(world.request("GET", url + path).body()));
        }
        keys(
                names,
                "key status.json ",
                World.json(Files.readString(Path.of(world.env.get("DATA_DIR"), "status.json"))));
        metrics(names, world.request("GET", url + "/metrics").body());
        log.lines()
                .map(World::json)
                .forEach(line -> keys(names, "log " + line.path("module").asText("-") + " ", line));
        for (ObjectName route :
                jmx.queryNames(new ObjectName("org.apache.camel:context=soroban-relay,type=routes,*"), null)) {
            names.add("route " + ObjectName.unquote(route.getKeyProperty("name")));
        }
        var relay = jmx.getMBeanInfo(new ObjectName("io.sorobanrelay:type=Relay"));
        Stream.concat(Stream.of(relay.getAttributes()), Stream.of(relay.getOperations()))
                .forEach(feature -> names.add("jmx " + feature.getName()));
        return names;
    }

    /** The service reports only each setting's first name. The page has them all, and a test holds it to the code. */
    static Set<String> ofSettings() throws IOException {
        Set<String> names = new TreeSet<>();
        for (String cell :
                find("(?m)^\\| (`[A-Z][^|]*)\\|", Files.readString(Path.of("docs/reference/configuration.md")))) {
            find("`(\\w+)`", cell).forEach(name -> names.add("setting " + name));
        }
        return names;
    }

    static Set<String> ofCommands(Shell shell, String... command) throws Exception {
        String name = String.join(" ", with(List.of("command relay"), command));
        String[] help = shell.run(with(List.of(command), "--help")).split("Commands:", 2);
        Set<String> names = new TreeSet<>(Set.of(name));
        for (String flags : find("(?m)^ {2,6}(-[\\w-]+(?:, -[\\w-]+)*)", help[0])) {
            find("(-[\\w-]+)", flags).forEach(flag -> names.add(name + " " + flag));
        }
        for (String subcommand : find("(?m)^  ([a-z][\\w-]*)", help.length == 2 ? help[1] : "")) {
            names.addAll(ofCommands(shell, with(List.of(command), subcommand)));
        }
        return names;
    }

    private static void metrics(Set<String> names, String scrape) {
        find("(?m)^# TYPE (.*)", scrape).forEach(nameAndType -> names.add("metric " + nameAndType));
        for (String sample : find("(?m)^(\\w+\\{.*)", scrape)) {
            String metric = sample.substring(0, sample.indexOf('{'));
            find("[{,](\\w+)=\"", sample).forEach(label -> names.add("label " + metric + " " + label));
        }
    }

    private static void keys(Set<String> names, String prefix, JsonNode node) {
        if (node.isArray()) {
            node.forEach(element -> keys(names, prefix + "[].", element));
        }
        node.properties().forEach(entry -> {
            names.add(prefix + entry.getKey());
            keys(names, prefix + entry.getKey() + (entry.getValue().isArray() ? "" : "."), entry.getValue());
        });
    }

    private static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String[] with(List<String> first, String... rest) {
        List<String> all = new ArrayList<>(first);
        all.addAll(List.of(rest));
        return all.toArray(String[]::new);
    }
}
