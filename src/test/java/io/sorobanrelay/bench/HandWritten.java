package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Holds sums through the view of transfers against a table written by hand for them, on PostgreSQL. */
record HandWritten(Connection connection, Figures figures) {
    private static final String VIEW = "soroban_relay.usdc_transfer";
    private static final String TABLE = "public.by_hand";
    private static final int WARM_UPS = 5;
    private static final int TRIES = 21;

    /** @param events the file of a {@link Baseline}, so that the table's rows owe nothing to the view */
    void measure(Path events) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("create table " + TABLE
                    + " (id text primary key, ledger bigint, tx text, \"from\" text, \"to\" text, amount numeric)");
            for (String column : List.of("tx", "\"from\"", "\"to\"")) {
                statement.execute("create index on " + TABLE + " (" + column + ")");
            }
            Map<String, Long> sent = fill(events);
            statement.execute("analyze");
            long rows = sent.values().stream().mapToLong(Long::longValue).sum();
            figures.add(
                    "the hand-written table, bytes for each",
                    value(statement, "select pg_total_relation_size('" + TABLE + "')")
                                    .doubleValue()
                            / (double) rows);

            List<Map.Entry<String, Long>> senders = sent.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue())
                    .toList();
            compare(statement, "sum of all", "");
            for (int rank : List.of(senders.size() / 2, senders.size() - 1)) {
                Map.Entry<String, Long> sender = senders.get(rank);
                compare(
                        statement,
                        "sum of " + (rank == senders.size() / 2 ? "the median" : "the busiest") + " sender's "
                                + sender.getValue(),
                        " where \"from\" = '" + sender.getKey() + "'");
            }
            statement.execute("drop table " + TABLE);
        }
    }

    /** Gives how many transfers each sender has. */
    private Map<String, Long> fill(Path events) throws SQLException, IOException {
        Map<String, Long> sent = new TreeMap<>();
        Map<String, String> addresses = new HashMap<>();
        Function<String, String> address = xdr -> addresses.computeIfAbsent(
                xdr, any -> Scv.fromAddress(decode(xdr)).toString());
        Path copy = events.resolveSibling("by-hand.copy");
        try (Stream<String> lines = Files.lines(events);
                Writer out = Files.newBufferedWriter(copy)) {
            for (var each = lines.iterator(); each.hasNext(); ) {
                String[] cells = each.next().split("\t", -1);
                String from = address.apply(cells[5].split(",", -1)[1]);
                sent.merge(from, 1L, Long::sum);
                out.write(
                        Baseline.line(cells[0], cells[2], cells[3], from, cells[4], Scv.fromInt128(decode(cells[6]))));
            }
        }
        try (BufferedReader in = Files.newBufferedReader(copy)) {
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy " + TABLE + " from stdin", in);
        }
        Files.delete(copy);
        return sent;
    }

    private static SCVal decode(String xdr) {
        try {
            return SCVal.fromXdrBase64(xdr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The two take turns, so that whatever else the machine does falls on both. */
    private void compare(Statement statement, String name, String where) throws SQLException {
        BigDecimal expected = value(statement, "select sum(amount) from " + TABLE + where);
        Map<String, List<Double>> millis = Map.of(VIEW, new ArrayList<>(), TABLE, new ArrayList<>());
        for (int turn = 0; turn < WARM_UPS + TRIES; turn++) {
            for (String relation : List.of(VIEW, TABLE)) {
                long start = System.nanoTime();
                BigDecimal sum = value(statement, "select sum(amount) from " + relation + where);
                millis.get(relation).add((double) (System.nanoTime() - start) / 1e6);
                assertThat(sum).as(relation + where).isEqualByComparingTo(expected);
            }
        }
        Function<String, Double> median = relation ->
                millis.get(relation).stream().skip(WARM_UPS).sorted().toList().get(TRIES / 2);
        figures.add(name + " through the view, ms", median.apply(VIEW));
        figures.add(name + " in the hand-written table, ms", median.apply(TABLE));
        figures.add(name + ", times the hand-written table", median.apply(VIEW) / median.apply(TABLE));
    }

    private static BigDecimal value(Statement statement, String sql) throws SQLException {
        try (ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getBigDecimal(1);
        }
    }
}
