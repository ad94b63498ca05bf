package io.sorobanrelay.serve.http.events;

import static io.sorobanrelay.serve.http.events.Shop.ALICE;
import static io.sorobanrelay.serve.http.events.Shop.BOB;
import static io.sorobanrelay.serve.http.events.Shop.closed;
import static io.sorobanrelay.serve.http.events.Shop.placed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FiltersTest {
    @TempDir
    Path dir;

    private static List<Integer> rows(Rig rig, String query) {
        JsonNode page = rig.getJson("/tables/shop/orders?" + query);
        assertThat(page.has("rows")).as(page.toString()).isTrue();
        assertThat(page.has("ignoredParameters")).as(page.toString()).isFalse();
        return page.path("rows").valueStream().map(row -> row.get("id").asInt()).toList();
    }

    private static List<Integer> events(Rig rig, String query) {
        return rig.events("contract=shop&" + query).stream()
                .map(event -> event.at("/fields/id").asInt())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void columnsAndFieldsSelectInEveryInterface(Dialect dialect) throws IOException, InterruptedException {
        try (Rig rig = Shop.rig(dir, dialect)) {
            rig.emit(
                    placed(1, ALICE, 100, "a,b"),
                    placed(2, BOB, 250, "a"),
                    placed(3, ALICE, -5),
                    placed(4, BOB, 9),
                    closed(4));
            rig.start().settle();
            assertThat(rows(rig, "owner=" + ALICE.toLowerCase(Locale.ROOT))).containsExactly(1, 3);
            assertThat(rows(rig, "id=3,2&id=9&order=-amount")).containsExactly(2, 3);
            assertThat(rows(rig, "amount.atLeast=100&amount.below=250&owner=")).containsExactly(1);
            assertThat(rows(rig, "amount.atMost=0")).containsExactly(3);
            assertThat(rows(rig, "id.above=-" + "9".repeat(30))).containsExactly(1, 2, 3);
            assertThat(rows(rig, "id=1&owner=" + BOB)).isEmpty();
            assertThat(rows(rig, "note=a,b")).containsExactly(1, 2);
            assertThat(rows(rig, "note.equals=a,b")).containsExactly(1);
            assertThat(rig.get("/tables/shop/orders.csv?amount.above=100")
                            .body()
                            .lines())
                    .hasSize(2);

            assertThat(events(rig, "fields.owner=" + BOB))
                    .as("and not where it is the seller")
                    .containsExactly(2, 4);
            assertThat(events(rig, "fields.id=4")).containsExactly(4, 4);
            assertThat(events(rig, "name=placed&fields.amount.above=9&fields.double.atMost=200"))
                    .containsExactly(1);
            assertThat(rig.get("/events.csv?contract=shop&fields.note=plain")
                            .body()
                            .lines())
                    .hasSize(3);
            try (Feed feed = new Feed(rig.url() + "/events/stream?contract=shop&fields.amount.atLeast=500")) {
                rig.emit(placed(5, BOB, 499), placed(6, BOB, 500));
                rig.until(() -> assertThat(feed.events())
                        .map(event -> event.at("/fields/id").asInt())
                        .containsExactly(6));
            }

            Map.of(
                            "/tables/shop/orders?size.atLeast=1",
                            "size.atLeast is not a filter of this table. Its columns are id,",
                            "/tables/shop/orders?amount.atleast=1",
                            "a dot can be followed by equals, atLeast",
                            "/tables/shop/orders?amount.above=1.5",
                            "must be a whole number, in base units",
                            "/tables/shop/orders.csv?owner.above=" + BOB,
                            "needs a column of numbers or times",
                            "/tables/shop/orders/stream?amount.above=1&amount.above=2",
                            "takes one value",
                            "/events?fields.id=1",
                            "needs one definition as `contract`",
                            "/events?contract=shop&amount.atLeast=1",
                            "begins with fields.",
                            "/events?contract=shop&name=closed&fields.amount=1",
                            "is not a field of these events. They have id,",
                            "/events/stream?contract=shop&fields.owner=nobody",
                            "must be an address")
                    .forEach((url, cause) -> {
                        HttpResponse<String> reply = rig.get(url);
                        assertThat(reply.statusCode()).as(url).isEqualTo(400);
                        assertThat(reply.body()).contains(cause);
                    });
            assertThat(rig.getJson("/tables/shop/orders?size=1").get("ignoredParameters"))
                    .hasToString("[\"size\"]");

            assertThat(Cli.run(
                                    rig,
                                    "export",
                                    "--table",
                                    "shop/orders",
                                    "--filter",
                                    "amount.atLeast=499",
                                    "--key",
                                    "owner=" + BOB)
                            .succeeded()
                            .out()
                            .lines())
                    .hasSize(3);
            assertThat(Cli.run(rig, "export", "--contract", "shop", "--filter", "fields.amount.below=0")
                            .succeeded()
                            .out()
                            .lines())
                    .hasSize(2);
            Cli.run(rig, "export", "--table", "shop/orders", "--filter", "size=1")
                    .assertFailed(2, "--filter must name one of: id");
        }
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void aFilterThatMustScanFindsWhatIsFarAway(Dialect dialect) {
        int count = 46_000;
        try (Rig rig = Shop.rig(dir, dialect)) {
            // Each half is too many to sort, and the two filters meet in the last rows alone.
            Lists.batches(
                            IntStream.range(0, count)
                                    .mapToObj(id -> placed(
                                            id, id % 2 == 0 ? ALICE : BOB, id % 2 == 1 || id >= count - 4 ? id : -id))
                                    .toList(),
                            2000)
                    .forEach(rig.chain::close);
            rig.start().settle();
            List<Integer> last = List.of(count - 4, count - 2);
            assertThat(rows(rig, "owner=" + ALICE + "&amount.above=0")).isEqualTo(last);
            assertThat(rows(rig, "owner=" + ALICE + "&amount.above=0&order=note"))
                    .isEqualTo(last);
            assertThat(rows(rig, "amount.above=30000&limit=2")).containsExactly(30_001, 30_003);
            assertThat(rows(rig, "id.below=20000&order=-amount&limit=2")).containsExactly(19_999, 19_997);
            assertThat(rig.get("/tables/shop/orders.csv?owner=" + ALICE + "&amount.above=0")
                            .body()
                            .lines())
                    .hasSize(3);
            assertThat(rig.get("/tables/shop/orders.csv?amount.above=0").body().lines())
                    .hasSize(1 + count / 2 + 2);
            assertThat(events(rig, "fields.owner=" + ALICE + "&fields.amount.above=0"))
                    .isEqualTo(last);
            assertThat(events(rig, "fields.id=7," + (count - 1))).containsExactly(7, count - 1);
            assertThat(rig.get("/events.csv?contract=shop&fields.id=7").body().lines())
                    .hasSize(2);
        }
    }
}
