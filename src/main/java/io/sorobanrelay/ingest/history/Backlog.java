package io.sorobanrelay.ingest.history;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.watch.MemberTable;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.Tracks;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Sql;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The missing ledgers that this process can read. It leaves out any watch whose definition here differs from the one in force. Only one
 * thread may use it.
 */
final class Backlog {
    /** Each need is tested against every event of a pass, and edits can make any number. */
    private static final int LATE_AT_ONCE = 50;

    private final Sql sql;
    private final Tracks tracks;
    private final Map<String, Digests> digests;

    /** By need. A long list takes too long to read for every stretch. */
    private final Map<String, Members> members = new HashMap<>();

    private Map<Long, Track> inForce = Map.of();
    private List<Need> needs = List.of();

    Backlog(Sql sql, Catalog catalog) {
        this.sql = sql;
        this.tracks = new Tracks(catalog);
        this.digests = catalog.digests();
    }

    boolean isOf(Catalog other) {
        return tracks.catalog().isSameAs(other);
    }

    /** Reads it afresh, and gives the ledgers of its history. */
    Ranges look() {
        List<Need> wanted = MissingTable.wanted(sql);
        inForce = wanted.isEmpty() ? Map.of() : tracks.read(sql);
        needs = wanted.stream()
                .filter(need -> isInForce(inForce.get(need.watchId()), need))
                .toList();
        members.keySet().retainAll(needs.stream().map(Need::id).collect(Collectors.toSet()));
        return Need.ledgers(history().toList());
    }

    /** The list gives a movement its direction, and a later one may have the very members that the need is of. */
    private boolean isInForce(@Nullable Track track, Need need) {
        Digests own = track == null ? null : digests.get(track.key());
        return own != null
                && requireNonNull(track).stored().digests().definition().equals(own.definition())
                && Objects.equals(track.stored().digests().listed(), own.listed())
                && (!need.isLate() || track.stored().digests().alerts().equals(own.alerts()));
    }

    private Stream<Need> history() {
        return needs.stream().filter(need -> !need.isLate());
    }

    /** The oldest first. */
    List<Need> late() {
        return needs.stream()
                .filter(Need::isLate)
                .sorted(Comparator.comparing(need -> need.ledgers().first()))
                .limit(LATE_AT_ONCE)
                .toList();
    }

    Set<Long> watchIds() {
        return history().map(Need::watchId).collect(Collectors.toSet());
    }

    /** The history of those ledgers, as it is now. */
    Wants within(Ranges ledgers) {
        look();
        return wants(history()
                .map(need -> need.with(need.ledgers().within(ledgers)))
                .filter(need -> !need.ledgers().isEmpty())
                .toList());
    }

    Wants wants(List<Need> some) {
        return new Wants(some.stream()
                .map(need -> {
                    Track track = requireNonNull(inForce.get(need.watchId()));
                    // A factory's members do not take this need with them when they leave, and they return in another
                    // cohort.
                    Need.Cohorts cohorts = need.purpose() == Need.Purpose.NAMES
                            ? track.stored().everyone()
                            : need.cohorts();
                    Members its = members.computeIfAbsent(
                            need.id(), any -> MemberTable.cohorts(sql, track.watch(), track.stored(), cohorts));
                    return new Wants.Want(need, track.reading(its));
                })
                .sorted(Comparator.comparing(want -> want.track().key()))
                .toList());
    }
}
