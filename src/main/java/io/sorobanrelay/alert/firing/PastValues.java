package io.sorobanrelay.alert.firing;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.Move;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The earlier values that one alert's moves compare with, for the windows that a page touches.
 *
 * <p>Among values of one sign, the one that is furthest from a new value is the least or the greatest, as an amount and as a percentage.
 * So each window keeps a <i>chain</i> for each of those. A value joins it when the next one replaces it, and expires a window later. It
 * pushes out the values that it beats, since those expire sooner. The first of a chain is therefore both its oldest and its best, and a
 * page needs only the values that can expire during it, and the one after those.
 */
final class PastValues {
    private static final int BUCKETS_IN_A_READ = 200;

    /** This chain has only the value in force, which never expires. */
    private static final String LATEST = "=";

    /** This chain has only the value that the window last fired at. */
    private static final String TOLD = "!";

    private static final List<String> EARLIER = List.of("-least", "-most", "0least", "+least", "+most");

    private final @Nullable Sql sql;
    private final long alert;
    private final List<Move> moves;
    private final long window;
    private final Map<Name, Chain> chains = new HashMap<>();

    private record Name(String bucket, String chain) {}

    private record Value(BigDecimal number, long expires, boolean isStored) {}

    private static final class Chain {
        /** By a text that sorts the best first. */
        final NavigableMap<String, Value> values = new TreeMap<>();

        /** From where the stored values have been pushed out. */
        @Nullable
        String cutFrom;

        void push(String place, BigDecimal number, long expires) {
            values.tailMap(place, true).clear();
            values.put(place, new Value(number, expires, false));
            cutFrom = cutFrom == null || place.compareTo(cutFrom) < 0 ? place : cutFrom;
        }

        Optional<BigDecimal> best() {
            return Optional.ofNullable(values.firstEntry())
                    .map(first -> first.getValue().number());
        }
    }

    /** @param sql null for a rehearsal, which has only what is in memory */
    PastValues(@Nullable Sql sql, long id, Alert alert) {
        this.sql = sql;
        this.alert = id;
        this.moves = alert.moves();
        this.window =
                alert.trigger() instanceof Trigger.Over over ? over.window().toMillis() : 0;
    }

    /** @param through the latest time that the page can come to */
    void load(List<String> buckets, long through) {
        if (sql == null || moves.isEmpty()) {
            return;
        }
        List<String> names = IntStream.range(0, moves.size())
                .boxed()
                .flatMap(move ->
                        Stream.concat(Stream.of(LATEST, TOLD), EARLIER.stream()).map(chain -> move + chain))
                .toList();
        for (List<String> some : Lists.batches(buckets.stream().distinct().toList(), BUCKETS_IN_A_READ)) {
            List<Object> parameters = new ArrayList<>(some);
            parameters.addAll(names);
            parameters.addAll(List.of(alert, through, alert));
            String select = """
                    with b (bucket) as (values %s), c (chain) as (values %s),
                    ends as materialized (select bucket, chain, coalesce((select place from alert_values s
                        where s.alert = ? and s.bucket = b.bucket and s.chain = c.chain and s.expires > ? order by place limit 1), '~') as last from b, c)
                    select v.* from ends cross join alert_values v where v.alert = ? and v.bucket = ends.bucket and v.chain = ends.chain and v.place <= ends.last """.formatted(rows(some.size()), rows(names.size()));
            for (Row row : sql.read(Query.with(select, parameters))) {
                chain(row.text("bucket"), row.text("chain"))
                        .values
                        .put(
                                row.text("place"),
                                new Value(new BigDecimal(row.text("value")), row.number("expires"), true));
            }
        }
    }

    private static String rows(int count) {
        return String.join(", ", Collections.nCopies(count, "(?)"));
    }

    private Chain chain(String bucket, String name) {
        return chains.computeIfAbsent(new Name(bucket, name), any -> new Chain());
    }

    /** The latest time sorts first, so that it pushes out the value before. */
    private static String placeOf(long time) {
        return Text.sortable(Long.toString(-time));
    }

    /** Whether the window has had a later value. An event that is heard so late has nothing to be compared with. */
    boolean isOvertaken(String bucket, long time) {
        return !moves.isEmpty() && chain(bucket, 0 + LATEST).values.lowerKey(placeOf(time)) != null;
    }

    void expire(String bucket, long time) {
        for (int move = 0; move < moves.size(); move++) {
            for (String name : EARLIER) {
                NavigableMap<String, Value> values = chain(bucket, move + name).values;
                while (!values.isEmpty() && values.firstEntry().getValue().expires() <= time) {
                    values.pollFirstEntry();
                }
            }
        }
    }

    void add(String bucket, EventValues event, long time) {
        for (int i = 0; i < moves.size(); i++) {
            int move = i;
            Chain latest = chain(bucket, move + LATEST);
            latest.best().ifPresent(before -> {
                String sign = before.signum() < 0 ? "-" : before.signum() > 0 ? "+" : "0";
                chain(bucket, move + sign + "least")
                        .push(Text.sortable(before.unscaledValue().toString()), before, time + window);
                if (before.signum() != 0) {
                    chain(bucket, move + sign + "most")
                            .push(Text.sortable(before.unscaledValue().negate().toString()), before, time + window);
                }
            });
            latest.push(placeOf(time), requireNonNull(moves.get(move).path().number(event)), Long.MAX_VALUE);
        }
    }

    void noteFired(String bucket, long time) {
        for (int move = 0; move < moves.size(); move++) {
            chain(bucket, move + TOLD)
                    .push("", chain(bucket, move + LATEST).best().orElseThrow(), time + window);
        }
    }

    /** Whether every move also holds against the value that the window last fired at, less than a window ago. */
    boolean hasMovedAgain(String bucket, long time) {
        return !moves.isEmpty()
                && IntStream.range(0, moves.size())
                        .allMatch(move -> chain(bucket, move + TOLD).values.values().stream()
                                .anyMatch(told -> told.expires() > time
                                        && moves.get(move)
                                                .holds(
                                                        told.number(),
                                                        chain(bucket, move + LATEST)
                                                                .best()
                                                                .orElseThrow())));
    }

    /** The value in force, and the earlier one that it is furthest from. With no earlier one, that is itself. */
    Total.Moved furthest(String bucket, int move, String symbol) {
        BigDecimal to = chain(bucket, move + LATEST).best().orElse(BigDecimal.ZERO);
        BigDecimal from = EARLIER.stream()
                .flatMap(name -> chain(bucket, move + name).best().stream())
                .max(moves.get(move).byDistanceTo(to))
                .orElse(to);
        return new Total.Moved(moves.get(move), from, to, symbol);
    }

    /** The sweeper deletes the values that have expired. */
    List<Query> writes(Dialect dialect) {
        record Added(Name name, String place, Value value) {}
        List<List<@Nullable Object>> cuts = new ArrayList<>();
        List<Added> added = new ArrayList<>();
        chains.forEach((name, chain) -> {
            if (chain.cutFrom != null) {
                cuts.add(Arrays.asList(alert, name.bucket(), name.chain(), chain.cutFrom));
            }
            chain.values.forEach((place, value) -> {
                if (!value.isStored()) {
                    added.add(new Added(name, place, value));
                }
            });
        });
        return List.of(
                new Query("delete from alert_values where alert = ? and bucket = ? and chain = ? and place >= ?", cuts),
                new BulkWrite<Added>("alert_values")
                        .column("alert", "bigint", one -> alert)
                        .column("bucket", "text", one -> one.name().bucket())
                        .column("chain", "text", one -> one.name().chain())
                        .column("place", "text", Added::place)
                        .column("value", "text", one -> one.value().number().toPlainString())
                        .column("expires", "bigint", one -> one.value().expires())
                        .fresh(dialect, added));
    }
}
