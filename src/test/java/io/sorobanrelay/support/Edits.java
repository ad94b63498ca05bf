package io.sorobanrelay.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.awaitility.core.ThrowingRunnable;

/** Numbered events, and the steps of tests that edit definitions and judge the result as a user would. */
public final class Edits {
    public static final String CHAT = "\ndestinations: {chat: '" + World.CHAT + "'}";

    /** A ping is announced as the claim of its number. Its subject is always 7. */
    public static final String PINGS =
            "\nevents: {ping: {topics: {lot: u32}, subject: lot, value: bare, fields: {n: u32}, template: 'claim #{{n}}'}}";

    /** A payment is announced as the claim of its amount. */
    public static final String PAYMENTS = "\nalerts: {paid: {events: transfer, template: 'claim #{{amount.full}}'}}";

    public static final String SUMS = "\ntables: {sums: {event: ping, key: {lot: lot}, add: {total: n}}}";
    public static final String STRANGER = Vals.account("stranger");

    private static final String USDC = TokenScenario.USDC.contractId(Network.TESTNET);
    private static final int LEDGER_SECONDS = 5;

    private Edits() {}

    public static String pool(int n) {
        return Vals.contract("pool" + n);
    }

    public static MockEvent ping(int pool, long n) {
        return MockEvent.of(pool(pool), "ping", List.of(Vals.u32(7)), Vals.u32(n));
    }

    /** Both ends are included. */
    public static List<MockEvent> pings(int pool, long first, long last) {
        return LongStream.rangeClosed(first, last).mapToObj(n -> ping(pool, n)).toList();
    }

    public static MockEvent payment(String from, String to, long amount) {
        return MockEvent.of(
                USDC,
                "transfer",
                List.of(Vals.address(from), Vals.address(to), Vals.text(TokenScenario.USDC.name())),
                Vals.i128(amount));
    }

    /** It has one definition that no test edits, of pool 0, so its folder is never empty. */
    public static Rig rig(Path dir, Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/steady.yaml", "id: " + pool(0) + PINGS + CHAT);
        return rig;
    }

    /** Lets the time pass on the clock and on the chain alike. */
    public static void pass(Rig rig, Duration time) {
        rig.clock.advance(time);
        rig.chain.close(rig.chain.window().latest() + time.toSeconds() / LEDGER_SECONDS, List.of());
    }

    public static void remove(Rig rig, String file) {
        try {
            Files.delete(rig.dir.resolve("data/contracts").resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a file of CONTRACTS_DIR so that it is never seen half written. */
    public static void replace(Rig rig, String file, String text) {
        try {
            Files.move(
                    rig.write("draft", text),
                    rig.dir.resolve("data/contracts").resolve(file),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Changes files, and waits until the service has put the change in force. */
    public static void inForce(Rig rig, Runnable change) {
        int mark = rig.log().length();
        change.run();
        untilSlowly(rig, () -> assertThat(rig.log().substring(mark)).contains("the edit is in force"));
    }

    /** As {@link Rig#until}, with a tenth of its steps, so that the wait takes few of the clock's seconds. */
    public static void untilSlowly(Rig rig, ThrowingRunnable assertion) {
        rig.untilStill(() -> {
            rig.clock.advance(Duration.ofMillis(100));
            assertion.run();
        });
    }

    /** Waits until the chat has heard each of these claims once, in any order, and nothing more is on its way. */
    public static void untilTold(Rig rig, List<Long> claims) {
        rig.until(() -> assertThat(rig.claims()).containsAll(claims));
        rig.settle();
        assertThat(rig.claims()).containsExactlyInAnyOrderElementsOf(claims);
    }

    /** Waits until the definition has no event left. Retention runs every few minutes, so the clock moves by minutes. */
    public static void untilPruned(Rig rig, String definition) {
        rig.until(() -> {
            rig.clock.advance(Duration.ofMinutes(1));
            assertThat(rig.getJson("/events?limit=1&contract=" + definition).path("events"))
                    .hasToString("[]");
        });
    }

    /** Has a private chat follow something. The rig needs its bot. */
    public static void follow(Rig rig, long chat, String what) {
        ObjectNode message = Json.object().put("date", rig.now()).put("text", "/follow " + what);
        message.putObject("chat").put("id", chat).put("type", "private");
        message.putObject("from").put("id", chat);
        rig.telegram.deliver(Json.object().set("message", message));
        rig.untilStill(() -> assertThat(rig.posts).anyMatch(post -> post.text().contains("now follows")));
    }

    /** A table's state and rows, as in {@code live [{lot:7,total:3}]}. */
    public static String table(Rig rig, String path) {
        JsonNode page = rig.getJson("/tables/" + path);
        return page.path("state").asText() + " " + page.path("rows").toString().replace("\"", "");
    }

    /** Gives the column {@code v} of a query. A view that is not there yet fails as an assertion, so a wait tries again. */
    public static List<String> view(Rig rig, String sql) {
        try {
            return rig.rows(sql).stream()
                    .map(row -> String.valueOf(row.columns().get("v")))
                    .toList();
        } catch (StoreException e) {
            throw new AssertionError(sql + " failed: " + e.getMessage(), e);
        }
    }
}
