package io.sorobanrelay.table.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.PgBouncer;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.view.ServedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class QueryTablesTest {
    private static final String BANK = Vals.contract("bank");
    private static final String RATES = Vals.contract("rates");
    private static final String RATE_FILE = "id: " + RATES
            + "\nevents: {rate: {value: bare, fields: {n: u32}}}\ntables: {now: {event: rate, last: {n: n}}}\n";
    private static final String WORTH =
            "select b.who, b.total * r.n / 1e2 as worth from bank_totals b, rates_now r where b.total <> 0 -- it's; fine";

    @TempDir
    Path dir;

    private static String bank(String sql) {
        return "id: " + BANK + """

                events: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}}}
                tables:
                  totals: {event: pay, key: {who: who}, add: {total: amount}}
                  all: {key: [], sql: "select count(*) as n, max(worth) as most from bank_worth"}
                  worth:
                    key: [who]
                    uses: [rates]
                    sql: |
                """ + sql.indent(6);
    }

    private static MockEvent pay(int who, long amount) {
        return new AlertModel.Pay(0, who, amount).event(BANK);
    }

    private static MockEvent rate(long n) {
        return MockEvent.of(RATES, "rate", List.of(), Vals.u32(n));
    }

    private static <T extends World> T defined(T world, String sql) {
        world.withoutMimir();
        world.write("contracts/bank.yaml", bank(sql));
        world.write("contracts/rates.yaml", RATE_FILE);
        return world;
    }

    private static void followsItsViews(Rig rig) {
        rig.until(() -> assertThat(rig.table("bank/worth")).containsExactly("live"));
        rig.emit(rate(25), pay(1, 6), pay(2, -6), pay(3, -7), pay(4, 400), pay(5, 1));
        rig.until(() -> assertThat(rig.table("bank/worth?order=worth"))
                .containsExactly("live", "3 -1.75", "2 -1.5", "5 0.25", "1 1.5", "4 100"));
        rig.emit(rate(50), pay(4, -400));
        rig.until(
                () -> assertThat(rig.table("bank/worth?order=-worth&limit=2")).containsExactly("live", "1 3", "5 0.5"));
        rig.until(() -> assertThat(rig.table("bank/all")).containsExactly("live", "4 3"));
    }

    @ParameterizedTest
    @EnumSource
    void itFollowsItsViewsAndKeepsItsRowsWhileItsQueryFails(Dialect dialect) {
        try (Rig rig = defined(new Rig(dir, dialect), WORTH).start()) {
            followsItsViews(rig);
            JsonNode page = new OpenApi(rig).check("/tables/{contract}/{table}", "/tables/bank/worth?who=2.0", 200);
            assertThat(page.path("rows")).hasToString("[{\"who\":\"2\",\"worth\":\"-3\"}]");
            assertThat(page.path("throughLedger").asLong()).isEqualTo(World.START + 2);
            new OpenApi(rig).check("/tables", "/tables", 200);
            assertThat(rig.get("/tables/bank/worth.csv?who=3").body()).endsWith("who,worth\r\n3,-3.5\r\n");
            assertThat(rig.count("bank_worth where worth < -3.2")).isOne();

            rig.edit(
                    "bank.yaml",
                    bank("select who % 10 as who, total as worth, 'x' as kind from bank_totals where total <> 0"),
                    "bank");
            rig.until(() -> assertThat(rig.table("bank/worth?who=1")).containsExactly("live", "1 6 x"));
            rig.emit(pay(11, 9));
            rig.untilHealth(503, "bank: the table worth has a query that gives the key", "twice");
            rig.restart().untilHealth(503, "the table all reads the view bank_worth, whose table is stale");
            assertThat(rig.table("bank/worth?who=1")).containsExactly("stale", "1 6 x");
            assertThat(rig.get("/tables/bank/worth.csv").statusCode()).isEqualTo(503);
            rig.emit(pay(1, -6));
            rig.until(() -> assertThat(rig.table("bank/worth?who=1")).containsExactly("live", "1 9 x"));
            rig.untilHealth(200);
        }
    }

    @Test
    void aQueryWhoseViewAnEditTakesAwayIsStale() {
        try (Rig rig = defined(new Rig(dir, Dialect.SQLITE), WORTH).start()) {
            followsItsViews(rig);

            rig.edit("rates.yaml", RATE_FILE.replace("now:", "later:"), "rates");

            rig.until(() ->
                    assertThat(rig.count("sql_views where name = 'rates_now'")).isZero());
            rig.untilHealth(503, "the table worth", "rates_now");
            assertThat(rig.table("bank/worth?who=1")).containsExactly("stale", "1 3");
        }
    }

    @Test
    void aQueryOverEventsBeginsWhereRetentionHasStopped() {
        try (Rig rig = defined(new Rig(dir, Dialect.SQLITE), "select who, amount as worth from bank_pay")
                .start("EVENT_RETENTION_DAYS=1")) {
            rig.emit(pay(1, 6));
            rig.until(() -> assertThat(rig.table("bank/worth")).containsExactly("live", "1 6"));

            rig.clock.advance(Duration.ofDays(2));

            rig.until(() -> assertThat(rig.table("bank/worth")).containsExactly("live"));
            assertThat(rig.getJson("/tables/bank/worth").path("fromLedger").asLong())
                    .isEqualTo(World.START + 2);
        }
    }

    @Test
    void aQueryThatRunsSeldomRunsOnceItsHistoryIsRead() {
        CountDownLatch rpcAnswers = new CountDownLatch(1);
        try (Rig rig = defined(new Rig(dir, Dialect.SQLITE), WORTH)) {
            rig.write(
                    "contracts/bank.yaml",
                    "startLedger: " + World.START + "\n"
                            + bank("select who, total as worth from bank_totals")
                                    .replace("uses: [rates]", "every: 1d"));
            rig.emit(pay(1, 6));
            rig.chain.close(World.START + 3000, List.of());
            rig.rpc.intercept((method, params, exchange) -> method.equals("getEvents") && !World.stall(rpcAnswers));
            rig.start().until(() -> assertThat(rig.table("bank/worth")).containsExactly("live"));

            rpcAnswers.countDown();

            rig.until(() -> assertThat(rig.table("bank/worth")).containsExactly("live", "1 6"));
        }
    }

    @Test
    @Tag("long")
    void itWorksBehindPgBouncer() throws IOException {
        try (Rig rig = defined(new Rig(dir, Dialect.POSTGRESQL), WORTH);
                PgBouncer pooler = new PgBouncer(dir, rig.env.get("DATABASE_URL"), "transaction")) {
            followsItsViews(rig.start("DATABASE_URL=" + pooler.url("sslmode=no-verify&pgbouncer=true")));
            assertThatThrownBy(
                            () -> run(
                                    rig,
                                    "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) as who from n"))
                    .hasMessageContaining("takes over");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLargeResultIsStoredWholeAndAnEditOfTheQueryChangesItsColumns(Dialect dialect) {
        String many =
                "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3500) select i as who, i * r.n as worth from n, rates_now r where i % r.n = 0";
        try (Rig rig = defined(new Rig(dir, dialect), many).start()) {
            rig.emit(rate(1));
            rig.until(() -> assertThat(rig.table("bank/all")).containsExactly("live", "3500 3500"));
            rig.emit(rate(2));
            rig.until(() -> assertThat(rig.table("bank/all")).containsExactly("live", "1750 7000"));
            rig.edit("bank.yaml", bank(many.replace("as worth", "as worth, 'a' as more")), "bank");
            rig.until(() ->
                    assertThat(rig.table("bank/worth?order=-who&limit=1")).containsExactly("live", "3500 7000 a"));
            rig.until(() -> assertThat(rig.count("sql_views where name = 'bank_worth' and query like '%more%'"))
                    .isOne());
        }
    }

    @Test
    void aTableThatUsesAPrivateDefinitionIsPrivateAndSoIsOneThatReadsIt() {
        try (Rig rig = defined(new Rig(dir, Dialect.SQLITE), WORTH)) {
            rig.write("contracts/rates.yaml", RATE_FILE + "public: false");
            rig.start("OPS_TOKEN=operator-token-1234");
            assertThat(rig.getJson("/tables").findValuesAsText("path")).containsExactly("/tables/bank/totals");
            assertThat(rig.get("/tables/bank/all").statusCode()).isEqualTo(404);
            assertThat(rig.get("/tables/bank/worth.csv").body()).doesNotContain("bank/worth", "bank/all");
            assertThat(rig.get("/tables/bank/all", "Authorization", "Bearer operator-token-1234")
                            .statusCode())
                    .isEqualTo(200);

            // The new query uses nothing private, but it fails, so the rows are still those of the old one.
            rig.emit(rate(25), pay(1, 6));
            rig.until(() ->
                    assertThat(rig.count("sql_views where name = 'bank_all'")).isOne());
            rig.edit("bank.yaml", bank("select whom as who from bank_totals").replace("uses: [rates]", ""), "bank");
            rig.until(() -> assertThat(rig.get("/tables/bank/worth", "Authorization", "Bearer operator-token-1234")
                            .body())
                    .contains("\"stale\""));
            assertThat(rig.get("/tables/bank/worth").statusCode()).isEqualTo(503);
            assertThat(rig.getJson("/tables").findValuesAsText("path")).containsExactly("/tables/bank/totals");
        }
    }

    private static void run(World world, String sql) throws QueryFailure {
        defined(world, sql);
        Table table = ServedTable.named(Alerts.definitions(world.config()).forTool(), "bank", "worth")
                .table();
        new QueryRun(world.database(), Duration.ofSeconds(sql.contains("max(i)") ? 1 : 60))
                .of(table, table.layout(), List.of())
                .close();
    }

    @ParameterizedTest
    @EnumSource
    void aQueryCannotWriteOrOutlastOrOutgrowItsLimits(Dialect dialect) throws QueryFailure {
        try (World world = new World(dir, dialect, new MovableClock())) {
            Stored.migrate(world.config()).close();
            world.execute("create table mine (n integer)");
            String count = "with recursive n(i) as (select 1 union all select i + 1 from n) ";
            Map.of(
                            "with x as (select 1 as n) insert into mine select n from x returning n as who",
                            "read",
                            count + "select max(i) as who from n",
                            "has a query that takes over 1s",
                            count + "select i as who from n",
                            "gives more than 100000 rows",
                            "select nothing as who",
                            "nothing",
                            "select 1 as other",
                            "has the key who, but its query gives only other",
                            "select null as who",
                            "has a row with no value for its key who",
                            "select 1 as who, 1 + 1",
                            "needs a name of its own for column 2",
                            "select seq as who from events",
                            "reads events, which is a table of the relay's own",
                            "select 1 as who from (select 1) x, (\"tokens\" cross join mine)",
                            "which is a table of the relay's own",
                            "select 1 as who, 1e200 as big",
                            "more than 100 digits in big")
                    .forEach((sql, cause) -> assertThatThrownBy(() -> run(world, sql))
                            .isInstanceOf(QueryFailure.class)
                            .hasMessageContaining(cause));
            assertThat(world.count("mine")).isZero();
            run(world, "with events as (select 1 as who) select who from events;");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delete from bank_totals                        | bank.yaml:9: the table worth takes one `select`, and nothing else
            select 1 as who; commit; delete from events    | takes one `select`
            select who from soroban_relay.bank_totals      | must name its views without a schema
            select n as who from other_now                 | the table worth reads the view other_now, so add other to its `uses`
            select n as who from bank_all                  | reads its own view
            select whom as who from bank_totals            | the table worth has a query that SQLite refuses
            """)
    void checkNamesTheTableAndTheCause(String sql, String cause) {
        try (World world = defined(new World(dir, Dialect.SQLITE, new MovableClock()), sql)) {
            world.write("contracts/other.yaml", RATE_FILE.replace(RATES, Vals.contract("other")));
            Cli.run(world, "check", dir.resolve("data/contracts/bank.yaml").toString(), "--show", "0")
                    .assertFailed(1, cause);
        }
    }

    @ParameterizedTest
    @EnumSource
    void checkShowsTheFirstRowsFromRecentEventsAndLaterFromTheServicesViews(Dialect dialect) {
        try (Rig rig =
                defined(new Rig(dir, dialect), WORTH + "\nand b.who in (select who from bank_pay where ledger > 0)")) {
            rig.emit(rate(25), pay(1, 6));
            String file = dir.resolve("data/contracts/bank.yaml").toString();
            assertThat(Cli.run(rig, "check", file).succeeded().out())
                    .contains(
                            "The table worth has 1 row, with only the events tried in ",
                            "  who | worth\n  1 | 1.5\n",
                            "  n | most\n  1 | 1.5\n");
            assertThat(dir.resolve("data/relay.db")).doesNotExist();
            rig.start().until(() -> assertThat(rig.table("bank/all")).containsExactly("live", "1 1.5"));
            assertThat(Cli.run(rig, "check", file, "--show", "0").succeeded().out())
                    .contains("The table worth has 1 row:\n  who | worth\n  1 | 1.5\n");
        }
    }
}
