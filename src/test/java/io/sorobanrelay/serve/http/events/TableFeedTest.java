package io.sorobanrelay.serve.http.events;

import static io.sorobanrelay.serve.http.events.Shop.ALICE;
import static io.sorobanrelay.serve.http.events.Shop.BOB;
import static io.sorobanrelay.serve.http.events.Shop.closed;
import static io.sorobanrelay.serve.http.events.Shop.placed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableFeedTest {
    private static final String READY = "ready {\"state\":\"live\"}";
    private static final String STREAM = "/tables/shop/orders/stream";

    @TempDir
    Path dir;

    private static String row(int id, String owner, long amount) {
        return "row {\"id\":%d,\"owner\":\"%s\",\"amount\":\"%d\",\"note\":\"plain\"}".formatted(id, owner, amount);
    }

    @ParameterizedTest
    @EnumSource
    void aClientGetsItsRowsThenTheirChangesAndResumes(Dialect dialect) throws IOException, InterruptedException {
        try (Rig rig = Shop.rig(dir, dialect)) {
            rig.emit(placed(1, ALICE, 10), placed(2, BOB, 20), placed(3, ALICE, 30));
            rig.start().settle();
            String path = STREAM + "?owner=" + ALICE;
            String id;
            try (Feed feed = new Feed(rig.url() + path)) {
                rig.until(
                        () -> assertThat(feed.messages()).containsExactly(row(1, ALICE, 10), row(3, ALICE, 30), READY));
                rig.emit(placed(1, BOB, 10), placed(2, BOB, 21), closed(3), placed(4, ALICE, 40));
                rig.until(() -> assertThat(feed.messages().stream().skip(3))
                        .containsExactly("removed {\"id\":1}", "removed {\"id\":3}", row(4, ALICE, 40)));
                rig.until(() -> assertThat(feed.lines).last().isEqualTo(""));
                id = feed.lastId();
            }
            rig.emit(closed(4), placed(2, ALICE, 22));
            rig.restart().settle();
            try (Feed resumed = new Feed(rig.url() + path, "Last-Event-ID", id);
                    Feed ofAnotherDatabase = new Feed(rig.url() + path + "&after=" + id + "1")) {
                rig.until(() ->
                        assertThat(resumed.messages()).containsExactly(row(2, ALICE, 22), "removed {\"id\":4}", READY));
                rig.until(() ->
                        assertThat(ofAnotherDatabase.messages()).containsExactly("reset {}", row(2, ALICE, 22), READY));
            }
            assertThat(rig.get(STREAM + "?after=x").statusCode()).isEqualTo(400);
            assertThat(rig.get("/tables/shop/other/stream").statusCode()).isEqualTo(404);
        }
    }

    private static Map<String, JsonNode> served(Rig rig, String path, String key) {
        return rig.getJson(path)
                .path("rows")
                .valueStream()
                .collect(Collectors.toMap(row -> row.get(key).asText(), row -> row));
    }

    @ParameterizedTest
    @EachDialect
    void aClientHoldsWhatThePagesGiveThroughLargeCommitsAndEdits(Dialect dialect)
            throws IOException, InterruptedException {
        Random random = new Random(Long.getLong("relay.seed", 1));
        String file = Shop.FILE
                + "  owners: {key: [owner], sql: 'select owner, count(*) as n from shop_orders group by 1'}\n";
        try (Rig rig = Shop.rig(dir, dialect)) {
            rig.write("contracts/shop.yaml", file);
            rig.start().settle();
            try (Feed orders = new Feed(rig.url() + STREAM + "?amount.atLeast=80");
                    Feed owners = new Feed(rig.url() + "/tables/shop/owners/stream")) {
                for (int size : List.of(30, 30, 2500, 30, 0, 30)) {
                    if (size == 0) {
                        rig.edit(
                                "shop.yaml",
                                file.replace(
                                        "last: {owner: owner, amount: amount, note: note}",
                                        "last: {owner: owner, amount: amount}"),
                                "shop");
                    }
                    rig.chain.close(IntStream.range(0, size)
                            .mapToObj(id -> random.nextInt(5) == 0
                                    ? closed(id)
                                    : placed(id, random.nextBoolean() ? ALICE : BOB, random.nextInt(100)))
                            .toList());
                    rig.settle();
                    rig.until(() -> assertThat(orders.rows("id"))
                            .isNotEmpty()
                            .isEqualTo(served(rig, "/tables/shop/orders?limit=1000&amount.atLeast=80", "id")));
                    rig.until(() -> assertThat(owners.rows("owner"))
                            .isNotEmpty()
                            .isEqualTo(served(rig, "/tables/shop/owners", "owner")));
                }
                rig.until(() ->
                        assertThat(orders.rows("id").values()).isNotEmpty().noneMatch(row -> row.has("note")));
                assertThat(orders.messages()).contains("reset {}");
            }
        }
    }

    @Test
    void aClientIsKeptThroughAnOutageAndIsToldOfIt() throws IOException, InterruptedException {
        try (Rig rig = Shop.rig(dir, Dialect.SQLITE).start();
                Feed feed = new Feed(rig.url() + STREAM)) {
            rig.until(() -> assertThat(feed.messages()).containsExactly(READY));
            rig.execute("alter table table_versions rename to away");
            rig.until(
                    () -> assertThat(feed.messages()).last().asString().contains("stale", "cannot read its database"));
            rig.execute("alter table away rename to table_versions");
            rig.emit(placed(1, ALICE, 10));
            rig.until(() -> assertThat(feed.messages().stream().skip(2))
                    .containsExactlyInAnyOrder("state {\"state\":\"live\"}", row(1, ALICE, 10)));
        }
    }

    @Test
    void itSharesTheEventFeedsLimitAndEndsWhenItsTableBecomesPrivate() throws IOException, InterruptedException {
        try (Rig rig = Shop.rig(dir, Dialect.SQLITE).start("SSE_MAX_CLIENTS=1", "OPS_TOKEN=the-operators-own-token");
                Feed feed = new Feed(rig.url() + STREAM)) {
            rig.until(() -> assertThat(feed.messages()).contains(READY));
            assertThat(rig.get("/events/stream").statusCode()).isEqualTo(503);
            rig.edit("shop.yaml", Shop.FILE + "public: false", "shop");
            rig.emit(placed(1, ALICE, 10));
            rig.until(() -> assertThat(rig.get(STREAM).statusCode()).isEqualTo(404));
            assertThat(feed.rows("id")).isEmpty();
            assertThat(rig.get("/docs/json").body() + rig.get("/docs/yaml").body())
                    .doesNotContain("shop");
        }
    }
}
