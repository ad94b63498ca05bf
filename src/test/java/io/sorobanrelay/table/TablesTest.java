package io.sorobanrelay.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.export.Export;
import io.sorobanrelay.serve.export.TableExport;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.view.ServedTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class TablesTest {
    private static final Asset USDC = new Asset("USDC", Vals.account("circle"));
    private static final String TOKEN = USDC.contractId(Network.TESTNET);
    private static final String ALICE = Vals.account("alice");
    private static final String BOB = Vals.account("bob");
    private static final String HEAD =
            "extends: sep41-token\nid: " + TOKEN + "\ntypes: {amount: {decimals: 1}}\ntables:\n";
    private static final String GOT = "  got: [{event: transfer, key: {holder: to}, add: {total: amount}}]";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String definition) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/usdc.yaml", definition);
        return rig;
    }

    private static MockEvent transfer(String token, Asset asset, String to, long amount) {
        return MockEvent.of(
                token,
                "transfer",
                List.of(Vals.address(BOB), Vals.address(to), Vals.text(asset.name())),
                Vals.i128(amount));
    }

    private static String rows(Rig rig, String table) {
        JsonNode page = rig.getJson("/tables/usdc/" + table);
        return page.path("state").asText() + " "
                + page.path("rows")
                        .toString()
                        .replace(ALICE, "A")
                        .replace(BOB, "B")
                        .replace("\"", "");
    }

    @ParameterizedTest
    @EnumSource
    void rowsCommitWithTheirPageAndAChangeIsRebuiltUnlessRetentionHasTakenItsEvents(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + GOT).start("EVENT_RETENTION_DAYS=1")) {
            rig.until(() ->
                    assertThat(rig.count("sql_views where name = 'usdc_got'")).isOne());
            String relation = rig.rows("select relation from sql_views where name = 'usdc_got'")
                    .get(0)
                    .text("relation");
            Runnable mend = rig.refuse("insert", relation);
            rig.emit(transfer(TOKEN, USDC, ALICE, 5), transfer(TOKEN, USDC, ALICE, 6), transfer(TOKEN, USDC, BOB, 20));
            rig.untilHealth(503, "planted fault");
            assertThat(rig.count("events")).isZero();
            mend.run();
            rig.settle();
            assertThat(rows(rig, "got?order=-total")).isEqualTo("live [{holder:B,total:20},{holder:A,total:11}]");
            OpenApi api = new OpenApi(rig);
            assertThat(api.check("/tables", "/tables", 200)
                            .at("/tables/0/columns/1/decimals")
                            .asInt())
                    .isOne();
            JsonNode first =
                    api.check("/tables/{contract}/{table}", "/tables/usdc/got?order=total&limit=1&totl=1", 200);
            assertThat(first.path("fromLedger").asLong()).isEqualTo(World.START - 60);
            assertThat(rows(
                            rig,
                            "got?order=total&cursor=" + first.path("nextCursor").asText()))
                    .isEqualTo("live [{holder:B,total:20}]");
            for (String bad : List.of(
                    "order=totl",
                    "holder=x",
                    "holder=x&holder=" + ALICE,
                    "cursor=" + first.path("nextCursor").asText())) {
                api.check("/tables/{contract}/{table}", "/tables/usdc/got?" + bad, 400);
            }
            assertThat(rig.get("/tables/usdc/got.csv?holder=" + ALICE.toLowerCase(Locale.ROOT))
                            .body())
                    .isEqualTo("\uFEFFholder,total\r\n" + ALICE + ",1.1\r\n");

            String counted = GOT.replace("add:", "count: n, add:");
            mend = rig.refuse("update of relation", "table_versions");
            rig.edit("usdc.yaml", HEAD + counted, "usdc");
            assertThat(rows(rig, "got?holder=" + ALICE)).isEqualTo("rebuilding [{holder:A,total:11}]");
            mend.run();
            rig.until(() -> assertThat(rows(rig, "got?holder=" + ALICE)).isEqualTo("live [{holder:A,n:2,total:11}]"));
            rig.until(() -> assertThat(rig.count("sql_views where name = 'usdc_got' and query like '%\"n\"%'"))
                    .isOne());
            assertThat(rig.count("usdc_got where holder = '" + ALICE + "' and total = 11 and n = 2"))
                    .isOne();
            rig.until(() -> assertThatThrownBy(() -> rig.count(relation)).hasMessageContaining(relation));

            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());
            rig.edit("usdc.yaml", HEAD + GOT + "\n" + GOT.replace("got", "later"), "usdc");
            rig.untilHealth(503, "usdc: its table got was changed or removed, and retention has deleted events");
            rig.emit(transfer(TOKEN, USDC, ALICE, 100));
            rig.settle();
            assertThat(rows(rig, "got?holder=" + ALICE)).isEqualTo("blocked [{holder:A,n:2,total:11}]");
            assertThat(rows(rig, "later")).isEqualTo("live [{holder:A,total:100}]");
            assertThat(rig.getJson("/tables/usdc/later").path("fromLedger").asLong())
                    .isEqualTo(World.START + 2);

            rig.edit("usdc.yaml", HEAD + counted, "usdc");
            rig.until(() -> assertThat(rows(rig, "got?holder=" + ALICE)).isEqualTo("live [{holder:A,n:3,total:111}]"));
            rig.untilHealth(200);
            assertThat(Cli.run(
                                    rig,
                                    "export",
                                    "--table",
                                    "usdc/got",
                                    "--order=-total",
                                    "--limit",
                                    "1",
                                    "--format",
                                    "jsonl")
                            .succeeded()
                            .out())
                    .isEqualTo("{\"holder\":\"" + ALICE + "\",\"n\":3,\"total\":\"111\"}\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherWatchsHistoryCountsNothingTwiceOrFromBeforeTheStartAndARemovedTableKeepsItsRows(Dialect dialect) {
        try (Rig rig = rig(dialect, HEAD + GOT)) {
            rig.emit(transfer(TOKEN, USDC, ALICE, 1000));
            rig.chain.close(World.START + 500, List.of(transfer(TOKEN, USDC, ALICE, 5)));
            rig.start("EVENT_RETENTION_DAYS=1").settle();
            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());

            rig.restart("EVENT_RETENTION_DAYS=0")
                    .edit("own.yaml", "wallets: " + ALICE + "\nstartLedger: " + World.START, "own");
            rig.emit(transfer(TOKEN, USDC, ALICE, 20));
            rig.settle();
            assertThat(rig.events("")).hasSize(3);
            assertThat(rows(rig, "got")).isEqualTo("live [{holder:A,total:25}]");

            rig.edit("usdc.yaml", HEAD, "usdc");
            rig.emit(transfer(TOKEN, USDC, ALICE, 300));
            rig.settle();
            rig.clock.advance(Duration.ofDays(2));
            rig.restart("EVENT_RETENTION_DAYS=1")
                    .until(() -> assertThat(rig.count("events")).isZero());
            rig.edit("usdc.yaml", HEAD + GOT, "usdc");
            rig.untilHealth(503, "its old rows are kept");
            assertThat(rows(rig, "got")).isEqualTo("blocked [{holder:A,total:25}]");
        }
    }

    @Test
    void aLongerMatchRebuildsATableAndAnExportByValueHasEveryRowWhileTheyChange() {
        try (Rig rig = rig(Dialect.SQLITE, HEAD + GOT).start()) {
            int holders = 30_000;
            rig.chain.close(IntStream.range(0, holders)
                    .mapToObj(n -> transfer(TOKEN, USDC, Vals.account("h" + n), n + 1))
                    .toList());
            rig.settle();
            ServedTable table = ServedTable.named(
                            Alerts.definitions(rig.config()).forTool(), "usdc", "got")
                    .served(rig.database());
            StringBuilder csv = new StringBuilder();
            try (Export export = new TableExport(
                    rig.database(),
                    table.watch().schema(),
                    table.query(Parameters.of(Map.of("order", List.of("-total")))),
                    Export.Format.JSONL,
                    Long.MAX_VALUE)) {
                csv.append(export.next());
                rig.emit(transfer(TOKEN, USDC, Vals.account("h0"), 1_000_000));
                rig.settle();
                Stream.generate(export::next).takeWhile(Objects::nonNull).forEach(csv::append);
            }
            assertThat(csv.toString()
                            .lines()
                            .map(line ->
                                    holders + 1 - World.json(line).path("total").asLong())
                            .toList())
                    .isEqualTo(World.ids(1, holders));

            long built = rig.rows("select id from readers where kind = 'TABLE'")
                    .get(0)
                    .number("id");
            rig.edit("usdc.yaml", HEAD + GOT + "\nevents: {odd: {match: [transfer, odd]}}", "usdc");
            assertThat(rig.count("readers where kind = 'TABLE' and id > " + built))
                    .isOne();
        }
    }

    @Test
    void walletsKeepEachAssetApartAndLeaveOutAFake() {
        String xlm = Asset.NATIVE.contractId(Network.TESTNET);
        try (Rig rig =
                rig(Dialect.SQLITE, "wallets: " + ALICE + "\ntables:\n" + GOT).start()) {
            rig.emit(
                    transfer(TOKEN, USDC, ALICE, 5),
                    transfer(xlm, Asset.NATIVE, ALICE, 7),
                    transfer(Vals.contract("fake"), USDC, ALICE, 1000));
            rig.settle();
            rig.until(() -> assertThat(rows(rig, "got")).startsWith("live"));
            assertThat(rig.get("/tables/usdc/got.csv?order=total").body().lines())
                    .containsExactly(
                            "\uFEFFholder,asset,total",
                            ALICE + "," + USDC.name() + ",0.0000005",
                            ALICE + ",native,0.0000007");
            rig.until(() -> assertThat(rig.count("sql_views where name = 'usdc_transfer'"))
                    .isOne());
            assertThat(rig.count("usdc_transfer where verified and direction = 'in'"))
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        [{event: transfr, count: n}]                                             | there is no event `transfr`
        [{event: transfer, add: {n: amont}}]                                     | has no field `amont`
        [{event: transfer, add: amount}]                                         | add is written {column: field}
        [{event: transfer, add: {n: to}}]                                        | add needs an integer field
        [{event: [transfer, mint], key: {who: from}}]                            | has no field `from`
        [{event: transfer, key: {a: to}}, {event: mint, key: {b: to}}]           | the same columns in its key; the first has a
        [{event: transfer, add: {n: amount}, max: {n: amount}}]                  | already used for another operation
        [{event: transfer, add: {n: amount}, count: n}]                          | other decimals
        [{event: transfer, key: {order: to}}]                                    | none of order, limit, cursor
        [{event: transfer}]                                                      | from 1 to 16 columns
        """)
    void aMistakeNamesItsLineAndCause(String rules, String cause) {
        assertThatThrownBy(() -> Alerts.file(dir, HEAD + "  t: " + rules))
                .hasMessageContaining("own.yaml:5: ")
                .hasMessageContaining(cause);
    }

    /** XLM, which has fees as well as transfers. The model's amounts are read by the SDK. */
    @ParameterizedTest
    @EnumSource
    void theExampleGivesTheFlowsAndVolumesOfTheRecordedLedgers(Dialect dialect) throws IOException, XdrException {
        String xlm = "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA";
        List<JsonNode> recorded = Captures.ledgerEvents();
        Map<String, BigInteger> flows = new HashMap<>();
        Map<String, BigInteger> volumes = new TreeMap<>();
        for (JsonNode event : recorded.stream()
                .filter(one -> one.path("contractId").asText().equals(xlm))
                .toList()) {
            SCVal value = SCVal.fromXdrBase64(event.path("value").asText());
            BigInteger amount = Scv.fromInt128(
                    value.getMap() == null
                            ? value
                            : value.getMap().getSCMap()[0].getVal());
            List<String> topics = new ArrayList<>();
            for (JsonNode topic : event.path("topic")) {
                topics.add(ScJson.text(XdrReader.read(topic.asText())));
            }
            assertThat(topics.get(0)).isIn("transfer", "fee");
            flows.merge(topics.get(1), amount.negate(), BigInteger::add);
            if (topics.get(0).equals("transfer")) {
                flows.merge(topics.get(2), amount, BigInteger::add);
                volumes.merge(event.path("ledgerClosedAt").asText().substring(0, 10), amount, BigInteger::add);
            }
        }
        try (Rig rig =
                rig(dialect, "name: token-flows\n" + Files.readString(Path.of("data/examples/token-flows.yaml")))) {
            recorded.stream()
                    .collect(Collectors.groupingBy(
                            event -> event.path("ledgerClosedAt").asText(),
                            TreeMap::new,
                            Collectors.mapping(Captures::mock, Collectors.toList())))
                    .forEach((time, events) -> rig.chain.closeAt(Instant.parse(time), events));
            rig.start("FLOWS_CONTRACT_ID=" + xlm).settle();
            Map<String, BigInteger> served = new HashMap<>();
            rig.get("/tables/token-flows/holders.csv")
                    .body()
                    .lines()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .forEach(cells -> served.put(cells[0], new BigDecimal(cells[1].replace("'", "")).unscaledValue()));
            assertThat(served).hasSizeGreaterThan(300).isEqualTo(flows);
            assertThat(rig.getJson("/tables/token-flows/daily")
                            .path("rows")
                            .valueStream()
                            .collect(Collectors.toMap(
                                    row -> row.path("day").asText(),
                                    row -> new BigInteger(row.path("volume").asText()))))
                    .hasSize(2)
                    .isEqualTo(volumes);
        }
    }
}
