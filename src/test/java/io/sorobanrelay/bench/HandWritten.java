package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Holds sums through the view of transfers against a table written by hand for them, on PostgreSQL. */
record HandWritten(Connection connection, Figures figures) {
    private static final String VIEW = "soroban_relay.usdc_transfer";
    private static final String TABLE = "public.events";
    private static final int WARM_UPS = 5;
    private static final int TRIES = 21;

    void measure(Baseline transfers) throws SQLException, IOException {
        transfers.copy(connection);
        try (Statement statement = connection.createStatement()) {
            Map<String, Long> sent = new TreeMap<>();
            try (ResultSet counts = statement.executeQuery("select \"from\", count(*) from " + TABLE + " group by 1")) {
                while (counts.next()) {
                    sent.put(counts.getString(1), counts.getLong(2));
                }
            }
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
            statement.execute("drop table public.state, " + TABLE);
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
