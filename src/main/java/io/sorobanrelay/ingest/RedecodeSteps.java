package io.sorobanrelay.ingest;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchTable;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the stored events that the leader should decode again: after a change of schema, and when a retry is due. */
public final class RedecodeSteps {
    private static final Logger LOG = LoggerFactory.getLogger(RedecodeSteps.class);

    private final Redecoder redecoder;
    private final Database database;
    private final BooleanSupplier leading;
    private final Deque<Watch> unchecked;
    private Instant lastLook = Instant.MIN;

    public RedecodeSteps(Redecoder redecoder, BooleanSupplier leading) {
        this.redecoder = redecoder;
        this.database = redecoder.database();
        this.leading = leading;
        this.unchecked = new ArrayDeque<>(redecoder.catalog().watches());
    }

    /** Those that failed only because a projection could not read the chain. */
    public void retryDue() {
        Instant now = redecoder.clock().instant();
        if (now.isBefore(lastLook)) {
            database.write(FailedEventTable.dueBy(now));
        }
        lastLook = now;
        List<RawEvent> due = redecoder.catalog().watches().stream()
                .filter(watch -> redecoder.projection().follows(watch.id()))
                .flatMap(watch -> FailedEventTable.due(database, watch.id(), now, Redecoder.BATCH).stream())
                .map(FailedEventTable.Failed::event)
                .sorted(Comparator.comparing(RawEvent::key))
                .toList();
        int mended = due.size() - redecoder.redecode(due).size();
        if (mended > 0) {
            LOG.info("applied {} that had failed", Text.count(mended, "event"));
        }
    }

    public synchronized void followSchemas() {
        while (!unchecked.isEmpty() && leading.getAsBoolean() && bringUpToDate(unchecked.element())) {
            unchecked.remove();
        }
    }

    /** False when it had to stop short. */
    private boolean bringUpToDate(Watch watch) {
        String id = watch.id();
        String fingerprint = watch.schema().fingerprint();
        if (fingerprint.equals(WatchTable.row(database, id).textOrNull("decoded_with"))) {
            return true;
        }
        LOG.info("{}: its definition has changed, so its stored events are being read again", watch.source());
        // The failed ones go first, since their alerts are waiting.
        for (String after = ""; leading.getAsBoolean(); ) {
            List<RawEvent> failed = FailedEventTable.after(database, id, after, Redecoder.BATCH).stream()
                    .map(FailedEventTable.Failed::event)
                    .toList();
            if (failed.isEmpty()) {
                break;
            }
            redecoder.redecode(failed.stream()
                    .filter(raw -> !(watch.schema().decode(raw).reading() instanceof DecodedEvent.Malformed))
                    .toList());
            after = failed.get(failed.size() - 1).key();
        }
        long count = 0;
        for (RawEvent after = null; leading.getAsBoolean(); ) {
            List<StoredEvent> events = database.read(EventTable.ofContract(id, after, Redecoder.BATCH)).stream()
                    .map(EventTable::event)
                    .toList();
            if (events.isEmpty()) {
                database.write(WatchTable.decodedWith(id, fingerprint));
                LOG.info(
                        "{}: its definition has changed; {} read again",
                        watch.source(),
                        Text.count(count, "stored event"));
                return true;
            }
            redecoder.redecode(outOfDate(watch, events));
            count += events.size();
            after = events.get(events.size() - 1).raw();
        }
        return false;
    }

    /** Most changes of a schema leave most rows as they are, and those cost no transaction. */
    private List<RawEvent> outOfDate(Watch watch, List<StoredEvent> events) {
        Set<String> listed = FailedEventTable.histories(
                        database, events.stream().map(StoredEvent::raw).toList())
                .keySet();
        return events.stream()
                .filter(stored -> {
                    DecodedEvent event = watch.schema().decode(stored.raw());
                    return !StoredEvent.of(event).at(stored.seq()).equals(stored)
                            || (redecoder.failsNow(event)
                                    && !listed.contains(event.raw().globalKey()));
                })
                .map(StoredEvent::raw)
                .toList();
    }
}
