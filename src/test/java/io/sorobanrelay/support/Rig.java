package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.store.Dialect;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.impl.DefaultCamelContext;
import org.awaitility.core.ThrowingRunnable;

/** The real service with its real routes, in this JVM, on a clock that the test moves. */
public final class Rig extends World {
    public final MovableClock clock;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private RelayService relay;
    private boolean jmx;

    public Rig(Path dir, Dialect dialect) {
        this(dir, dialect, Network.TESTNET);
    }

    public Rig(Path dir, Dialect dialect, Network network) {
        this(dir, dialect, new MovableClock(), network);
    }

    private Rig(Path dir, Dialect dialect, MovableClock clock, Network network) {
        super(dir, dialect, clock, network);
        this.clock = clock;
        set("LOG_FORMAT=json", "SHUTDOWN_TIMEOUT_MS=2000", "BOT_COMMANDS=false");
    }

    /** With the bot's long poll, which doubles the time that a stop takes. */
    public Rig withBot() {
        set("BOT_COMMANDS=true");
        return this;
    }

    /** With Camel's MBeans, which are a fifth of the time that a start takes. */
    public Rig withJmx() {
        jmx = true;
        return this;
    }

    /** Starts the service, and waits until it is following its contracts. */
    public Rig start(String... settings) {
        int mark = log().length();
        launch(settings);
        untilStill(() -> {
            relay.ended().getNow(null);
            assertThat(log().substring(mark)).contains("\"following ");
        });
        return this;
    }

    /** Starts the service without waiting for the RPC check. */
    public RelayService launch(String... settings) {
        set(settings);
        Logs.forService(config(), new PrintStream(log, true, UTF_8));
        DefaultCamelContext.setDisableJmx(!jmx);
        relay = RelayService.start(assembly, config(), clock);
        return relay;
    }

    public void stop() {
        if (relay != null) {
            relay.close();
            relay = null;
        }
    }

    public Rig restart(String... settings) {
        stop();
        return start(settings);
    }

    /** Waits for the assertion to hold, moving the clock a second at each try. */
    public void until(ThrowingRunnable assertion) {
        untilStill(() -> {
            clock.advance(Duration.ofSeconds(1));
            assertion.run();
        });
    }

    /** Waits for the assertion to hold with the clock standing still. */
    public void untilStill(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(Long.getLong("relay.patience", 30)))
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion);
    }

    /** Waits until every contract has been read to the tip, and new members as far back as the RPC goes. */
    public void untilCaughtUp() {
        String tip = EventId.endOf(chain.window().latest()).toString();
        until(() -> {
            assertThat(rows("select rpc_cursor from watches where left_at is null"))
                    .isNotEmpty()
                    .allMatch(row -> tip.equals(row.textOrNull("rpc_cursor")));
            assertThat(count(
                            "missing m join watches on id = watch where left_at is null and m.first_cohort > 0 and to_ledger >= wanted_from and to_ledger >= "
                                    + chain.window().oldest()))
                    .isZero();
        });
    }

    /** Waits until the chain has been read and nothing waits in the outbox. */
    public void settle() {
        untilCaughtUp();
        until(() -> assertThat(count("follower_mail") + count("outbox where dead_at is null"))
                .isZero());
    }

    /** Closes a ledger at a time of the test's choosing, whatever the service's clock has come to. */
    public void closeAt(Instant time, MockEvent... events) {
        chain.closeAt(time, List.of(events));
    }

    public long now() {
        return clock.instant().getEpochSecond();
    }

    public String url() {
        return relay.url().orElseThrow();
    }

    public HttpResponse<String> get(String path, String... headers) {
        return request("GET", url() + path, headers);
    }

    public JsonNode getJson(String path) {
        return json(get(path).body());
    }

    /** Writes a file of CONTRACTS_DIR, and waits until the service has put the named definition in force again. */
    public void edit(String name, String text, String definition) {
        int mark = log().length();
        write("contracts/" + name, text);
        until(() -> assertThat(log().substring(mark))
                .containsSubsequence(definition + ".yaml is accepted", "the edit is in force"));
    }

    /** Oldest first. */
    public List<JsonNode> events(String query) {
        return getJson("/events?order=asc&limit=1000&" + query)
                .path("events")
                .valueStream()
                .toList();
    }

    /** A table's state, and then each row as the values of its cells. */
    public List<String> table(String path) {
        JsonNode page = getJson("/tables/" + path);
        return Stream.concat(
                        Stream.of(page.path("state").asText()),
                        page.path("rows")
                                .valueStream()
                                .map(row ->
                                        row.valueStream().map(JsonNode::asText).collect(Collectors.joining(" "))))
                .toList();
    }

    /** What a chat has been sent, without the marks that keep Telegram from making links. */
    public List<String> chat(String name) {
        return posts.stream()
                .filter(post -> post.chat().equals(name))
                .map(post -> post.text().replace("\u2060", ""))
                .toList();
    }

    public JsonNode contract(String name) {
        return getJson("/contracts")
                .path("contracts")
                .valueStream()
                .filter(one -> one.path("name").asText().equals(name))
                .findFirst()
                .orElse(Json.object());
    }

    public void untilHealth(int status, String... words) {
        until(() -> {
            HttpResponse<String> health = get("/health");
            assertThat(health.statusCode()).as(health.body()).isEqualTo(status);
            assertThat(words)
                    .allSatisfy(word -> assertThat(
                                    json(health.body()).path("problems").toString())
                            .contains(word));
        });
    }

    public JsonNode poller() {
        return getJson("/health").path("poller");
    }

    public String log() {
        return log.toString(UTF_8);
    }

    /** Every test that uses a rig also checks that no secret was logged. */
    @Override
    public void close() {
        stop();
        super.close();
        System.out.println(log());
        assertThat(log()).doesNotContain(TOKEN, RPC_KEY, TestPostgres.PASSWORD);
    }
}
