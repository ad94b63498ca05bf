package io.sorobanrelay.table.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.SortedRuns;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Indexes;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.RowChanges;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.extent.QueryStanding;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Stores a query's result, by writing only the rows that differ from the stored ones. It finds those before it writes any. */
record ResultWriter(Writer writer, Track track, Table table) {
    private static final int ROWS_IN_A_PART = 1000;

    /** @param current the version of the table's query, which is replaced if it has other columns */
    void store(QueryResult result, TableState current, QueryStanding standing) {
        boolean fits = current.ready()
                && current.relation().isMade()
                && current.relation().layout().equals(result.layout());
        TableState target = fits
                ? current
                : writer.get(sql -> TableStates.beginResult(unedited(sql), track.id(), table, result.layout()));
        Relation relation = target.relation();
        try (SortedRuns changes = new SortedRuns(Comparator.naturalOrder())) {
            // A run that was cut short may have changed rows that this one finds as they should be.
            boolean cutShort = current.standing().inputs().isEmpty();
            RowChanges log = cutShort ? RowChanges.unknown() : RowChanges.of(target, 0);
            int changed = compare(result, relation, changes, log);
            writer.inParts(
                    (changed + ROWS_IN_A_PART - 1) / ROWS_IN_A_PART,
                    sql -> write(sql, relation, changes.take(ROWS_IN_A_PART)),
                    sql -> unedited(sql)
                            .write(current.standing().partly(standing).save(target.id())),
                    sql -> {
                        unedited(sql).write(standing.save(target.id()));
                        if (changed > 0 || cutShort) {
                            Indexes.grown(sql, target.id(), relation, 0);
                            log.save(sql, target.id());
                        }
                        if (!fits) {
                            TableStates.finish(sql, target, Instant.EPOCH);
                        }
                    });
        }
    }

    Locked unedited(Locked sql) {
        if (WatchTable.get(sql, track.id()).revision() != track.stored().revision()) {
            throw new IllegalStateException(
                    "the definition of the table " + table.name() + " changed while its query ran");
        }
        return sql;
    }

    /** Gives how many rows differ. A change is a row's cells, or a list with the key of a row that is to go. */
    private int compare(QueryResult result, Relation relation, SortedRuns changes, RowChanges log) {
        Sql sql = writer.database();
        Set<UUID> kept = new HashSet<>();
        int changed = 0;
        int found = 0;
        for (List<Cells> rows : result.pages(ROWS_IN_A_PART)) {
            Map<String, Cells> stored =
                    relation.find(sql, rows.stream().map(Cells::key).toList());
            found += stored.size();
            for (Cells row : rows) {
                kept.add(QueryResult.digest(row.key()));
                Cells old = stored.get(row.key());
                if (old == null || !old.json().equals(row.json())) {
                    changes.add(row.json().toString());
                    log.add(old, row);
                    changed++;
                }
            }
        }
        if (sql.one(Query.of("select count(*) as n from " + relation.name())).number("n") == found) {
            return changed;
        }
        for (List<Cells> rows : relation.pages(sql, ROWS_IN_A_PART)) {
            for (Cells row : rows) {
                if (!kept.contains(QueryResult.digest(row.key()))) {
                    changes.add(Json.array().add(row.key()).toString());
                    log.add(row, null);
                    changed++;
                }
            }
        }
        return changed;
    }

    private static void write(Sql sql, Relation relation, List<String> lines) {
        Map<Boolean, List<JsonNode>> gone = lines.stream()
                .map(line -> Json.parseOrMissing(line.getBytes(UTF_8)))
                .collect(Collectors.partitioningBy(JsonNode::isArray));
        BulkWrite<Cells> write = relation.write(sql.dialect());
        sql.write(write.query(
                sql.dialect(),
                requireNonNull(gone.get(false)).stream()
                        .map(cells -> Cells.of(relation.layout(), cells))
                        .toList(),
                write.replacing(Relation.KEY)));
        sql.write(relation.delete(requireNonNull(gone.get(true)).stream()
                .map(line -> line.get(0).asText())
                .toList()));
    }
}
