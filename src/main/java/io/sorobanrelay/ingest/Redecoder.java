package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.EventTable;
import io.sorobanrelay.store.FailedEventTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.store.StoredEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * After a definition has changed, reads its contract's stored events again from their XDR, to mend their subjects and
 * the list of failures. It calls no RPC and announces nothing.
 */
public final class Redecoder {
    private static final Logger LOG = LoggerFactory.getLogger(Redecoder.class);
    private static final int BATCH = 2000;

    private final Database database;
    private final LongSupplier epoch;
    private final BooleanSupplier leading;
    private final Ops ops;
    private final Deque<Followed> unchecked;

    public Redecoder(Watchlist watchlist, Database database, LongSupplier epoch, BooleanSupplier leading, Ops ops) {
        this.unchecked = new ArrayDeque<>(watchlist.contracts());
        this.database = database;
        this.epoch = epoch;
        this.leading = leading;
        this.ops = ops;
    }

    public synchronized void work() {
        try {
            while (!unchecked.isEmpty() && leading.getAsBoolean() && bringUpToDate(unchecked.element())) {
                unchecked.remove();
            }
        } catch (StoreException | IllegalStateException e) {
            ops.warnSampled(
                    LOG,
                    "redecode",
                    "cannot read stored events again yet: " + ops.redactor().describe(e));
        }
    }

    private boolean bringUpToDate(Followed contract) {
        String fingerprint = contract.definition().fingerprint();
        if (fingerprint.equals(database.read(ContractTable.select(List.of(contract.id())))
                .get(0)
                .textOrNull("decoded_with"))) {
            return true;
        }
        // Cleared first, so that a pass which is cut short is redone even if the edit is then undone.
        database.write(ContractTable.decodedWith(contract.id(), ""));
        long last =
                database.read(Query.of("select last_seq from control")).get(0).number("last_seq");
        long count = 0;
        for (long after = 0; after < last; after += BATCH) {
            if (!leading.getAsBoolean()) {
                return false;
            }
            List<StoredEvent> events = database.read(EventTable.between(after, after + BATCH)).stream()
                    .map(EventTable::event)
                    .filter(event -> event.raw().contractId().equals(contract.id()))
                    .toList();
            if (!events.isEmpty()) {
                count += database.transaction(sql -> reread(sql, contract, events));
            }
        }
        database.write(ContractTable.decodedWith(contract.id(), fingerprint));
        LOG.info("{}: its definition has changed; {} read again", contract.source(), Text.count(count, "stored event"));
        return true;
    }

    private int reread(Sql sql, Followed contract, List<StoredEvent> events) {
        ControlTable.lockAsLeader(sql, epoch.getAsLong());
        Set<String> failed = FailedEventTable.undecoded(
                sql,
                contract.id(),
                events.stream().mapToLong(event -> event.raw().ledger()).summaryStatistics());
        List<StoredEvent> changed = new ArrayList<>();
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        for (StoredEvent stored : events) {
            DecodedEvent event = contract.decode(stored.raw());
            StoredEvent now = event.stored(stored.seq());
            if (!now.equals(stored)) {
                changed.add(now);
            }
            // The mirror's failures mean that a row may be wrong, so only a replay may clear them.
            if (contract.role() == Followed.Role.STREAM) {
                continue;
            }
            if (event.reading() instanceof DecodedEvent.Malformed malformed) {
                if (!failed.contains(stored.raw().key())) {
                    failures.add(new FailedEventTable.Failure(stored.raw(), malformed.reason(), null));
                }
            } else if (failed.contains(stored.raw().key())) {
                sql.write(FailedEventTable.clear(stored.raw()));
            }
        }
        if (!changed.isEmpty()) {
            sql.write(EventTable.reread(changed));
        }
        sql.write(FailedEventTable.record(sql.dialect(), failures, ops.now()));
        return events.size();
    }
}
