package io.sorobanrelay.query;

import static java.util.Objects.requireNonNullElseGet;

import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Adds stored rows to the search index, behind ingest and never in a page's transaction. The index only ever gains: a row that is
 * renamed is added again, and a search checks what it finds against the row itself.
 */
public record Indexer(Database database, LongSupplier epoch) {
    /** A search reads fewer rows than this directly, and so they wait for more. */
    static final int FEWEST = 4096;

    private static final int MOST = 16_384;
    private static final int MOST_TERMS = 500_000;
    private static final int SEQS_IN_A_READ = 2048;
    private static final int SEGMENTS_IN_A_TURN = 20;

    /** The JSON of a larger event is read by itself. */
    private static final String COLUMNS = """
            select seq, watch, contract_id, ledger, tx_hash, name, subject,
            case when coalesce(octet_length(topics_json) + octet_length(value_json), 0) <= 2000 then coalesce(topics_json || value_json, '') end as json
            from\s""";

    public void work() {
        int segments = 0;
        while (segments < SEGMENTS_IN_A_TURN && !Thread.currentThread().isInterrupted() && next()) {
            segments++;
        }
        if (segments > 0) {
            forgetPruned();
        }
    }

    /** Says whether there was enough to do. */
    private boolean next() {
        // Without the order, PostgreSQL may look for renamed rows by reading all.
        Row control = database.read(Query.of("""
                select last_seq, searchable_seq, (select count(*) from (select 1 from events where renamed order by seq limit ?) e)
                + (select count(*) from (select 1 from watch_events where renamed order by seq limit ?) t) as renamed from control""", FEWEST, FEWEST)).get(0);
        long from = control.number("searchable_seq");
        long last = Math.min(control.number("last_seq"), from + MOST);
        if (last - from + control.number("renamed") < FEWEST) {
            return false;
        }
        Segment segment = new Segment();
        long through = from;
        while (through < last && segment.terms() < MOST_TERMS) {
            long end = Math.min(last, through + SEQS_IN_A_READ);
            for (boolean ofGroups : List.of(false, true)) {
                add(
                        database,
                        segment,
                        ofGroups,
                        new Where().and("seq > ? and seq <= ?", through, end).query(COLUMNS + table(ofGroups), ""));
            }
            through = end;
        }
        long searchable = through;
        Consumer<Sql> ready = control.number("renamed") == 0 ? segment.sealed() : null;
        return database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch.getAsLong());
            if (ready == null) {
                // Under the lock, so that none is renamed again between being read and being cleared.
                for (boolean ofGroups : List.of(false, true)) {
                    List<Long> seqs = add(
                            sql,
                            segment,
                            ofGroups,
                            Query.of(COLUMNS + table(ofGroups) + " where renamed order by seq limit ?", FEWEST));
                    sql.write(EventTable.nameIndexed(sql.dialect(), ofGroups, seqs));
                }
            }
            requireNonNullElseGet(ready, segment::sealed).accept(sql);
            sql.write(ControlTable.searchableThrough(searchable));
            return true;
        });
    }

    private static String table(boolean ofGroups) {
        return ofGroups ? TakenEvents.AS_EVENTS : "events";
    }

    /** Gives their seqs. */
    private static List<Long> add(Sql sql, Segment segment, boolean ofGroups, Query rows) {
        List<Long> seqs = new ArrayList<>();
        for (Row row : sql.read(rows)) {
            long seq = row.number("seq");
            String group = ofGroups ? row.text("watch") : null;
            LongStream.Builder terms = LongStream.builder()
                    .add(Term.CONTRACT.of(group, row.text("contract_id")))
                    .add(Term.TRANSACTION.of(group, row.text("tx_hash").toLowerCase(Locale.ROOT)));
            Optional.ofNullable(row.textOrNull("name")).ifPresent(name -> terms.add(Term.NAME.of(group, name)));
            Optional.ofNullable(row.textOrNull("subject"))
                    .ifPresent(subject -> terms.add(Term.SUBJECT.of(group, subject)));
            String json = requireNonNullElseGet(
                    row.textOrNull("json"),
                    () -> sql
                            .read(Query.of(
                                    "select topics_json || value_json as json from " + table(ofGroups)
                                            + " where seq = ?",
                                    seq))
                            .stream()
                            .map(large -> large.text("json"))
                            .collect(Collectors.joining()));
            Addresses.each(json, address -> terms.add(Term.ADDRESS.of(group, Addresses.account(address))));
            segment.add(row.number("ledger"), seq, terms.build().toArray());
            seqs.add(seq);
        }
        return seqs;
    }

    /** Segments whose ledgers are all before the first stored event. */
    private void forgetPruned() {
        List<Row> gone = database.read(
                Query.of(
                        "select id, octet_length(bounds) as bytes from search_segments where last_ledger < (select min(ledger) from events) limit 100"));
        for (Row segment : gone) {
            List<Long> parts = LongStream.range(0, Segment.BUCKETS + segment.number("bytes") / Long.BYTES)
                    .boxed()
                    .toList();
            database.transaction(sql -> {
                sql.write(new Where()
                        .oneOf(sql.dialect(), "part", parts)
                        .and("segment = ?", segment.number("id"))
                        .query("delete from search_parts", ""));
                return sql.write(Query.of("delete from search_segments where id = ?", segment.number("id")));
            });
        }
    }
}
