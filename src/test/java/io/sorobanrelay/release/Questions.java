package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Feed;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.awaitility.Awaitility;

/** The pages, feeds and views that the recorder asks a release for. A reply keeps only the keys that do not move with time. */
record Questions(Service service) {
    private static final List<String> VIEWS = List.of(
            "auction_bid",
            "mimir_market_claim_created",
            "usdc_transfer",
            "coin_transfer",
            "coin_holders",
            "factory_new_pair",
            "pools_swap",
            "pools_volume",
            "treasury_transfer",
            "savings_spent");

    ObjectNode pages() {
        // That route gives a cursor of its own only for a long history, but it is the one that /events gives.
        String afterCreation = service.get("/events?contract=stream&subject=0&order=asc&limit=1")
                .get("nextCursor")
                .asText();
        ObjectNode pages = Json.object();
        follow(
                pages,
                page -> {},
                "/events?order=asc&limit=15",
                "/events?contract=treasury&limit=1",
                "/streams?limit=2",
                "/streams/0/events",
                "/streams/0/events?cursor=" + afterCreation);
        follow(
                pages,
                each("events", "id", "contract"),
                "/events?limit=15",
                "/events?contract=auction&subject=2&limit=1",
                "/events?contract=pools&name=swap&limit=2",
                "/events?contract=pools&subject=" + TeamHistory.TRADER,
                "/events?contractId=" + TeamHistory.OLD_POOL,
                "/events?address=" + TeamHistory.NEW_WALLET + "&limit=1");
        follow(
                pages,
                page -> ((ObjectNode) page).retain("rows", "units", "nextCursor", "fromLedger", "missing", "state"),
                "/tables/coin/holders?limit=4",
                "/tables/coin/holders?order=-balance&limit=4",
                "/tables/pools/volume?order=total&limit=1",
                "/tables/pools/reserves",
                "/tables/savings/spent");
        // This table is blocked. A later release may let it catch up, but no later event belongs to this row.
        follow(pages, page -> ((ObjectNode) page).retain("rows"), "/tables/treasury/flows?asset=native&direction=out");
        follow(pages, each("failures", "id", "contractId", "ledger", "closedAt"), "/events/failed?contract=pools");
        follow(
                pages,
                each("alerts", "contract", "name", "state", "firedCount", "lastFiredAt", "lastFiredEventId"),
                "/alerts");
        follow(
                pages,
                each(
                        "contracts",
                        "name",
                        "contractId",
                        "fromLedger",
                        "missing",
                        "failedEventCount",
                        "wallets",
                        "discovered"),
                "/contracts");
        return pages;
    }

    /** From before the reset, from among the pruned events, from the last of those, and from the middle of what is kept. */
    ObjectNode feeds() throws Exception {
        String pruned = Jdbc.rows(service.world(), "select max(last_seq) as n from pruned_events")
                .get(0)
                .get("n");
        ObjectNode feeds = Json.object();
        for (String place : List.of(
                "1",
                "3?contract=pools",
                "3?contract=treasury",
                "3?contract=auction",
                pruned,
                pruned + "?contract=pools",
                pruned + "?contract=coin,treasury,savings",
                "30")) {
            try (Feed feed = Answers.resume(service.url(), place)) {
                feeds.set(place, whenQuiet(feed));
            }
        }
        return feeds;
    }

    ObjectNode views() throws SQLException {
        ObjectNode views = Json.object();
        for (String view : VIEWS) {
            views.set(view, Answers.view(service.world(), view));
            assertThat(views.get(view)).as(view).isNotEmpty();
        }
        return views;
    }

    /** A feed does not say that it has caught up. */
    private static ArrayNode whenQuiet(Feed feed) {
        ArrayNode heard = Json.MAPPER.createArrayNode();
        Awaitility.await().during(Duration.ofSeconds(1)).until(() -> {
            ArrayNode before = heard.deepCopy();
            return heard.removeAll().addAll(Answers.heard(feed)).equals(before) && !heard.isEmpty();
        });
        return heard;
    }

    /** Keeps those keys of each element of a page's list. */
    private static Consumer<JsonNode> each(String list, String... keys) {
        return page -> ((ObjectNode) page)
                .retain(list, "nextCursor")
                .get(list)
                .forEach(one -> ((ObjectNode) one).retain(keys));
    }

    private void follow(ObjectNode pages, Consumer<JsonNode> trim, String... firstPages) {
        for (String first : firstPages) {
            String path = first;
            while (path != null) {
                JsonNode page = service.get(path);
                trim.accept(page);
                pages.set(path, page);
                path = page.hasNonNull("nextCursor")
                        ? first + "&cursor=" + page.get("nextCursor").asText()
                        : null;
            }
        }
    }
}
