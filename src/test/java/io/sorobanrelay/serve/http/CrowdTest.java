package io.sorobanrelay.serve.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Many readers at once, of large events or with queries that do not end. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CrowdTest {
    private static final String LARGE = Vals.contract("large");
    private static final int EVENTS = 600;

    private final List<Socket> callers = new ArrayList<>();
    private Rig rig;

    @BeforeAll
    void start(@TempDir Path dir) {
        rig = new Rig(dir, Dialect.POSTGRESQL);
        new StreamHistory(rig.chain, 1);
        rig.start("WATCH_CONTRACT_IDS=" + LARGE, "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
        rig.chain.close(
                Collections.nCopies(EVENTS, MockEvent.of(LARGE, "big", List.of(), Vals.text("x".repeat(8000)))));
        rig.untilCaughtUp();
        rig.until(() -> assertThat(rig.get("/ready").statusCode()).isEqualTo(200));
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket caller : callers) {
            caller.close();
        }
        callers.clear();
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    /** Asks, and reads nothing yet. */
    private Socket call(String path, int times) throws IOException {
        Socket caller = new Socket();
        callers.add(caller);
        caller.setReceiveBufferSize(1024);
        caller.setSoTimeout(10_000);
        caller.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(rig.url()).getPort()));
        caller.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n")
                        .repeat(times)
                        .getBytes(UTF_8));
        return caller;
    }

    private static String status(Socket caller) throws IOException {
        return new String(caller.getInputStream().readNBytes(12), UTF_8).substring(9);
    }

    private int pageLength() {
        return rig.getJson("/events?limit=1000&name=big").path("events").size();
    }

    @Test
    void aPageOfLargeEventsIsShorterAndItsCursorGoesOn() {
        List<String> ids = new ArrayList<>();
        String cursor = "";
        do {
            String body =
                    rig.get("/events?limit=1000&name=big&cursor=" + cursor).body();
            assertThat(body.length()).isLessThan(1 << 20);
            JsonNode page = World.json(body);
            page.path("events").forEach(event -> ids.add(event.path("id").asText()));
            cursor = page.required("nextCursor").textValue();
        } while (cursor != null);
        assertThat(ids).hasSize(EVENTS).doesNotHaveDuplicates();
    }

    @Test
    void unreadRepliesShortenPagesAndThenLoseTheOldestConnection() throws IOException {
        rig.until(() -> assertThat(pageLength()).isGreaterThan(100));
        // The kernel takes the first megabytes of each connection.
        for (int i = 0; i < 20; i++) {
            assertThat(status(call("/docs/swagger-ui-bundle.js", 3))).isEqualTo("200");
        }
        rig.until(() -> assertThat(pageLength()).isBetween(1, 10));
        Socket oldest = callers.get(0);
        oldest.setReceiveBufferSize(1 << 20);
        assertThat(oldest.getInputStream().readAllBytes().length)
                .isLessThan(3 * rig.get("/docs/swagger-ui-bundle.js").body().length());
        hangUp();
        rig.until(() -> assertThat(pageLength()).isGreaterThan(100));
    }

    @Test
    void stuckReadersAreRefusedAndHoldUpNoProbeDeliveryOrLiveFeed() throws Exception {
        try (Feed live = new Feed(rig.url() + "/events/stream");
                Connection locker = rig.database().writer().getConnection();
                var statement = locker.createStatement()) {
            locker.setAutoCommit(false);
            statement.execute("lock table streams");
            for (int i = 0; i < Turns.MAX_WAITING + 20; i++) {
                call("/streams/" + i, 1);
            }
            Socket last = callers.get(callers.size() - 1);
            assertThat(status(last)).isEqualTo("503");
            call("/events/stream?fromLedger=0", 1);
            assertThat(List.of("/health", "/livez", "/ready", "/metrics", "/ui"))
                    .allMatch(path -> rig.get(path).statusCode() == 200);
            rig.emitClaims(1, 1);
            rig.until(() -> assertThat(rig.claims()).containsExactly(1L));
            rig.untilStill(() -> assertThat(live.events()).hasSize(1));
            rig.until(() ->
                    assertThat(callers.get(100).getInputStream().available()).isPositive());
            assertThat(status(callers.get(100))).isEqualTo("503");
            hangUp();
        }
        rig.untilStill(() -> assertThat(rig.get("/streams").statusCode()).isEqualTo(200));
        assertThat(rig.log()).doesNotContain("\"level\":50", "Failed handling");
    }
}
