package io.sorobanrelay.ingest.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.ChangedRows;
import io.sorobanrelay.table.Indexes;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.RowChanges;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The version of a table that a poller fills. */
record PolledRows(Track track, Table table, TableState state) {
    /** Of each watch that has such a table in force. */
    static List<PolledRows> of(Polled source, Map<Long, Track> tracks, Sql sql) {
        List<PolledRows> all = new ArrayList<>();
        for (Track track : tracks.values()) {
            track.watch().tables().stream()
                    .filter(table -> table.is(source))
                    .forEach(table -> TableStates.of(sql, track.id()).stream()
                            .filter(state -> state.isCurrent(table))
                            .forEach(state -> all.add(new PolledRows(track, table, state))));
        }
        return all;
    }

    String name() {
        return track.watch().source() + ": its " + table.name();
    }

    Cells row(ObjectNode cells) {
        return Cells.of(table.layout(), cells);
    }

    /** Runs a transaction, unless an edit has come between. */
    void write(Writer writer, Consumer<Locked> work) {
        writer.run(sql -> {
            if (WatchTable.get(sql, track.id()).revision() == track.stored().revision()) {
                work.accept(sql);
            }
        });
    }

    void put(Locked sql, List<Cells> rows, List<String> gone) {
        if (rows.isEmpty() && gone.isEmpty()) {
            return;
        }
        Relation relation = TableStates.made(sql, state);
        RowChanges log = RowChanges.of(state, rows.size() + gone.size());
        List<String> keys =
                Stream.concat(rows.stream().map(Cells::key), gone.stream()).toList();
        if (log.isKept()) {
            Map<String, Cells> before = relation.find(sql, keys);
            rows.forEach(row -> log.add(before.get(row.key()), row));
            gone.forEach(key -> log.add(before.get(key), null));
        }
        BulkWrite<Cells> write = relation.write(sql.dialect());
        sql.write(write.query(sql.dialect(), rows, write.replacing(Relation.KEY)));
        sql.write(relation.delete(gone));
        sql.write(ChangedRows.add(
                sql.dialect(), TableStates.withId(sql, state.id()).get(0), keys));
        Indexes.grown(sql, state.id(), relation, state.ready() ? 0 : rows.size());
        log.save(sql, state.id());
    }

    /** It is served from now on. */
    void finish(Locked sql, Instant now) {
        if (!state.ready()) {
            TableStates.made(sql, state);
            TableStates.finish(sql, state, now);
        }
    }

    /** @param failure why its rows are out of date, or null once they are not */
    void noteFailure(Writer writer, @Nullable String failure) {
        if (!Objects.equals(failure, state.standing().failure())) {
            write(
                    writer,
                    sql -> TableStates.withId(sql, state.id())
                            .forEach(now -> sql.write(
                                    now.standing().stalled(null, failure).save(state.id()))));
        }
    }
}
