package io.sorobanrelay.ingest.watch;

import static io.sorobanrelay.support.Edits.CHAT;
import static io.sorobanrelay.support.Edits.PINGS;
import static io.sorobanrelay.support.Edits.SUMS;
import static io.sorobanrelay.support.Edits.follow;
import static io.sorobanrelay.support.Edits.inForce;
import static io.sorobanrelay.support.Edits.pass;
import static io.sorobanrelay.support.Edits.ping;
import static io.sorobanrelay.support.Edits.pings;
import static io.sorobanrelay.support.Edits.pool;
import static io.sorobanrelay.support.Edits.remove;
import static io.sorobanrelay.support.Edits.replace;
import static io.sorobanrelay.support.Edits.table;
import static io.sorobanrelay.support.Edits.untilPruned;
import static io.sorobanrelay.support.Edits.untilTold;
import static io.sorobanrelay.support.Edits.view;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** Nothing that belongs to a watch is lost or reordered when it is renamed. */
class RenameTest {
    private static final long FOLLOWER = 5;

    /** How the one definition is written at each step. */
    private record Form(String file, String name, String key) {
        String text(String rest) {
            return (file.equals(name) ? "" : "name: " + name + "\n") + key + ": " + pool(1) + PINGS + rest;
        }
    }

    private static final List<Form> FORMS = List.of(
            new Form("own", "own", "id"),
            new Form("own", "own", "ids"),
            new Form("own", "named", "ids"),
            new Form("moved", "moved", "ids"),
            new Form("moved", "moved", "id"),
            new Form("last", "last", "id"));

    @TempDir
    Path dir;

    private final Receiver receiver = new Receiver();

    @AfterEach
    void close() {
        receiver.close();
    }

    private String webhook() {
        return "{webhook: '" + receiver.url() + "', secret: " + Receiver.SECRET + "}";
    }

    private List<Long> received() {
        return receiver.calls.stream()
                .map(call -> call.event().path("value").asLong())
                .toList();
    }

    /** Goes from the form before to this one, in a single change of the folder. */
    private static void rename(Rig rig, int step, String rest) {
        Form before = FORMS.get(step - 1);
        Form form = FORMS.get(step);
        inForce(rig, () -> {
            replace(rig, form.file() + ".yaml", form.text(rest));
            if (!before.file().equals(form.file())) {
                remove(rig, before.file() + ".yaml");
            }
        });
    }

    @ParameterizedTest
    @EachDialect
    void queuedMessagesKeepTheirOrderAndTheirWebhookIds(Dialect dialect) {
        String rest = "\ndestinations: [{chat: '" + World.CHAT + "'}, " + webhook() + "]";
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/own.yaml", FORMS.get(0).text(rest));
            rig.refuseTelegram("sendMessage", 502, "Bad Gateway");
            receiver.status = call -> 503;
            rig.start().chain.close(pings(1, 1, 3));
            rig.until(() -> assertThat(receiver.calls).isNotEmpty());
            for (int step = 1; step < FORMS.size(); step++) {
                rename(rig, step, rest);
                rig.chain.close(pings(1, 3L * step + 1, 3L * step + 3));
                rig.untilCaughtUp();
            }

            rig.telegram.intercept(Interceptor.NONE);
            receiver.status = call -> 204;
            rig.clock.advance(Duration.ofHours(1));
            rig.settle();

            List<Long> all = World.ids(1, 3L * FORMS.size());
            assertThat(rig.claims()).isEqualTo(all);
            assertThat(received().stream().distinct()).isEqualTo(all);
            assertThat(received())
                    .as("the first message was tried before the renaming and after it")
                    .startsWith(1L, 1L);
            assertThat(receiver.calls.stream().map(Receiver.Call::id).distinct())
                    .hasSameSizeAs(all);
        }
    }

    @ParameterizedTest
    @EachDialect
    void theSinkTheFollowsTheWindowAndASumOfPrunedEventsCarryOn(Dialect dialect) {
        String rest = CHAT + SUMS + "\nsink: " + webhook() + "\nalerts: {all: {over: {window: 7d, count: {atLeast: "
                + FORMS.size() + "}}, template: 'claim #{{n}}'}}";
        try (Rig rig = Edits.rig(dir, dialect).withBot()) {
            rig.write("contracts/own.yaml", FORMS.get(0).text(rest));
            follow(rig.start("FOLLOW_ENABLED=true", "EVENT_RETENTION_DAYS=1"), FOLLOWER, "own:7");
            rig.emit(ping(1, 1));
            rig.settle();
            pass(rig, Duration.ofDays(2));
            untilPruned(rig, "own");

            for (int step = 1; step < FORMS.size(); step++) {
                rename(rig, step, rest);
                String name = FORMS.get(step).name();
                long n = step + 1L;
                long total = n * (n + 1) / 2;
                rig.emit(ping(1, n));
                rig.until(() -> {
                    assertThat(table(rig, name + "/sums")).isEqualTo("live [{lot:7,total:" + total + "}]");
                    assertThat(view(rig, "select total as v from " + name + "_sums"))
                            .containsExactly("" + total);
                    assertThat(received()).as("the sink").isEqualTo(World.ids(1, n));
                    assertThat(rig.claims("" + FOLLOWER)).as("the follower").isEqualTo(World.ids(1, n));
                    assertThat(rig.events("contract=" + name))
                            .extracting(event -> event.path("value").asLong())
                            .isEqualTo(World.ids(2, n));
                });
            }

            untilTold(rig, List.of((long) FORMS.size()));
            rig.untilHealth(200);
        }
    }

    private static String purse(String wallet) {
        return "wallets: " + Vals.account(wallet)
                + "\ntables: {sums: {event: transfer, key: {asset: asset}, count: n}}";
    }

    private static List<Long> amounts(Rig rig, String definition) {
        return rig.events("contract=" + definition).stream()
                .map(event -> event.at("/fields/amount").asLong())
                .toList();
    }

    @ParameterizedTest
    @EachDialect
    void listsThatSwapOrReuseANameKeepTheirOwnEvents(Dialect dialect) {
        try (Rig rig = Edits.rig(dir, dialect)) {
            rig.write("contracts/x.yaml", purse("first"));
            rig.write("contracts/y.yaml", purse("second"));
            rig.start()
                    .emit(
                            Edits.payment(Edits.STRANGER, Vals.account("first"), 1),
                            Edits.payment(Edits.STRANGER, Vals.account("second"), 2));
            rig.settle();
            rig.stop();

            rig.write("contracts/x.yaml", purse("second"));
            rig.write("contracts/y.yaml", purse("first"));
            rig.start().settle();
            assertThat(List.of(amounts(rig, "x"), amounts(rig, "y"))).hasToString("[[2], [1]]");
            rig.stop();

            rig.write("contracts/old.yaml", purse("second"));
            rig.write("contracts/x.yaml", purse("third"));
            rig.start().settle();
            assertThat(List.of(amounts(rig, "x"), amounts(rig, "y"), amounts(rig, "old")))
                    .hasToString("[[], [1], [2]]");
        }
    }

    @Test
    void aListThatIsHalfWrittenAsItIsRenamedKeepsItsSumsOfPrunedEvents() {
        String all = "ids: [" + pool(1) + ", " + pool(2) + ", " + pool(3) + "]" + PINGS + Edits.SUMS;
        try (Rig rig = Edits.rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/own.yaml", all);
            rig.start("EVENT_RETENTION_DAYS=1").emit(Edits.ping(1, 1), Edits.ping(3, 2));
            rig.settle();
            Edits.pass(rig, Duration.ofDays(2));
            Edits.untilPruned(rig, "own");
            rig.stop();
            remove(rig, "own.yaml");
            rig.write("contracts/moved.yaml", "ids: [" + pool(1) + "]" + PINGS + Edits.SUMS);
            rig.start().settle();

            rig.edit("moved.yaml", all, "moved");

            rig.until(() -> assertThat(Edits.table(rig, "moved/sums")).isEqualTo("live [{lot:7,total:3}]"));
        }
    }
}
