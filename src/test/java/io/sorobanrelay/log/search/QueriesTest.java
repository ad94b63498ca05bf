package io.sorobanrelay.log.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.StrKey;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class QueriesTest {
    private static final String TOKEN = Vals.contract("token");
    private static final String OTHER = Vals.contract("other");
    private static final String ALICE = Vals.account("alice");

    /** SEP-23's example: this account, with the id 0. */
    private static final String ACCOUNT = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ";

    private static final String MUXED = "MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUAAAAAAAAAAAACJUQ";
    private static final Instant DAY = Instant.parse("2026-08-21T00:00:00Z");

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/usdc.yaml", "extends: sep41-token\nid: " + TOKEN + "\ntypes: {amount: {decimals: 7}}");
        rig.write("contracts/group.yaml", "extends: sep41-token\nids: " + OTHER);
        return rig;
    }

    private static MockEvent transfer(String token, String to, long amount, SCVal memo) {
        SCVal value = memo == null
                ? Vals.i128(amount)
                : Vals.struct(Map.of("amount", Vals.i128(amount), "to_muxed_id", memo));
        return MockEvent.of(token, "transfer", List.of(Vals.address(ALICE), Vals.address(to)), value);
    }

    /** The SDK cannot write an M address: its type, its id, and then the account's key. */
    private static MockEvent toMuxed(MockEvent transfer) {
        byte[] xdr = ByteBuffer.allocate(48)
                .putInt(18)
                .putInt(2)
                .putLong(0)
                .put(StrKey.decodeEd25519PublicKey(ACCOUNT))
                .array();
        List<String> topics = List.of(
                transfer.topics().get(0),
                transfer.topics().get(1),
                Base64.getEncoder().encodeToString(xdr));
        return new MockEvent(transfer.contractId(), topics, transfer.value(), null, true);
    }

    private static List<Long> amounts(List<JsonNode> events) {
        return events.stream().map(event -> event.at("/fields/amount").asLong()).toList();
    }

    @ParameterizedTest
    @EnumSource
    void theListAndTheFeedTakeTheSameFilters(Dialect dialect) throws Exception {
        try (Rig rig = rig(dialect).start()) {
            rig.closeAt(DAY, transfer(TOKEN, ACCOUNT, 1, Vals.u64(0)), transfer(TOKEN, ACCOUNT, 2, Vals.u64(9)));
            rig.closeAt(
                    DAY.plusSeconds(86_400), transfer(OTHER, ALICE, 3, null), toMuxed(transfer(TOKEN, ALICE, 4, null)));
            rig.settle();
            String hash = rig.events("").get(2).path("txHash").asText();
            Map<String, List<Long>> expected = Map.of(
                    "address=%20" + ACCOUNT.toLowerCase(Locale.ROOT) + "%E2%80%8B",
                    List.of(1L, 2L, 4L),
                    "address=" + MUXED,
                    List.of(1L, 4L),
                    "txHash=" + hash.toUpperCase(Locale.ROOT),
                    List.of(3L),
                    "contract=usdc,group&since=2026-08-22",
                    List.of(3L, 4L),
                    "contract=group&contract=usdc&contractId=" + OTHER,
                    List.of(3L),
                    "name=mint,transfer&until=2026-08-22T02:00:00+02:00",
                    List.of(1L, 2L),
                    "since=" + (DAY.getEpochSecond() + 1) + "&address=" + ALICE,
                    List.of(3L, 4L));
            for (var query : expected.entrySet()) {
                assertThat(amounts(rig.events(query.getKey())))
                        .as(query.getKey())
                        .isEqualTo(query.getValue());
                try (Feed feed = new Feed(rig.url() + "/events/stream?" + query.getKey()
                        + (query.getKey().contains("since") ? "" : "&fromLedger=1"))) {
                    rig.until(() -> assertThat(amounts(feed.events()))
                            .as(query.getKey())
                            .containsExactlyInAnyOrderElementsOf(query.getValue()));
                }
            }
            for (String bad : List.of(
                    "address=" + ALICE.replace('A', 'B'),
                    "txHash=abc",
                    "since=yesterday",
                    "until=2026-02-30",
                    "since=2026-08-23&until=2026-08-22",
                    "since=1800000000000",
                    "contractId=" + ALICE,
                    "address=" + ALICE + "&address=" + ACCOUNT)) {
                for (String route : List.of("/events?", "/events.csv?", "/events/stream?")) {
                    HttpResponse<String> refused = rig.get(route + bad);
                    assertThat(refused.statusCode()).as(bad).isEqualTo(400);
                    assertThat(World.json(refused.body()).path("error").asText())
                            .startsWith(bad.replaceAll("=.*", " "));
                }
            }
            assertThat(new OpenApi(rig)
                            .check("/events", "/events?tx=1&limit=1&adress=", 200)
                            .path("ignoredParameters"))
                    .hasToString("[\"tx\",\"adress\"]");
            assertThat(rig.getJson("/events?limit=1&cursor=").has("ignoredParameters"))
                    .isFalse();
            assertThat(rig.get("/events.csv?a%0Ab=1").headers().firstValue("X-Ignored-Parameters"))
                    .contains("a%0Ab");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aViewSumsEveryFormAndFollowsItsDefinition(Dialect dialect) {
        try (Rig rig = rig(dialect)) {
            String odd = "name: sql\nid: " + Vals.contract("odd") + "\nevents: {views: {}, " + "x".repeat(70)
                    + ": {}, \"it's \\\"?\\\\\": {fields: {id: u32, Big: u256, on: bool}}}";
            rig.write("contracts/odd.yaml", odd);
            rig.chain.speak(28); // which also gives the events of failed calls
            MockEvent failed = transfer(TOKEN, ALICE, 100, null);
            rig.start()
                    .emit(
                            transfer(TOKEN, ALICE, 5, null),
                            transfer(TOKEN, ALICE, 13, Vals.text("memo")),
                            new MockEvent(TOKEN, failed.topics(), failed.value(), null, false),
                            MockEvent.of(TOKEN, "transfer", List.of(), Vals.i128(1000)),
                            transfer(OTHER, ALICE, 7, null),
                            MockEvent.of(Vals.contract("odd"), "x", List.of(), Scv.toVoid()));
            rig.settle();
            Function<String, String> one =
                    select -> String.valueOf(rig.rows(select).get(0).columns().get("x"));
            rig.until(() -> assertThat(
                            rig.count(
                                    "sql_views where name like 'group%' or name like 'usdc%' or name like 'sql%' or name = 'relay_tokens'"))
                    .isEqualTo(rig.count("sql_views"))
                    .isGreaterThan(12));
            assertThat(one.apply("select sum(amount) as x from usdc_transfer")).isEqualTo("18");
            assertThat(one.apply("select sum(amount) as x from group_transfer where \"from\" = '" + ALICE + "'"))
                    .isEqualTo("7");
            assertThat(
                            one.apply(
                                    "select count(*) as x from usdc_transfer where closed_at >= '2026-08-21' and to_muxed_id = 'memo'"))
                    .isEqualTo("1");
            assertThat(one.apply("select count(id_) + count(big) + count(\"on\") as x from \"sql_it's \"\"?\\\""))
                    .isEqualTo("0");
            assertThat(rig.log()).contains("the name sql_views is taken", "would be over 63 bytes");

            rig.edit(
                    "odd.yaml",
                    "name: sql\nid: " + Vals.contract("odd") + "\nevents: {y: {match: x, fields: {n: 'u32?'}}}",
                    "odd");
            rig.until(() -> assertThat(rig.rows("select name from sql_views where name like 'sql%'"))
                    .extracting(row -> row.text("name"))
                    .containsExactly("sql_y"));
            assertThat(one.apply("select count(*) as x from sql_y where n is null"))
                    .isEqualTo("1");
            rig.untilHealth(200);
        }
    }

    @Test
    void aViewThatAnotherStandsOnIsReportedAndAReadOnlyRoleKeepsItsRight() throws IOException {
        try (Rig rig = rig(Dialect.POSTGRESQL).start()) {
            String role = "analyst" + System.nanoTime();
            rig.execute("create role " + role);
            Files.readString(Path.of("docs/reference/queries.md"))
                    .lines()
                    .filter(line -> line.endsWith("to analyst;"))
                    .forEach(line -> rig.execute(line.replace("analyst", role)));
            rig.until(() -> assertThat(rig.count("sql_views where name = 'usdc_transfer'"))
                    .isOne());
            rig.execute("create view mine as select amount from usdc_transfer");
            rig.edit("usdc.yaml", "id: " + TOKEN + "\nevents: {transfer: {value: bare, fields: {sum: i128}}}", "usdc");
            rig.untilHealth(503, "the SQL view usdc_transfer is out of date");
            rig.execute("drop view mine");
            rig.untilHealth(200);
            rig.emit(transfer(TOKEN, ALICE, 5, null));
            rig.settle();
            Row row = rig.database().transaction(sql -> {
                sql.write(Query.of("set local role " + role));
                return sql.read(Query.of("select sum(sum) as n from soroban_relay.usdc_transfer"))
                        .get(0);
            });
            assertThat(row.number("n")).isEqualTo(5);
        }
    }

    @Test
    void anExportIsWholeAndKeepsChainTextAndLongNumbersFromASpreadsheet() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            rig.emit(
                    transfer(TOKEN, ALICE, -15, Vals.text("=HYPERLINK(\"x\",1)")),
                    transfer(TOKEN, ALICE, 1_234_567_890_123_456L, Vals.text("a;@b\nc")),
                    transfer(TOKEN, ALICE, 1_234_567_890_000_000L, Vals.u64(1_234_567_890_123_456L)));
            rig.chain.close(LongStream.range(0, 2500)
                    .mapToObj(n -> transfer(OTHER, ALICE, n, null))
                    .toList());
            rig.settle();
            String csv =
                    rig.get("/events.csv?contract=usdc&name=transfer&order=asc").body();
            assertThat(csv)
                    .startsWith(
                            "\uFEFFid,contract,contractId,ledger,closedAt,txHash,name,from,to,amount,to_muxed_id,topics,value,inSuccessfulContractCall\r\n")
                    .containsSubsequence(
                            ",-0.0000015,\"'=HYPERLINK(\"\"x\"\",1)\",,,true\r\n",
                            ",'123456789.0123456,\"a;@b\nc\",",
                            ",123456789.0000000,'1234567890123456,");
            assertThat(rig.get("/events.csv?contract=group&address=" + ALICE)
                            .body()
                            .lines())
                    .hasSize(2501)
                    .doesNotHaveDuplicates();
            assertThat(rig.get("/events.csv?limit=1500").body().lines()).hasSize(1501);
            assertThat(rig.log()).doesNotContain("\"level\":40", "\"level\":50");

            assertThat(Cli.run(rig, "export", "--contract", "usdc", "--name", "transfer")
                            .succeeded()
                            .out())
                    .isEqualTo(csv);
            Path file = dir.resolve("all.jsonl");
            assertThat(Cli.run(rig, "export", "-o", file.toString()).succeeded().err())
                    .contains("2503 events written");
            assertThat(Files.readAllLines(file).stream()
                            .limit(1000)
                            .map(World::json)
                            .toList())
                    .isEqualTo(rig.events(""));
            Cli.run(rig, "export", "--since", "soon").assertFailed(2, "--since must be a time");
        }
    }

    @Test
    void readersThatTakeNothingHoldUpNeitherIngestNorQueries() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            rig.chain.close(LongStream.range(0, 1500)
                    .mapToObj(n -> transfer(TOKEN, ALICE, n, Vals.text("x".repeat(8000))))
                    .toList());
            rig.settle();
            List<Socket> readers = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                Socket socket = new Socket();
                socket.setReceiveBufferSize(4096);
                socket.connect(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(), URI.create(rig.url()).getPort()));
                socket.getOutputStream().write("GET /events.csv HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
                assertThat(socket.getInputStream().readNBytes(12))
                        .asString(UTF_8)
                        .endsWith("200");
                readers.add(socket);
            }
            assertThat(rig.get("/events.csv").body()).contains("4 exports are under way");
            rig.emit(transfer(OTHER, ALICE, 7, null));
            rig.until(() -> assertThat(amounts(rig.events("contract=group"))).containsExactly(7L));
            for (Socket reader : readers) {
                reader.close();
            }
            rig.until(() ->
                    assertThat(rig.get("/events.csv?limit=1").statusCode()).isEqualTo(200));
            assertThat(rig.log()).doesNotContain("\\tat ");
        }
    }

    @Test
    void eventsThatCannotBeSearchedYetAreSaidToBeSo() {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            Runnable mend = rig.refuse("insert", "search_segments");
            rig.emit(transfer(TOKEN, ACCOUNT, 1, null));
            rig.settle();
            rig.execute("update control set last_seq = 80000");
            JsonNode page = new OpenApi(rig).check("/events", "/events?address=" + ACCOUNT, 200);
            assertThat(page.path("warning").asText()).contains("still being indexed");
            assertThat(rig.get("/events.csv?address=" + ACCOUNT).statusCode()).isEqualTo(503);
            assertThat(rig.events("contract=usdc&name=transfer")).hasSize(1);

            mend.run();
            rig.until(() -> assertThat(rig.getJson("/events?address=" + ACCOUNT).has("incomplete"))
                    .isFalse());
            assertThat(rig.events("address=" + ACCOUNT)).hasSize(1);
        }
    }
}
