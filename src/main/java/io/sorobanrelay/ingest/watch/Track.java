package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.table.Table;
import java.util.List;
import java.util.Map;

/**
 * A definition together with its stored watch, as a batch is prepared for it.
 *
 * @param stored as it was then. The batch commits nothing for a watch that has since had another revision
 * @param members those that are being read
 * @param tables its declared tables, and those of its events
 * @param factories the ids of the watches above it, its own factory first. Empty if it is its own factory, by however many steps
 * @param discoverers by id, the watches whose contracts its events name
 */
public record Track(
        StoredWatch stored,
        Watch watch,
        Alerting alerting,
        Members members,
        List<Table> tables,
        List<Long> factories,
        Map<Long, Watch> discoverers) {

    public long id() {
        return stored.id();
    }

    public String key() {
        return stored.key();
    }

    /** A factory shares the request of a watch that needs whole ledgers, since that watch never passes it. */
    public boolean goesByLedgers() {
        return watch.schema().readsLedgers()
                || discoverers.values().stream()
                        .anyMatch(group -> group.schema().readsLedgers());
    }

    public Track reading(Members others) {
        return new Track(stored, watch, alerting, others, tables, factories, discoverers);
    }

    /** Names some watches in a log line. */
    public static String label(List<Track> tracks) {
        List<String> sources =
                tracks.stream().limit(4).map(track -> track.watch.source()).toList();
        return sources.size() <= 3
                ? String.join(", ", sources)
                : sources.get(0) + " and " + (tracks.size() - 1) + " more";
    }
}
