package io.sorobanrelay.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one commit does to the rows of a table, kept for a while so that a feed can follow it on any replica. */
public final class RowChanges {
    /** A commit with more, such as one of history, is not kept. A feed then sends its rows again. */
    private static final int MOST_ROWS = 2000;

    private static final int MOST_CHARS = 1 << 20;

    /** About eight minutes of a table that changes in every ledger. */
    private static final int KEPT = 100;

    /** Null once there are too many. */
    private @Nullable StringBuilder pairs = new StringBuilder();

    private int rows;

    /** Each is as {@link Cells#json} gives it, or a JSON null where there is no row. */
    public record Pair(JsonNode before, JsonNode after) {}

    /** Where a table stands, or stood. */
    public record Mark(long version, long number, long random) {
        public static final String FORM = "\\d{1,18}-\\d{1,18}-\\d{1,18}";

        public static Mark parse(String text) {
            long[] parts =
                    Stream.of(text.split("-", -1)).mapToLong(Long::parseLong).toArray();
            return new Mark(parts[0], parts[1], parts[2]);
        }

        public String text() {
            return version + "-" + number + "-" + random;
        }
    }

    /** @param pairs null if they were not kept */
    public record Commit(Mark mark, @Nullable List<Pair> pairs) {}

    /** For a commit of up to so many rows. No feed follows a version that is not served yet. */
    public static RowChanges of(TableState state, int rows) {
        return state.ready() && rows <= MOST_ROWS ? new RowChanges() : unknown();
    }

    public static RowChanges unknown() {
        RowChanges changes = new RowChanges();
        changes.pairs = null;
        return changes;
    }

    /** False when there is no use in working out what to {@link #add}. */
    public boolean isKept() {
        return pairs != null;
    }

    public void add(@Nullable Cells before, @Nullable Cells after) {
        if (pairs != null) {
            pairs.append(pairs.isEmpty() ? "" : ",")
                    .append(Json.array()
                            .add(before == null ? null : before.json())
                            .add(after == null ? null : after.json()));
            pairs = ++rows > MOST_ROWS || pairs.length() > MOST_CHARS ? null : pairs;
        }
    }

    /** After {@link Indexes#grown}, which has counted the commit. */
    public void save(Locked sql, long version) {
        sql.write(Query.of(
                "delete from row_changes where version = ? and number <= (select changes from table_versions where id = ?) - ?",
                version,
                version,
                KEPT));
        sql.write(Query.of(
                "insert into row_changes select id, changes, ?, cast(? as text) from table_versions where id = ?",
                ThreadLocalRandom.current().nextLong(1, 1L << 40),
                pairs == null ? null : "[" + pairs + "]",
                version));
    }

    public static Query forget(long version) {
        return Query.of("delete from row_changes where version = ?", version);
    }

    /** Its random part is 0 for a commit that is not kept. */
    public static Mark mark(Sql sql, long version, long number) {
        return new Mark(
                version,
                number,
                sql
                        .read(Query.of(
                                "select mark from row_changes where version = ? and number = ?", version, number))
                        .stream()
                        .mapToLong(row -> row.number("mark"))
                        .findFirst()
                        .orElse(0));
    }

    /** Empty if that commit is no longer kept, or has not been made. */
    public static Optional<Commit> after(Sql sql, Mark last) {
        return sql
                .read(Query.of(
                        "select mark, pairs from row_changes where version = ? and number = ?",
                        last.version(),
                        last.number() + 1))
                .stream()
                .findFirst()
                .map(row -> new Commit(
                        new Mark(last.version(), last.number() + 1, row.number("mark")),
                        row.textOrNull("pairs") == null
                                ? null
                                : Json.parseOrMissing(row.text("pairs").getBytes(UTF_8))
                                        .valueStream()
                                        .map(pair -> new Pair(pair.path(0), pair.path(1)))
                                        .toList()));
    }
}
