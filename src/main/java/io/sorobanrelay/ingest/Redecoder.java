package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * After a definition has changed, reads its contract's stored events again from their XDR. Those that had failed go first,
 * since their alerts are waiting. Of the rest it mends the subjects and lists any that now fail, and announces none.
 */
public final class Redecoder {
    private static final Logger LOG = LoggerFactory.getLogger(Redecoder.class);
    /** Of the largest events that the network allows, about 10 MB. */
    private static final int BATCH = 200;

    private final Database database;
    private final FailedEventReplay replay;
    private final LongSupplier epoch;
    private final BooleanSupplier leading;
    private final Ops ops;
    private final Deque<Watch> unchecked;

    public Redecoder(
            Catalog catalog,
            Database database,
            FailedEventReplay replay,
            LongSupplier epoch,
            BooleanSupplier leading,
            Ops ops) {
        this.replay = replay;
        this.unchecked = new ArrayDeque<>(catalog.contracts());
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

    private boolean bringUpToDate(Watch contract) {
        String fingerprint = contract.definition().fingerprint();
        if (fingerprint.equals(WatchTable.row(database, contract.id()).textOrNull("decoded_with"))) {
            return true;
        }
        LOG.info("{}: its definition has changed, so its stored events are being read again", contract.source());
        if (!replay.replayAll(contract.id(), leading)) {
            return false;
        }
        long count = 0;
        List<StoredEvent> events = List.of();
        do {
            if (!leading.getAsBoolean()) {
                return false;
            }
            events = database
                    .read(EventTable.ofContract(
                            contract.id(),
                            events.isEmpty()
                                    ? null
                                    : events.get(events.size() - 1).raw(),
                            BATCH))
                    .stream()
                    .map(EventTable::event)
                    .toList();
            reread(contract, events);
            count += events.size();
        } while (events.size() == BATCH);
        database.write(WatchTable.decodedWith(contract.id(), fingerprint));
        LOG.info("{}: its definition has changed; {} read again", contract.source(), Text.count(count, "stored event"));
        return true;
    }

    private void reread(Watch contract, List<StoredEvent> events) {
        List<StoredEvent> changed = new ArrayList<>();
        List<FailedEventTable.Failure> failures = new ArrayList<>();
        for (StoredEvent stored : events) {
            DecodedEvent event = contract.decode(stored.raw());
            StoredEvent now = event.stored(stored.seq());
            if (!now.equals(stored)) {
                changed.add(now);
            }
            // A failure of the mirror's means that a row may be wrong, and this event has been applied.
            if (event.reading() instanceof DecodedEvent.Malformed malformed && contract.role() != Watch.Role.STREAM) {
                failures.add(new FailedEventTable.Failure(stored.raw(), malformed.reason(), null, true));
            }
        }
        if (!failures.isEmpty()) {
            Set<String> listed = FailedEventTable.listed(
                    database,
                    contract.id(),
                    failures.stream().map(FailedEventTable.Failure::event).toList());
            failures.removeIf(failure -> listed.contains(failure.event().key()));
        }
        if (changed.isEmpty() && failures.isEmpty()) {
            return;
        }
        database.transaction(sql -> {
            ControlTable.lockAsLeader(sql, epoch.getAsLong());
            if (!changed.isEmpty()) {
                sql.write(EventTable.reread(changed));
            }

            sql.write(FailedEventTable.record(sql.dialect(), failures, ops.now()));
            return sql.write(FailedEventTable.counted(Map.of(contract.id(), (long) failures.size())));
        });
    }
}
