package io.sorobanrelay.serve.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Edits;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may see what. Every name and value that is private is planted, so that any reply can be searched for it. */
class StrangersTest {
    private static final String OPS = "the-operators-token";
    private static final String READER = "a-readers-token";
    private static final String[] AS_OPERATOR = {"Authorization", "Bearer " + OPS};
    private static final String[] AS_READER = {"Authorization", "Bearer " + READER};

    private static final String WALLET = Vals.account("planted wallet");
    private static final String PAYEE = Vals.account("payee");
    private static final String COIN = Asset.NATIVE.contractId(Network.TESTNET);
    private static final String SECRET_TOKEN = Vals.contract("planted token");
    private static final String SECRET_CONTRACT = Vals.contract("planted contract");
    private static final String POOL = Vals.contract("pool");
    private static final List<String> PLANTED = List.of("planted", "31337", WALLET, SECRET_TOKEN, SECRET_CONTRACT);

    @TempDir
    Path dir;

    private static MockEvent transfer(String token, String from, long amount) {
        return MockEvent.of(
                token,
                "transfer",
                List.of(Vals.address(from), Vals.address(PAYEE), Vals.text("native")),
                Vals.i128(amount));
    }

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.set("OPS_TOKEN=" + OPS, "START_LOOKBACK_LEDGERS=0");
        rig.write(
                "contracts/planted-purse.yaml",
                "wallets: " + WALLET
                        + "\ntables: {planted_sums: {event: transfer, key: {who: from}, add: {total: amount}}}");
        return rig;
    }

    private static List<String> amounts(Stream<JsonNode> events) {
        return events.map(event ->
                        event.at("/fields/amount").asText(event.path("value").asText()))
                .toList();
    }

    /** Every path of the OpenAPI document, and the ways to ask for what is planted. */
    private static List<String> everyRoute(Rig rig) {
        Stream<String> documented = rig.getJson("/docs/json").path("paths").properties().stream()
                .map(Map.Entry::getKey)
                .filter(path -> !path.endsWith("/stream"))
                .map(path -> path.replace("{contract}/{table}", "coin/sent")
                        .replace("{id}", "0")
                        .replace("{list}", "customers")
                        .replace("{address}", PAYEE));
        Stream<String> searches = Stream.of(
                        "address=" + WALLET,
                        "address=" + PAYEE,
                        "subject=" + PAYEE,
                        "name=transfer,planted_event",
                        "contract=coin",
                        "contract=" + COIN,
                        "contract=" + SECRET_CONTRACT,
                        "contractId=" + SECRET_TOKEN,
                        "contract=pools",
                        "contract=planted-purse",
                        "since=2026-01-01")
                .flatMap(query -> Stream.of("/events?" + query, "/events.csv?" + query));
        return Stream.of(
                        documented,
                        searches,
                        Stream.of(
                                "/healthz",
                                "/docs/json",
                                "/docs/yaml",
                                "/events/failed?contract=coin",
                                "/tables/planted-purse/planted_sums",
                                "/tables/no/such"))
                .flatMap(paths -> paths)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, true", "SQLITE, false", "POSTGRESQL, true"})
    void noRouteTellsAStrangerAnythingThatIsPlanted(Dialect dialect, boolean hasOpsToken) throws Exception {
        String[] operator = hasOpsToken ? AS_OPERATOR : new String[0];
        String[] stranger = {"X-Forwarded-For", "192.0.2.1"};
        try (Receiver hook = new Receiver();
                Rig rig = rig(dialect)) {
            hook.status = call -> 422;
            String to = "{webhook: '" + hook.url() + "', secret: " + Receiver.SECRET + "}";
            rig.write(
                    "contracts/planted-own.yaml",
                    "public: false\nid: " + SECRET_CONTRACT
                            + "\nevents: {planted_event: {value: bare, fields: {planted_field: u32}}}"
                            + "\nalerts: {planted_alert: {}}\nsink: " + to + "\ndestinations: " + to);
            rig.write(
                    "contracts/pools.yaml", "ids: " + POOL + "\nevents: {swap: {value: bare, fields: {amount: i128}}}");
            rig.start("OPS_TOKEN=" + (hasOpsToken ? OPS : ""), "DEAD_LETTER_MAX_ATTEMPTS=1");
            // The public definition of this token begins later, so only the private one has chosen this event.
            rig.emit(transfer(COIN, WALLET, 31337), transfer(SECRET_TOKEN, WALLET, 31337));
            rig.emit();
            rig.settle();
            rig.edit(
                    "coin.yaml",
                    "extends: sep41-token\nid: " + COIN
                            + "\ntables: {sent: {event: transfer, key: {who: from}, add: {total: amount}}}"
                            + "\nstartLedger: " + rig.chain.window().latest()
                            + "\nalerts: {big: {when: {amount: {atLeast: 31337}}}}",
                    "coin");
            MockEvent sound = MockEvent.of(SECRET_CONTRACT, "planted_event", List.of(), Vals.u32(31337));
            MockEvent failing = MockEvent.of(SECRET_CONTRACT, "planted_event", List.of(), Vals.text("planted"));
            rig.emit(
                    transfer(COIN, PAYEE, 5),
                    MockEvent.of(POOL, "swap", List.of(), Vals.i128(6)),
                    sound,
                    sound,
                    failing,
                    failing,
                    failing);
            rig.settle();
            rig.write("contracts/planted-typo.yaml", "id: " + POOL + "\nplanted_key: 1");
            rig.write("contracts/pools.yaml", "ids: " + POOL + "\nplanted_key: 1");
            rig.rpc.fail("getEvents", RpcFault.ERROR, Integer.MAX_VALUE);
            rig.until(() -> assertThat(rig.get("/health", operator).body())
                    .contains(
                            "planted-typo.yaml",
                            "pools.yaml",
                            "planted_event events keep failing",
                            "did not take its last",
                            " more: no good poll"));

            for (String path : everyRoute(rig)) {
                HttpResponse<String> reply = rig.get(path, stranger);
                assertThat(reply.statusCode()).as(path).isNotEqualTo(500);
                assertThat(reply.body() + reply.headers())
                        .as(path)
                        .doesNotContain(PLANTED)
                        .doesNotContain("127.0.0.1#");
            }
            assertThat(rig.get("/health", stranger).statusCode()).isEqualTo(503);
            assertThat(World.json(rig.get("/health", stranger).body())
                            .at("/poller/deadLetter/depth")
                            .isNull())
                    .isTrue();
            assertThat(amounts(World.json(rig.get("/events?order=asc", stranger).body())
                            .path("events")
                            .valueStream()))
                    .containsExactly("5", "6");
            assertThat(World.json(rig.get("/events/activity", stranger).body())
                            .path("counts")
                            .valueStream()
                            .mapToInt(JsonNode::asInt)
                            .sum())
                    .isEqualTo(2);
            assertThat(World.json(rig.get("/events/activity", operator).body())
                            .path("counts")
                            .valueStream()
                            .mapToInt(JsonNode::asInt)
                            .sum())
                    .isEqualTo(9);
            assertThat(rig.get("/tables/planted-purse/planted_sums", stranger).statusCode())
                    .isEqualTo(404);
            for (String path : List.of("/alerts", "/destinations", "/events/failed?contract=coin")) {
                assertThat(rig.get(path, stranger).statusCode()).isEqualTo(401);
                assertThat(rig.get(path, stranger).body()).contains("OPS_TOKEN");
                assertThat(rig.get(path, operator).statusCode()).isEqualTo(200);
            }
            try (Feed feed = new Feed(rig.url() + "/events/stream?after=0", stranger)) {
                rig.until(() -> assertThat(amounts(feed.events().stream())).containsExactlyInAnyOrder("5", "6"));
            }
        }
    }

    @ParameterizedTest
    @EachDialect
    void aStrangersFeedLosesNothingThatPrivateWalletsStoredFirstAndFollowsEdits(Dialect dialect) throws Exception {
        try (Rig rig = rig(dialect)) {
            String coin = "extends: sep41-token\nid: " + COIN;
            rig.write("contracts/coin.yaml", coin);
            rig.write("contracts/both.yaml", "ids: [" + POOL + ", " + Vals.contract("other") + "]");
            rig.write("contracts/pool.yaml", "id: " + POOL);
            rig.start().settle();
            try (Feed all = new Feed(rig.url() + "/events/stream");
                    Feed named = new Feed(rig.url() + "/events/stream?contract=coin")) {
                AtomicBoolean coinFails = new AtomicBoolean(true);
                rig.rpc.intercept((method, request, exchange) -> {
                    boolean refused = coinFails.get()
                            && request.findValues("contractIds").toString().contains(COIN);
                    if (refused) {
                        LoopbackServer.reply(exchange, 500, "");
                    }
                    return refused;
                });
                rig.emit(transfer(COIN, PAYEE, 1), transfer(COIN, WALLET, 2));
                rig.until(() -> assertThat(rig.count("events")).isOne());
                assertThat(rig.events("")).isEmpty();
                coinFails.set(false);
                rig.settle();
                rig.emit(MockEvent.of(POOL, "swap", List.of(), Vals.i128(3)));
                rig.until(() -> assertThat(amounts(all.events().stream())).containsExactly("1", "2", "3"));
                rig.until(() -> assertThat(named.events()).hasSize(2));
                assertThat(all.lines.toString()).doesNotContain("planted", "direction");
                List<String> ids = all.lines.stream()
                        .filter(line -> line.startsWith("id: "))
                        .map(line -> line.substring(4))
                        .toList();
                assertThat(ids)
                        .as("ids, whose gaps would point at the wallet's payment")
                        .noneMatch(id -> id.matches("\\d+"))
                        .doesNotHaveDuplicates();
                String first = all.lines
                        .get(all.lines.indexOf(all.lines.stream()
                                        .filter(line -> line.startsWith("data: "))
                                        .findFirst()
                                        .orElseThrow())
                                - 1)
                        .substring(4);
                try (Feed resumed = new Feed(rig.url() + "/events/stream", "Last-Event-ID", first);
                        Feed probing = new Feed(rig.url() + "/events/stream?after=3");
                        Feed foreign = new Feed(rig.url() + "/events/stream?after=s" + "0".repeat(32))) {
                    rig.until(
                            () -> assertThat(amounts(resumed.events().stream())).containsExactly("2", "3"));
                    rig.until(
                            () -> assertThat(amounts(probing.events().stream())).containsExactly("1", "2", "3"));
                    rig.until(() -> assertThat(foreign.lines).contains("event: gap"));
                }

                rig.edit("coin.yaml", coin + "\npublic: false", "coin");
                rig.emit(transfer(COIN, PAYEE, 4), MockEvent.of(POOL, "swap", List.of(), Vals.i128(5)));
                rig.until(() -> assertThat(amounts(all.events().stream())).containsExactly("1", "2", "3", "5"));
                assertThat(named.events()).hasSize(2);
            }
        }
    }

    @ParameterizedTest
    @EachDialect
    void aPublicTokensTableAndFeedHaveNothingOfWhatOnlyPrivateWalletsHaveRead(Dialect dialect) throws Exception {
        try (Rig rig = rig(dialect);
                LakeServer lake = new LakeServer(new MockLake(rig.chain)::file)) {
            rig.start().emit(transfer(COIN, PAYEE, 1), transfer(COIN, WALLET, 2), transfer(COIN, PAYEE, 3));
            rig.chain.close(World.START + 100, List.of());
            rig.settle();
            rig.chain.retain(50);
            rig.write(
                    "contracts/coin.yaml",
                    "extends: sep41-token\nid: " + COIN + "\nstartLedger: " + World.START
                            + "\ntables: {sent: {event: transfer, key: {who: from}, add: {total: amount}}}");
            rig.restart().settle();
            JsonNode sent = rig.getJson("/tables/coin/sent");
            assertThat(sent.path("state").asText()).isEqualTo("live");
            assertThat(sent.path("missing")).hasSize(1);
            assertThat(sent.required("rows")).isEmpty();
            assertThat(rig.events("")).isEmpty();
            String position;
            try (Feed feed = new Feed(rig.url() + "/events/stream")) {
                rig.until(() -> assertThat(feed.lines).anyMatch(line -> line.startsWith("id: ")));
                position = feed.lastId();
            }

            rig.restart("HISTORY_URL=" + lake.url())
                    .until(() -> assertThat(rig.getJson("/tables/coin/sent").path("rows"))
                            .hasSize(2));
            try (Feed feed = new Feed(rig.url() + "/events/stream", "Last-Event-ID", position)) {
                rig.until(() -> assertThat(amounts(feed.events().stream())).containsExactly("1", "2", "3"));
            }
        }
    }

    @Test
    void theEventsOfARemovedDefinitionStayHidden() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/pool.yaml", "id: " + POOL);
            rig.start().emit(transfer(COIN, WALLET, 1), MockEvent.of(POOL, "swap", List.of(), Vals.i128(2)));
            rig.settle();
            Files.delete(dir.resolve("data/contracts/planted-purse.yaml"));
            rig.restart();
            assertThat(amounts(rig.events("").stream())).containsExactly("2");
            assertThat(rig.getJson("/events/names").path("names").toString()).isEqualTo("[\"swap\"]");
            assertThat(World.json(rig.get("/events", AS_OPERATOR).body()).path("events"))
                    .hasSize(2);
        }
    }

    @Test
    void apiTokensMakeDefinitionsPrivateUnlessTheySayOtherwiseAndLeaveTheStreamRoutesOpen() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            new StreamHistory(rig.chain, 1);
            rig.write("contracts/pool.yaml", "id: " + POOL);
            rig.write("contracts/shown.yaml", "public: true\nwallets: " + PAYEE);
            rig.start("API_TOKENS=another-token, " + READER, "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT)
                    .untilCaughtUp();
            assertThat(rig.getJson("/contracts").findValuesAsText("name")).containsExactly("shown");
            assertThat(World.json(rig.get("/contracts", AS_READER).body()).findValuesAsText("name"))
                    .containsExactlyInAnyOrder("tricklepay-stream", "planted-purse", "pool", "shown");
            assertThat(rig.get("/tables/planted-purse/planted_sums", AS_READER).statusCode())
                    .isEqualTo(200);
            assertThat(List.of("/alerts", "/destinations", "/metrics"))
                    .allMatch(path -> rig.get(path, AS_READER).statusCode() == 401);
            assertThat(List.of("/streams", "/streams/summary", "/ready"))
                    .allMatch(path -> rig.get(path).statusCode() == 200);
            assertThat(rig.getJson("/status").at("/indexer/initialized").asBoolean())
                    .isTrue();
        }
    }

    @Test
    void withoutATokenTheOperatorIsWhoeverCallsFromThisMachineAndNotThroughAProxyOrAWebPage() {
        try (Rig rig = rig(Dialect.SQLITE)
                .start("OPS_TOKEN=", "CORS_ORIGIN=https://app.example.com/, https://Admin.example.com")) {
            Function<String, String> ask = headers ->
                    World.rawRequest(rig.url(), "GET /alerts HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n");
            assertThat(List.of(
                            "Host: localhost:1",
                            "Host: [::1]:1",
                            "Host: 127.0.0.1\r\nOrigin: http://localhost:5173",
                            "Host: localhost\r\nOrigin: https://app.example.com"))
                    .allSatisfy(headers -> assertThat(ask.apply(headers)).startsWith("HTTP/1.1 200"));
            assertThat(Stream.concat(
                            Stream.of("Host: relay.example.com", "Host: localhost.example.com"),
                            Stream.of(
                                            "Forwarded: for=x",
                                            "X-Forwarded-Proto: https",
                                            "X-Real-IP: x",
                                            "CF-Connecting-IP: x",
                                            "Via: 1.1 x",
                                            "Origin: https://else.example.com",
                                            "Origin: null")
                                    .map("Host: localhost\r\n"::concat)))
                    .allSatisfy(headers -> assertThat(ask.apply(headers)).startsWith("HTTP/1.1 401"));
            assertThat(List.of("https://app.example.com", "https://admin.example.com", "https://else.example.com"))
                    .map(origin -> rig.get("/livez", "Origin", origin)
                            .headers()
                            .firstValue("Access-Control-Allow-Origin")
                            .orElse(""))
                    .containsExactly("https://app.example.com", "https://admin.example.com", "");
        }
    }

    @Test
    void aMistypedDestinationsSecretIsInNoError() {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            String url = "https://hooks.example.com/services/T0/B0/hunter2hunter2";
            List<String> typos = List.of(
                    "destinations: {slack:" + url + "}",
                    "destinations: {slack " + url + "}",
                    "destinations: {" + url + "}",
                    "destinations:\n  slack:" + url + ": x",
                    "destinations: {secret:whsec_hunter2hunter2, webhook: 'http://127.0.0.1/'}",
                    "destinations: {whsec_hunter2hunter2}",
                    "sink: {kafka: {brokers: '127.0.0.1:1', topic: t, properties: {ssl.key.password=hunter2}}}",
                    "lists: {team: '" + url + "'}");
            for (int i = 0; i < typos.size(); i++) {
                rig.write("contracts/typo" + i + ".yaml", "id: " + Vals.contract("typo" + i) + "\n" + typos.get(i));
            }
            rig.until(() -> assertThat(
                            World.json(rig.get("/contracts", AS_OPERATOR).body())
                                    .path("definitionErrors"))
                    .hasSize(typos.size()));
            assertThat(rig.get("/contracts", AS_OPERATOR).body()
                            + rig.get("/health", AS_OPERATOR).body()
                            + rig.log())
                    .contains("typo0.yaml:2: `slack` must be followed by a colon, a space")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aPublicListWithANewNameTakesNoOtherWalletsPayments() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE)) {
            String kept = Vals.account("kept") + ", " + Vals.account("also kept");
            rig.write("contracts/planted-purse.yaml", "wallets: [" + WALLET + ", " + kept + "]");
            rig.start().emit(transfer(COIN, WALLET, 1), transfer(COIN, Vals.account("kept"), 2));
            rig.settle();
            rig.stop();
            Files.delete(dir.resolve("data/contracts/planted-purse.yaml"));
            rig.write("contracts/open.yaml", "wallets: [" + kept + "]\npublic: true");
            rig.start().until(() -> assertThat(amounts(rig.events("").stream())).containsExactly("2"));
        }
    }

    @Test
    void aWalletThatMovesIntoAPublicListBringsNoPaymentOfThoseThatStayPrivate() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            String open = Vals.account("open");
            String moved = Vals.account("moved");
            rig.write("contracts/planted-purse.yaml", "wallets: [" + WALLET + ", " + moved + "]");
            rig.start().emit(Edits.payment(WALLET, open, 1));
            Edits.pass(rig, Duration.ofHours(5));
            rig.settle();
            rig.stop();
            rig.write("contracts/open.yaml", "public: true\nwallets: " + open);
            rig.start().settle();
            rig.stop();
            rig.write("contracts/planted-purse.yaml", "wallets: " + WALLET);
            rig.write("contracts/open.yaml", "public: true\nwallets: [" + open + ", " + moved + "]");
            rig.start().emit(Edits.payment(Edits.STRANGER, moved, 2));
            rig.settle();
            rig.until(() ->
                    assertThat(rig.count("readers where kind = 'ADOPTION'")).isZero());
            assertThat(amounts(rig.events("").stream())).containsExactly("2");
        }
    }

    @Test
    void aPublicListWithTheNameOfAPrivateOneThatIsGoneTakesNoneOfItsPayments() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/steady.yaml", "id: " + Edits.pool(0));
            rig.write("contracts/planted-purse.yaml", "wallets: " + WALLET);
            rig.start().emit(transfer(COIN, WALLET, 1));
            rig.settle();
            rig.stop();
            Edits.remove(rig, "planted-purse.yaml");
            rig.start().settle();
            rig.stop();
            rig.write("contracts/planted-purse.yaml", "public: true\nwallets: " + Vals.account("open"));
            rig.start().emit(transfer(COIN, Vals.account("open"), 2));
            rig.until(() -> assertThat(amounts(rig.events("").stream())).containsExactly("2"));
        }
    }
}
