package io.sorobanrelay.ingest.state;

import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Cells;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps the table {@code lifetimes}, which an alert with {@code expires} watches. It reads one definition's in a turn. */
public final class LifetimePoller {
    private static final Duration EVERY = Duration.ofMinutes(5);

    private final RpcPool rpc;
    private final Writer writer;
    private final Supplier<Map<Long, Track>> tracks;
    private final Troubles troubles;
    private final Ops ops;

    /** By the id of a table's version. */
    private final Map<Long, Reading> last = new HashMap<>();

    /** @param of all that calls for another at once when it changes */
    private record Reading(List<Object> of, Moment at) {}

    public LifetimePoller(RpcPool rpc, Writer writer, Supplier<Map<Long, Track>> tracks, Ops ops) {
        this.rpc = rpc;
        this.writer = writer;
        this.tracks = tracks;
        this.troubles = new Troubles(Fault.LIFETIMES, ops);
        this.ops = ops;
    }

    public void poll() {
        List<PolledRows> all = PolledRows.of(Polled.LIFETIMES, tracks.get(), writer.database());
        last.keySet().retainAll(all.stream().map(table -> table.state().id()).collect(Collectors.toSet()));
        all.stream().filter(this::isDue).findFirst().ifPresent(this::read);
        troubles.report(what -> all.stream().anyMatch(table -> table.name().equals(what)));
    }

    private static List<Object> of(PolledRows table) {
        StoredWatch row = table.track().stored();
        return List.of(row.revision(), String.valueOf(row.digests().listed()));
    }

    private boolean isDue(PolledRows table) {
        Reading before = last.get(table.state().id());
        return !troubles.holdsBack(table.name())
                && (before == null
                        || !before.of().equals(of(table))
                        || ops.moment().since(before.at()).compareTo(EVERY) >= 0);
    }

    private void read(PolledRows table) {
        troubles.attempt(table.name(), () -> {
            List<Cells> rows = Lifetimes.read(
                            rpc,
                            new RpcSource(rpc).window().pace(),
                            table.track().watch().schema(),
                            table.track().members().contracts())
                    .stream()
                    .map(one -> table.row(one.row()))
                    .toList();
            Set<String> keys = rows.stream().map(Cells::key).collect(Collectors.toSet());
            List<String> gone = new ArrayList<>();
            table.state()
                    .relation()
                    .pages(writer.database(), 1000)
                    .forEach(page -> page.stream()
                            .map(Cells::key)
                            .filter(key -> !keys.contains(key))
                            .forEach(gone::add));
            table.write(writer, sql -> {
                table.put(sql, rows, gone);
                table.finish(sql, ops.now());
            });
            last.put(table.state().id(), new Reading(of(table), ops.moment()));
        });
        table.noteFailure(writer, troubles.lasting(table.name()));
    }
}
