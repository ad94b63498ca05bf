package io.sorobanrelay.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.tools.attach.VirtualMachine;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Feed;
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
import java.util.Map;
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

    private final Release release = Release.of(System.getProperty("relay.pin"));
    private final Instant began = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(15);
    private final Set<String> names = new TreeSet<>();

    @TempDir
    Path dir;

    private World world;
    private History history;
    private Receiver receiver;

    @Test
    void pin() throws Exception {
        ObjectNode answers = null;
        for (Dialect dialect : Dialect.values()) {
            try (Receiver hook = new Receiver();
                    World writing = prepare(dialect, hook)) {
                writeHistory();
                release.save(writing, dialect, dialect == Dialect.SQLITE ? dumpSqlite() : dumpPostgres());
            }
            try (Receiver hook = new Receiver();
                    World reading = prepare(dialect, hook)) {
                history.playAll();
                release.load(reading, dialect);
                ObjectNode given = ask();
                if (answers != null) {
                    assertThat(given).as("one file serves both dialects").isEqualTo(answers);
                }
                answers = given;
            }
        }
        names.addAll(Names.ofSettings());
        names.addAll(Names.ofCommands(this::tool));
        Files.writeString(release.folder().resolve("names.txt"), String.join("\n", names) + "\n");
        var printer = new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        Files.writeString(
                release.folder().resolve("answers.json"), JSON.writer(printer).writeValueAsString(answers) + "\n");
    }

    private World prepare(Dialect dialect, Receiver hook) throws IOException {
        MovableClock clock = new MovableClock();
        clock.set(began);
        receiver = hook;
        world = new World(Files.createTempDirectory(dir, "world"), dialect, clock);
        history = new History(world, clock);
        History.configure(world, release, receiver);
        return world;
    }

    private void writeHistory() throws Exception {
        world.set("STREAM_CONTRACT_ID=" + History.RETIRED_STREAMS, "WATCH_CONTRACT_IDS=", "DEAD_LETTER_MAX_ATTEMPTS=1");
        serve(history::beforeTheReset, "outbox", 0);
        tool("cursor", "reset", "--force", "--contract", "stream");

        world.set("STREAM_CONTRACT_ID=" + History.STREAMS);
        receiver.status = call -> call.event().toString().contains("sports") ? 400 : 204;
        world.telegram.intercept((method, request, exchange) -> {
            if (request.path("chat_id").asText().equals(World.CHAT)) {
                MockTelegram.refuse(
                        exchange,
                        400,
                        "Bad Request: group chat was upgraded to a supergroup chat",
                        Map.of("migrate_to_chat_id", Long.valueOf(History.MOVED_CHAT)));
            } else if (request.path("text").asText().contains("sports")) {
                MockTelegram.refuse(exchange, 400, "Bad Request: message is too long", Map.of());
            }
            return exchange.getResponseCode() > 0;
        });
        serve(history::whileDestinationsAnswer, "outbox where dead_at is null", 0);

        // A contract that joins late makes the feed's order differ from the chain's.
        world.set("WATCH_CONTRACT_IDS=" + History.UNDEFINED);
        receiver.status = call -> 503;
        world.refuseTelegram("sendMessage", 502, "Bad Gateway");
        world.rpc.fail("getLedgerEntries", RpcFault.ERROR, Integer.MAX_VALUE);
        serve(history::whileDestinationsAreDown, "outbox where dead_at is null and last_error is not null", 4);
    }

    /** Runs the service while ledgers close, until it has read them and that many such rows are there. */
    private void serve(Runnable ledgers, String rows, int count) throws Exception {
        try (JarProcess relay = JarProcess.jar(world.dir, world.env, "run")) {
            relay.awaitOut("following ");
            untilCaughtUp();
            ledgers.run();
            untilCaughtUp();
            until(() -> assertThat(Jdbc.count(world, rows)).isEqualTo(count));
            until(() -> assertThat(Jdbc.count(world, "contracts where coalesce(decoded_with, '') = ''"))
                    .isZero());
            relay.terminate();
            assertThat(relay.exitCode()).isZero();
        }
    }

    private ObjectNode ask() throws Exception {
        ObjectNode answers = JSON.createObjectNode().put("began", began.toString());
        answers.set("migrations", migrations());
        answers.set("fingerprints", Answers.fingerprints(world));
        Names.provokeWarnings(world);
        try (JarProcess relay =
                JarProcess.java(world.dir, world.env, List.of("-Djava.rmi.server.hostname=127.0.0.1"), "run")) {
            String url = relay.url();
            until(() -> assertThat(Jdbc.count(world, "failed_events where retry_at is not null"))
                    .isZero());
            answers.set("waitingMail", delivered());
            answers.set("pages", pages(url));
            answers.set("feeds", feeds(url));
            recordNames(relay);
            world.posts.clear();
            receiver.calls.clear();
            tool("dead-letters", "retry");
            answers.set("deadLetters", delivered());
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

    private JsonNode delivered() {
        until(() ->
                assertThat(Jdbc.count(world, "outbox where dead_at is null")).isZero());
        return Answers.mail(world, receiver);
    }

    private ObjectNode pages(String url) {
        ObjectNode pages = JSON.createObjectNode();
        for (String first : List.of("/events?order=asc&limit=7", "/streams?limit=2", "/streams/0/events")) {
            follow(url, first, pages);
        }
        // That route gives a cursor of its own only for a long history, but it is the one that /events gives.
        String afterCreation = World.json(
                        world.request("GET", url + "/events?contract=stream&subject=0&order=asc&limit=1")
                                .body())
                .get("nextCursor")
                .asText();
        follow(url, "/streams/0/events?cursor=" + afterCreation, pages);
        ObjectNode again = JSON.createObjectNode();
        for (String first : List.of("/events?limit=7", "/events?contract=auction&subject=2&limit=1")) {
            follow(url, first, again);
        }
        again.forEach(page -> page.path("events").forEach(event -> ((ObjectNode) event).retain("id")));
        return pages.setAll(again);
    }

    private void follow(String url, String first, ObjectNode pages) {
        String path = first;
        while (path != null) {
            var reply = world.request("GET", url + path);
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            JsonNode page = World.json(reply.body());
            pages.set(path, page);
            path = page.hasNonNull("nextCursor")
                    ? first + "&cursor=" + page.get("nextCursor").asText()
                    : null;
        }
    }

    private ObjectNode feeds(String url) throws Exception {
        Map<String, String> control = Jdbc.rows(world, "select * from control").get(0);
        ObjectNode feeds = JSON.createObjectNode();
        for (String position : List.of("1", control.get("pruned_seq"), "12")) {
            try (Feed feed = new Feed(url + "/events/stream", "Last-Event-ID", position)) {
                until(() -> assertThat(Answers.heard(feed).toString()).contains('"' + control.get("last_seq") + " "));
                feeds.set(position, Answers.heard(feed));
            }
        }
        return feeds;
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

    private String dumpSqlite() throws Exception {
        return output("sqlite3", Jdbc.sqliteFile(world).toString(), ".dump");
    }

    /** Without what JDBC cannot run, and what names the machine's software or its user. */
    private String dumpPostgres() throws Exception {
        String url = world.env.get("DATABASE_URL").replaceFirst("\\?.*", "");
        return output("pg_dump", "--inserts", "--no-owner", "--no-privileges", "--schema=soroban_relay", url)
                .replaceAll("(?m)^(--|\\\\|SET |SELECT pg_catalog.set_config).*\n+", "")
                .replaceAll("(?m)^SELECT (pg_catalog.setval.*);", "DO \\$\\$ BEGIN PERFORM $1; END \\$\\$;")
                .replaceAll(";\n\n+", ";\n")
                .replace("'postgres'", "'relay'");
    }

    private static String output(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private String tool(String... arguments) throws Exception {
        try (JarProcess tool = JarProcess.jar(world.dir, world.env, arguments)) {
            assertThat(tool.exitCode()).as(tool.err()).isZero();
            return tool.out();
        }
    }

    private void untilCaughtUp() {
        long tip = world.chain.window().latest();
        until(() -> assertThat(Jdbc.count(world, "contracts where coalesce(chain_ledger, 0) < " + tip))
                .isZero());
    }

    private static void until(ThrowingRunnable assertion) {
        await().atMost(World.PATIENCE).untilAsserted(assertion);
    }
}
