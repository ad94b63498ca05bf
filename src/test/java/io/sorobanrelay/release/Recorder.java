package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.tools.attach.VirtualMachine;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.commons.codec.digest.DigestUtils;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Pins the packaged jar as a release. It is run by hand; see src/test/resources/release/README.md. */
@EnabledIfSystemProperty(named = "relay.pin", matches = ".+")
class Recorder {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Release release =
            Release.valueOf("V" + System.getProperty("relay.pin").replace('.', '_'));
    private final Instant began = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(60);
    private final Set<String> names = new TreeSet<>();

    @TempDir
    Path dir;

    private World world;
    private MovableClock clock;

    @Test
    void pin() throws Exception {
        Path file = release.folder().resolve("answers.json");
        assertThat(file).as("a release is recorded once").doesNotExist();
        ObjectNode answers = record(Dialect.SQLITE);
        ObjectNode onPostgres = record(Dialect.POSTGRESQL);
        answers.set("usersView", onPostgres.get("usersView"));
        var printer = new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        assertThat(onPostgres).as("one file serves both dialects").isEqualTo(answers);

        names.addAll(Names.ofSettings());
        names.addAll(Names.ofCommands(arguments -> tool(world, arguments)));
        Files.writeString(release.folder().resolve("names.txt"), String.join("\n", names) + "\n");
        Files.writeString(file, JSON.writer(printer).writeValueAsString(answers) + "\n");
    }

    private ObjectNode record(Dialect dialect) throws Exception {
        try (Receiver webhook = new Receiver();
                Receiver sink = new Receiver();
                World writing = prepare(dialect, webhook, sink)) {
            PinWriter writer = new PinWriter(writing, new TeamHistory(writing, clock), webhook, sink);
            release.save(writing, dialect, writer.write(dialect));
        }
        try (Receiver webhook = new Receiver();
                Receiver sink = new Receiver();
                World reading = prepare(dialect, webhook, sink)) {
            release.play(reading, clock);
            release.load(reading, dialect);
            ObjectNode answers = ask(webhook, sink);
            return dialect == Dialect.SQLITE
                    ? answers
                    : answers.set("usersView", Answers.view(world, "analyst.payers"));
        }
    }

    private World prepare(Dialect dialect, Receiver webhook, Receiver sink) throws IOException {
        clock = new MovableClock();
        clock.set(began);
        world = new World(Files.createTempDirectory(dir, "world"), dialect, clock);
        release.configure(world, webhook, sink);
        return world;
    }

    private ObjectNode ask(Receiver webhook, Receiver sink) throws Exception {
        ObjectNode answers = JSON.createObjectNode().put("began", began.toString());
        answers.set("migrations", migrations());
        Names.provokeWarnings(world);
        try (JarProcess relay =
                JarProcess.java(world.dir, world.env, List.of("-Djava.rmi.server.hostname=127.0.0.1"), "run")) {
            Service service = service(world, relay);
            service.untilStreamsAreMended();
            service.settle();
            answers.set("waitingMail", delivered(webhook));
            answers.set("sinks", Answers.calls(sink));
            Questions questions = new Questions(service);
            answers.set("pages", questions.pages());
            answers.set("feeds", questions.feeds());
            answers.set("views", questions.views());
            recordNames(relay);
            world.posts.clear();
            webhook.calls.clear();
            tool(world, "dead-letters", "retry");
            answers.set("deadLetters", delivered(webhook));
        }
        return answers;
    }

    private static ObjectNode migrations() throws IOException {
        ObjectNode digests = JSON.createObjectNode();
        try (JarFile jar = new JarFile(JarProcess.JAR.toFile())) {
            for (ZipEntry file : jar.stream()
                    .filter(entry -> entry.getName().matches("db/migration/.+"))
                    .toList()) {
                digests.put(file.getName(), DigestUtils.sha256Hex(jar.getInputStream(file)));
            }
        }
        return digests;
    }

    private JsonNode delivered(Receiver webhook) {
        until(() ->
                assertThat(Jdbc.count(world, "outbox where dead_at is null")).isZero());
        return Answers.mail(world, webhook);
    }

    @SuppressWarnings("BanJNDI") // The server is the recorder's own child.
    private void recordNames(JarProcess relay) throws Exception {
        Names.provokeFailures(world, Instant.now().getEpochSecond(), relay::awaitOut);
        relay.awaitOut("ignored /pause");
        relay.awaitOut("polls in a row have failed");
        VirtualMachine process = VirtualMachine.attach(Long.toString(relay.pid()));
        try (var jmx = JMXConnectorFactory.connect(new JMXServiceURL(process.startLocalManagementAgent()))) {
            names.addAll(Names.ofService(world, relay.url(), relay.out(), jmx.getMBeanServerConnection()));
        } finally {
            process.detach();
        }
    }

    static Service service(World world, JarProcess relay) {
        return new Service(world, relay.url(), Recorder::until);
    }

    /** Waits for the work that HTTP does not show: decoding again, tables, views and followers' copies. */
    static void untilAtRest(World world) {
        for (String unfinished : List.of(
                "contracts where coalesce(decoded_with, '') = '' or catches_up is not null",
                "table_states where not ready",
                "follower_mail")) {
            until(() -> assertThat(Jdbc.count(world, unfinished)).as(unfinished).isZero());
        }
    }

    static String tool(World world, String... arguments) throws Exception {
        try (JarProcess tool = JarProcess.jar(world.dir, world.env, arguments)) {
            assertThat(tool.exitCode()).as(tool.err()).isZero();
            return tool.out();
        }
    }

    private static void until(ThrowingRunnable assertion) {
        await().atMost(World.PATIENCE).untilAsserted(assertion);
    }
}
