package io.sorobanrelay.delivery.sink;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far each sink has acknowledged its watch's events. A sink is a {@link Reader}. */
public final class SinkTable {
    private static final Logger LOG = LoggerFactory.getLogger(SinkTable.class);

    private static final String SELECT = """
            select r.id, r.watch, r.seq, r.name as destination, watch_key, w.last_seq,
              coalesce(c.last_seq + 1 - (select min(seq) from events e where e.watch = r.watch and e.seq > r.seq), 0) as behind
            from readers r join watches w on w.id = r.watch, control c where kind = 'SINK' and kept_until is null""";

    private SinkTable() {}

    /**
     * One that is new starts from the beginning, and one that no definition names is set aside.
     *
     * @param byWatch the sinks of each watch that is followed
     */
    public static void settle(Locked sql, Map<Long, List<Destination>> byWatch, Instant now) {
        Map<List<Object>, Destination> wanted = new LinkedHashMap<>();
        byWatch.forEach((watchId, sinks) -> sinks.forEach(sink -> wanted.put(List.of(watchId, sink.key()), sink)));
        for (Reader reader : Readers.all(sql, Reader.Kind.SINK)) {
            Destination sink = wanted.remove(List.of(reader.watchId(), reader.name()));
            if (sink == null && !reader.isSetAside()) {
                Readers.setAside(sql, reader.id(), now.plus(SetAside.TERM));
            } else if (sink != null && reader.isSetAside()) {
                Readers.resume(sql, reader.id(), "");
                Ranges lost = PrunedEvents.span(sql, reader.watchId(), Set.of(), reader.seq());
                if (!lost.isEmpty()) {
                    LOG.warn(
                            "the sink {} was away for over a day, and retention has deleted events that it lacks, through ledger {}",
                            sink,
                            lost.last());
                }
            }
        }
        wanted.forEach((key, sink) -> Readers.add(sql, (Long) key.get(0), Reader.Kind.SINK, sink.key(), ""));
    }

    /** Each that is followed, with how far it is {@code behind}, counted in the events of all definitions. */
    public static Query lags() {
        return Query.of(SELECT);
    }

    /** The sinks that may have events to send. A leader that has been replaced gets no rows. */
    static Query behind(long epoch) {
        return Query.of(SELECT + " and r.seq < w.last_seq and epoch = ?", epoch);
    }
}
