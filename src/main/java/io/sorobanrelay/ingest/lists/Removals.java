package io.sorobanrelay.ingest.lists;

import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.watch.Promises;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Lets go of the addresses that were removed from a managed list, once every watch that uses it has been read up to the removal. So a
 * deposit is announced even if its address was added and removed again while the relay was behind.
 */
public record Removals(Writer writer, Supplier<Map<Long, Track>> tracks, Clock clock) {
    private static final int AT_ONCE = 5000;

    public void release() {
        Collection<Track> inForce = tracks.get().values();
        Set<String> lists = inForce.stream()
                .flatMap(track -> track.watch().lists().declared().stream())
                .collect(Collectors.toSet());
        for (String list : lists) {
            List<Track> following = inForce.stream()
                    .filter(track -> track.watch().lists().uses(list))
                    .toList();
            if (!due(writer.database(), list, following).isEmpty()) {
                writer.run(sql -> {
                    List<String> gone = due(sql, list, following);
                    ListTable.set(
                            sql,
                            list,
                            gone.stream().collect(Collectors.toMap(address -> address, any -> ManagedLists.State.GONE)),
                            clock.instant());
                    following.forEach(track -> sql.write(Promises.withdraw(track.id(), gone)));
                });
            }
        }
    }

    private List<String> due(Sql sql, String list, List<Track> following) {
        if (!ListTable.hasLeaving(sql, list)) {
            return List.of();
        }
        long version = Long.MAX_VALUE;
        Instant closedAt = Instant.ofEpochMilli(Long.MAX_VALUE);
        Instant polledAt = closedAt;
        for (Track track : following) {
            WatchState state = WatchTable.get(sql, track.id()).state();
            Instant polled = state.polledAt();
            Instant closed = state.chainTime();
            if (polled == null
                    || closed == null
                    || !Objects.equals(state.scanLag(), 0L)
                    || MissingTable.hasLateNews(sql, track.id())) {
                return List.of();
            }
            version = Math.min(version, track.watch().lists().version());
            // A poll alone proves nothing. An RPC that lags answers without the ledgers from before the removal.
            closedAt = Collections.min(List.of(closedAt, closed));
            polledAt = Collections.min(List.of(polledAt, polled));
        }
        return ListTable.leaving(sql, list, version, closedAt, polledAt, clock.instant(), AT_ONCE);
    }
}
