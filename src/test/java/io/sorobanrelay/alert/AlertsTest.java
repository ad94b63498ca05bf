package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AlertsTest {
    private static final String PAYS = Vals.contract("pays");
    private static final String HEAD = "id: " + PAYS + "\ndestinations: {chat: '" + World.CHAT + "'}\n"
            + "events: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}, announce: false}}\nalerts:\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String definition) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.chain.keepTipFresh(false);
        rig.write("contracts/own.yaml", definition);
        return rig;
    }

    /** Closes a ledger at this time of the clock's first day, whatever the service's own clock has come to. */
    private static void at(Rig rig, String time, MockEvent... events) {
        rig.closeAt(Instant.parse("2026-08-21T00:00:00Z").plus(Duration.parse("PT" + time)), events);
    }

    private static MockEvent pay(int who, long amount) {
        return new AlertModel.Pay(0, who, amount).event(PAYS);
    }

    private static List<String> texts(Rig rig) {
        return rig.posts.stream().map(ChatPost::text).toList();
    }

    private static Map<String, String> states(Rig rig) {
        return rig.getJson("/alerts")
                .path("alerts")
                .valueStream()
                .collect(Collectors.toMap(
                        alert -> alert.path("name").asText(),
                        alert -> alert.path("state").asText() + " " + alert.path("firedCount")));
    }

    @Test
    void aValueOfByIsShownAsItsOwnEventDeclaresIt() {
        String definition = HEAD.replace(
                        "announce: false}}",
                        "announce: false}, tip: {value: bare, fields: {amount: {type: i128, decimals: 2, symbol: TIP}}}}")
                + "  each: {by: amount, cooldown: 1m, template: 'of {{alert.by}}'}";
        try (Rig rig = rig(Dialect.SQLITE, definition).start()) {
            at(rig, "10H1M", pay(7, 150), MockEvent.of(PAYS, "tip", List.of(), Vals.i128(250)));
            rig.settle();
            assertThat(texts(rig))
                    .map(text -> text.lines().findFirst().orElseThrow())
                    .containsExactly("of 150", "of 2.50 TIP");
            assertThat(rig.getJson("/alerts").at("/alerts/0/description/0").asText())
                    .isEqualTo("Fires on each pay or tip.");
        }
    }

    @ParameterizedTest
    @EnumSource
    void stateOutlivesARestartAndAFailedPageAndAnEditResetsOneAlertAlone(Dialect dialect) throws IOException {
        String alerts = """
                  a: {over: {window: 1h, by: who, count: {atLeast: 3}}, template: 'a {{alert.count}} of {{alert.by}}'}
                  b: {over: {window: 1h, count: {atLeast: 3}}, template: 'b {{alert.count}}'}
                  c: {cooldown: 1m, template: 'c {{amount}}'}
                """;
        try (Rig rig = rig(dialect, HEAD + alerts).start()) {
            at(rig, "10H1M", pay(7, 1), pay(7, 2));
            rig.settle();
            assertThat(states(rig)).isEqualTo(Map.of("a", "armed 0", "b", "armed 0", "c", "cooldown 1"));
            new OpenApi(rig).check("/alerts", "/alerts", 200);
            rig.restart()
                    .edit(
                            "own.yaml",
                            HEAD + alerts.replace("1h, count", "2h, count").replace("'a ", "'A "),
                            "own");

            Runnable mend = rig.refuse("insert", "outbox");
            at(rig, "10H2M", pay(7, 3));
            rig.untilHealth(503, "planted fault");
            mend.run();
            rig.settle();
            assertThat(texts(rig))
                    .map(text -> text.replaceAll("\nledger \\d+ · tx", ""))
                    .containsExactly("c 1 · c", "A 3 of 7 · a", "c 3\n1 more held back since the last one · c");
            assertThat(states(rig)).isEqualTo(Map.of("a", "firing 1", "b", "armed 0", "c", "cooldown 2"));
            assertThat(rig.get("/metrics").body())
                    .contains(
                            "relay_alerts_fired_total{alert=\"a\",contract=\"own\"} 1.0",
                            "{alert=\"b\",contract=\"own\"} 0.0");

            at(rig, "13H");
            // The state of the alert that was changed is kept for a day.
            rig.clock.advance(Duration.ofDays(1));
            rig.until(() -> assertThat(rig.count("alert_buckets") + rig.count("alert_entries"))
                    .isZero());
            assertThat(rig.count("alert_states")).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @EachDialect
    void anOutageFiresNothingAndAMissingRangeRestartsTheClockAndIsInTheDigest(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + "  stale: {absent: 15m}\n  hourly: {digest: 1h, sum: amount}")
                .start()) {
            rig.settle();
            at(rig, "10H1M", pay(0, 5));
            rig.settle();
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.clock.advance(Duration.ofHours(5));
            rig.untilHealth(503);
            at(rig, "10H16M", pay(0, 6));
            at(rig, "10H31M");
            assertThat(states(rig)).containsEntry("stale", "armed 0");
            rig.rpc.fail("getEvents", RpcFault.HTTP_500, 0);
            rig.settle();
            assertThat(texts(rig)).containsExactly("⏰ stale on own: no pay for 15m, since 2026-08-21 10:16 UTC");
            assertThat(states(rig)).isEqualTo(Map.of("stale", "firing 1", "hourly", "collecting 0"));

            at(rig, "10H40M", pay(0, 7));
            rig.settle();
            rig.stop();
            rig.posts.remove(0);
            rig.chain.close(World.START + 5000, List.of());
            rig.chain.retain(10);
            at(rig, "14H10M", pay(0, 8));
            rig.start().settle();
            at(rig, "15H", pay(0, 9));
            at(rig, "15H10M", pay(0, 9));
            at(rig, "16H");
            rig.settle();
            String missing = "\n⚠️ Some ledgers of this period are missing, so these figures may be too low.";
            // Alert by alert, since the moving clock can put the chat behind, where alerts take turns.
            assertThat(texts(rig).stream().sorted(Comparator.comparing(text -> text.contains("hourly"))))
                    .map(text -> text.replaceAll("\nledger .*| on own|2026-08-21 | UTC", ""))
                    .containsExactly(
                            "✅ stale: pay again, after 24m",
                            "⏰ stale: no pay for 15m, since 14:10",
                            "✅ stale: pay again, after 50m",
                            "⏰ stale: no pay for 15m, since 15:10",
                            "📊 hourly: 3 events\n10:00 to 11:00\nTotal amount: 18" + missing,
                            "📊 hourly: 1 event\n14:00 to 15:00\nTotal amount: 8" + missing,
                            "📊 hourly: 2 events\n15:00 to 16:00\nTotal amount: 18");
        }
    }

    @Test
    void aDiscoveredContractsFirstEventsAreHeardInTheirPlace() {
        String factory = Vals.contract("factory");
        String pool = Vals.contract("pool");
        String own = HEAD.replace("id:", "discover: {contract: factory, event: made, field: pool}\nids:");
        try (Rig rig = rig(
                Dialect.SQLITE,
                own + "  minutely: {digest: 1m, sum: amount, template: '{{alert.from}} {{alert.sum.amount}}'}")) {
            rig.write(
                    "contracts/factory.yaml",
                    "id: " + factory + "\nevents: {made: {value: bare, fields: {pool: address}}}");
            rig.start().settle();
            rig.stop();
            at(rig, "10H1M", pay(0, 1));
            at(
                    rig,
                    "10H2M",
                    MockEvent.of(factory, "made", List.of(), Vals.address(pool)),
                    new AlertModel.Pay(0, 0, 20).event(pool),
                    pay(0, 2));
            at(rig, "10H3M", pay(0, 3));
            at(rig, "10H4M");
            rig.start().settle();
            assertThat(texts(rig))
                    .containsExactly("2026-08-21 10:01 UTC 1", "2026-08-21 10:02 UTC 22", "2026-08-21 10:03 UTC 3");
        }
    }

    @Test
    void aMendedOldEventEndsNoAbsenceAndJoinsNoLaterWindow() {
        String alerts = "  stale: {absent: 15m}\n  busy: {over: {window: 10m, count: {atLeast: 2}}}";
        try (Rig rig = rig(Dialect.SQLITE, HEAD + alerts).start()) {
            rig.settle();
            at(rig, "10H1M", MockEvent.of(PAYS, "pay", List.of(Vals.u32(1)), Vals.u64(5)));
            at(rig, "10H14M", pay(1, 5));
            rig.settle();
            rig.edit("own.yaml", HEAD.replace("i128", "integer") + alerts, "own");
            rig.until(() -> assertThat(rig.count("failed_events")).isZero());
            rig.edit("own.yaml", HEAD + alerts, "own");
            at(rig, "10H20M", MockEvent.of(PAYS, "pay", List.of(Vals.u32(1)), Vals.u64(5)));
            at(rig, "11H");
            rig.settle();
            rig.edit("own.yaml", HEAD.replace("i128", "integer") + alerts.replace("2}", "3}"), "own");
            rig.until(() -> assertThat(rig.count("failed_events")).isZero());
            rig.settle();
            assertThat(texts(rig)).containsExactly("⏰ stale on own: no pay for 15m, since 2026-08-21 10:14 UTC");
            assertThat(rig.log())
                    .contains("the alert busy of own has been changed")
                    .doesNotContain("the alert stale");
        }
    }

    @Test
    void aBreachThatLastsStaysFiringAndCheckSeesASilenceBeforeTheFirstEvent() {
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        HEAD + "  stale: {absent: 15m}\n  busy: {over: {window: 10m, count: {atLeast: 2}}}")
                .start()) {
            IntStream.range(1, 10).forEach(n -> at(rig, "10H" + 4 * n + "M", pay(1, 1)));
            rig.settle();
            assertThat(states(rig)).containsEntry("busy", "firing 1");
            assertThat(Cli.run(
                                    rig,
                                    "check",
                                    dir.resolve("data/contracts/own.yaml").toString(),
                                    "--from",
                                    "199000")
                            .succeeded()
                            .out())
                    .contains("stale would have fired 2 times");
        }
    }

    @Test
    void eachAlertOfAnEventReachesAWebhookUnderAnIdOfItsOwn() {
        try (Receiver receiver = new Receiver();
                Rig rig = rig(Dialect.SQLITE, HEAD + "  a: {destinations: {chat: 5}}\n  b: {}")) {
            at(rig.start("WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET), "10H1M", pay(1, 2));
            rig.settle();
            assertThat(rig.posts).extracting(ChatPost::chat).containsExactlyInAnyOrder("5", World.CHAT);
            assertThat(receiver.calls).extracting(Receiver.Call::id).hasSize(2).doesNotHaveDuplicates();
            ObjectNode event = ((ObjectNode) rig.events("").get(0)).put("severity", "warning");
            assertThat(receiver.calls)
                    .extracting(Receiver.Call::event)
                    .containsExactly(
                            event.deepCopy().put("alert", "a"), event.deepCopy().put("alert", "b"));
        }
    }

    @Test
    void checkSaysWhatWouldFireWhatNearlyDidAndHowOften() {
        String alerts = """
                  whale: {when: {amount: {atLeast: 100}, who: 1}}
                  drain: {over: {window: 10s, by: who, sum: {amount: {atLeast: 500}}}}
                  all: {destinations: {chat: '-77'}}
                """;
        try (Rig rig = rig(Dialect.SQLITE, HEAD + alerts)) {
            rig.set("INTER_SEND_DELAY_MS=");
            at(rig, "10H1M", pay(1, 100), pay(1, 99), pay(1, 5), pay(2, 5));
            at(rig, "10H1M5S", pay(2, 400));
            String file = dir.resolve("data/contracts/own.yaml").toString();
            Cli since = Cli.run(rig, "check", file, "--from", "200001").succeeded();
            assertThat(since.out())
                    .contains(
                            "Of 5 recent events, the alerts make 6 messages.",
                            "whale would have fired 1 time\n  2 × pay: fails `amount is at least 100`\n      nearest: amount was 99, in ledger 200001",
                            "1 × pay: fails `who is 1`",
                            "drain would not have fired\n  5 × pay: its window did not reach the threshold\n      nearest: it had 2 events, amount 405",
                            "are about 10s, so that is 2160 messages an hour");
            assertThat(since.err())
                    .contains("would get 1800 messages an hour, and takes 1200")
                    .containsOnlyOnce("warning");

            String hash = DigestUtils.sha256Hex(
                    Long.toString(EventId.of(200_001, 4, 0, 0).operation()));
            assertThat(Cli.run(rig, "check", file, "--tx", " " + hash.toUpperCase(Locale.ROOT))
                            .succeeded()
                            .out())
                    .contains(
                            "Of 1 event of that transaction",
                            "amount was 5",
                            "who was 2",
                            "all would have fired 1 time");
            Cli.run(rig, "check", file, "--tx", "0".repeat(64)).assertFailed(1, "no such transaction");
            Cli.run(rig, "check", file, "--tx", "abc").assertFailed(2, "64 hex digits");
            assertThat(rig.posts).isEmpty();

            rig.set("INTER_SEND_DELAY_MS=0");
            Cli.run(rig, "replay", "--from", "200001", "--send").succeeded();
            assertThat(rig.posts)
                    .extracting(ChatPost::chat)
                    .containsOnlyOnce(World.CHAT)
                    .hasSize(6);
        }
    }

    @Test
    void aWindowByAFieldWhosePartsDifferBetweenEventsStillFires() {
        String file = """
      events:
        one: {fields: {who: {fields: {a: u32}}}}
        two: {fields: {who: {fields: {b: u32}}}}
      alerts: {busy: {over: {window: 1h, by: who, count: {atLeast: 1}}}}
      """;
        try (Rig rig = rig(Dialect.SQLITE, HEAD.substring(0, HEAD.indexOf("events:")) + file)
                .start()) {
            at(
                    rig,
                    "10H1M",
                    MockEvent.of(
                            PAYS, "two", List.of(), Vals.struct(Map.of("who", Vals.struct(Map.of("b", Vals.u32(7)))))));
            rig.settle();
            assertThat(texts(rig)).singleElement().asString().contains("busy on own", "b: 7");
        }
    }
}
