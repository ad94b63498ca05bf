package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Followers;
import io.sorobanrelay.alert.firing.AlertTable;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.source.DueBalances;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Brings the stored watches and their members up to a catalog. An address that an edit moves from one definition to another goes on
 * from where it was, whereas a cold start would repeat its last messages, or miss what happened while the service was stopped.
 */
public final class Succession {
    private final Locked sql;
    private final Catalog catalog;
    private final Instant now;
    private final Set<Long> renamed;

    /** By watch id, the addresses that the definition lists and that are not yet members. */
    private final Map<Long, Joining> joining = new HashMap<>();

    private record Joining(List<String> returning, Set<String> strangers) {}

    /** The other watches that have had some addresses. */
    private final class Origins {
        final Map<String, Absences.Departure> departures = new HashMap<>();
        final Map<Long, StoredWatch> leftBehind = new HashMap<>();
        final Set<Long> having = new HashSet<>();

        Origins(Watch watch, Collection<String> addresses) {
            Map<Long, StoredWatch> alike = WatchTable.all(sql).values().stream()
                    .filter(row -> !row.key().equals(watch.key())
                            && Scope.isOfWallets(row.key()) == Scope.isOfWallets(watch.key()))
                    .collect(Collectors.toMap(StoredWatch::id, row -> row));
            MemberTable.eachAnywhere(sql, alike.isEmpty() ? List.of() : addresses, member -> {
                StoredWatch other = alike.get(member.number("watch"));
                Instant left = member.instantOrNull("left_at");
                if (other != null) {
                    having.add(other.id());
                }
                if (other != null && left != null && SetAside.isRecent(left, now)) {
                    leftBehind.put(other.id(), other);
                    departures.merge(
                            member.text("address"),
                            Absences.Departure.of(member, other),
                            BinaryOperator.maxBy(Comparator.comparing(Absences.Departure::at)));
                }
            });
        }
    }

    /** Gives renamed definitions their watches, and sets aside the watches that no definition has. */
    public Succession(Locked sql, Catalog catalog, Map<String, Digests> digests, Instant now) {
        this.sql = sql;
        this.catalog = catalog;
        this.now = now;
        this.renamed = Renames.apply(sql, catalog, digests, now);
        Collection<StoredWatch> stored = WatchTable.all(sql).values();
        stored.stream()
                .filter(row -> row.isFollowed() && catalog.watch(row.key()).isEmpty())
                .forEach(row -> setAside(sql, row.id(), now));
        Map<StoredWatch, String> names = new HashMap<>();
        stored.forEach(row -> catalog.watch(row.key())
                .filter(watch -> !row.name().isEmpty() && !row.name().equalsIgnoreCase(watch.source()))
                .ifPresent(watch -> names.put(row, watch.source())));
        // By way of a name that no definition can have, since two may swap theirs.
        names.keySet().forEach(row -> Followers.rename(sql, row.name(), "#" + row.id()));
        names.forEach((row, name) -> Followers.rename(sql, "#" + row.id(), name));
    }

    static void setAside(Locked sql, long id, Instant now) {
        Instant until = now.plus(SetAside.TERM);
        new Absences(sql, id, now).leave(() -> new Where().and("watch = ?", id));
        // Another watch's adoption goes on, since the events stay.
        Readers.setAside(sql, new Where().and("watch = ? and kind <> 'ADOPTION'", id), until);
        Readers.setAside(
                sql, new Where().and("kind in ('DISCOVERY', 'ADOPTION') and name = ?", Long.toString(id)), until);
        AlertTable.settle(sql, id, "", List.of(), now);
        sql.write(WatchTable.set(id, "left_at = ?, revision = revision + 1", now));
    }

    /**
     * Has the addresses leave that a definition no longer lists. This comes before any join, so that each finds where it was.
     *
     * @param earlier what the definition listed before. If the watch still has just that, only the addresses that differ are read
     */
    public void shorten(Watch watch, StoredWatch row, Optional<Set<String>> earlier) {
        Set<String> listed = watch.scope().listed();
        Set<String> present = earlier.filter(list -> row.isFollowed()
                        && Digests.ofList(list).equals(row.digests().listed()))
                .orElse(null);
        List<String> added = listed.stream()
                .filter(address -> present == null || !present.contains(address))
                .toList();
        Map<String, Optional<Instant>> known = present == null
                ? MemberTable.listed(sql, row.id())
                : MemberTable.listed(
                        sql,
                        row.id(),
                        Stream.concat(added.stream(), present.stream().filter(address -> !listed.contains(address)))
                                .toList());
        new Absences(sql, row.id(), now)
                .leave(known.keySet().stream()
                        .filter(address -> requireNonNull(known.get(address)).isEmpty() && !listed.contains(address))
                        .toList());
        joining.put(
                row.id(),
                new Joining(
                        added.stream()
                                .filter(address -> known.getOrDefault(address, Optional.empty())
                                        .isPresent())
                                .toList(),
                        added.stream()
                                .filter(address -> !known.containsKey(address))
                                .collect(Collectors.toSet())));
    }

    /**
     * Gives a definition that has no watch one. It goes on from the furthest of the watches that its addresses have just left.
     *
     * @param cold where it begins if there is none
     */
    public long begin(Watch watch, Supplier<WatchState> cold) {
        Origins origins = new Origins(watch, watch.scope().listed());
        Optional<StoredWatch> furthest =
                origins.leftBehind.values().stream().max(Comparator.comparing(StoredWatch::readThrough));
        long id = WatchTable.put(
                sql, furthest.map(row -> row.state().handedTo(watch.key())).orElseGet(cold));
        furthest.ifPresent(row -> {
            sql.write(WatchTable.set(
                    id, "default_start = ?, first_ledger = cast(? as bigint)", row.defaultStart(), row.firstLedger()));
            if (!row.isFollowed()) {
                AlertTable.handOn(sql, row.id(), id);
            }
        });
        if (furthest.isEmpty()) {
            new Absences(sql, id, now).begin(watch.scope().listed());
        } else {
            join(watch, id, watch.scope().listed(), origins, true);
        }
        if (!Scope.isOfWallets(watch.key())) {
            origins.having.forEach(other -> adopt(other, id));
        } else {
            // A public list must not show which of its payments a private list had stored.
            WatchTable.all(sql).values().stream()
                    .filter(other -> other.id() != id && !(watch.isPublic() && Scope.isOfWallets(other.key())))
                    .forEach(other -> adopt(other.id(), id));
        }
        return id;
    }

    /** Has the addresses join that {@link #shorten} found to be new, or back. */
    public void lengthen(Watch watch, StoredWatch row) {
        Joining its = joining.remove(row.id());
        if (its != null && row.digests().listed() == null) {
            // The watch was given a cursor before its definition was ever in force.
            new Absences(sql, row.id(), now).begin(its.strangers());
        } else if (its != null) {
            new Absences(sql, row.id(), now).rejoin(its.returning());
            // What a program adds begins at its promised ledger. Taking over its past would cost a reading of another
            // log.
            Set<String> moved = new HashSet<>(its.strangers());
            moved.removeAll(Promises.among(sql, row.id(), moved).keySet());
            join(watch, row.id(), its.strangers(), new Origins(watch, moved), renamed.contains(row.id()));
        }
    }

    /** @param succeeds whether the watch takes the others' place, and does not only gain some of their addresses */
    private void join(Watch watch, long id, Set<String> addresses, Origins origins, boolean succeeds) {
        Absences absences = new Absences(sql, id, now);
        // Suppose that a public list has a wallet which the private list never had. Copying that wallet's payments
        // from the private watch would reveal the private wallets.
        List<StoredWatch> hidden = origins.leftBehind.values().stream()
                .filter(other -> other.isHiddenFrom(watch)
                        && !MemberTable.listed(sql, other.id())
                                .keySet()
                                .containsAll(watch.scope().listed()))
                .toList();
        boolean inherits = succeeds && hidden.isEmpty();
        addresses.stream()
                .collect(Collectors.groupingBy(address -> Optional.ofNullable(origins.departures.get(address))))
                .forEach((departure, some) -> absences.join(
                        some, departure.orElse(null), inherits && departure.isPresent() ? null : watch.startLedger()));
        for (StoredWatch other : origins.leftBehind.values()) {
            if (!hidden.contains(other)) {
                adopt(other.id(), id);
            }
            if (inherits) {
                Gap.copy(sql, other.id(), id);
                sql.write(PrunedEvents.handOn(other.id(), id));
                sql.write(WatchTable.set(
                        id,
                        "first_ledger = (select max(first_ledger) from watches w where w.id in (?, ?))",
                        id,
                        other.id()));
            }
            if (succeeds && !other.isFollowed()) {
                sql.write(OutboxTable.handOn(other.id(), id));
            }
        }
    }

    private void adopt(long from, long heir) {
        if (WatchTable.get(sql, from).lastSeq() > 0) {
            Readers.serving(sql, heir, Reader.Kind.ADOPTION).stream()
                    .filter(reader -> reader.watchId() == from)
                    .forEach(reader -> sql.write(Readers.delete(reader.id())));
            Readers.add(sql, from, Reader.Kind.ADOPTION, Long.toString(heir), "");
        }
    }

    /**
     * Follows a watch under its definition's name and rule of discovery, once every definition has its watch.
     *
     * @param announceFrom where its news begins if it has been away for too long
     */
    public void follow(Watch watch, StoredWatch row, Map<String, Long> ids, long announceFrom) {
        Instant left = row.leftAt();
        if (left != null) {
            long from = SetAside.isRecent(left, now) ? 0 : announceFrom;
            sql.write(WatchTable.set(
                    row.id(),
                    "left_at = null, announce_from = ?",
                    Math.max(from, row.state().announceFrom())));
            Readers.serving(sql, row.id(), Reader.Kind.ADOPTION)
                    .forEach(reader -> Readers.resume(sql, reader.id(), ""));
        }
        if (!row.name().equals(watch.source()) || row.isPublic() != watch.isPublic()) {
            sql.write(WatchTable.set(row.id(), "name = ?, is_public = ?", watch.source(), watch.isPublic()));
        }
        Discoveries.follow(
                sql,
                row,
                StoredWatch.Discovering.of(catalog, watch, factory -> requireNonNull(ids.get(factory.key()))),
                catalog.factory(watch)
                        .map(factory -> factory.schema().version())
                        .orElse(""),
                watch.schema().kept(),
                now);
    }

    /** What {@code cursor reset} does: the watch and its events are set aside for good. Gives how many events that is. */
    public static long retire(Locked sql, StoredWatch row, Instant now) {
        long id = row.id();
        sql.write(ControlTable.markReset());
        TableStates.of(sql, id).forEach(state -> TableStates.drop(sql, state));
        Readers.serving(sql, id, Reader.Kind.DISCOVERY).forEach(reader -> sql.write(Readers.delete(reader.id())));
        Readers.serving(sql, id, Reader.Kind.ADOPTION).forEach(reader -> sql.write(Readers.delete(reader.id())));
        Readers.of(sql, id, Reader.Kind.ADOPTION).forEach(reader -> sql.write(Readers.delete(reader.id())));
        Readers.setAside(sql, new Where().and("watch = ?", id), now);
        AlertTable.settle(sql, id, "", List.of(), now);
        sql.write(MissingTable.forget(id));
        WaitTable.forgetWatch(sql, id);
        sql.write(KnownValues.forgetWatch(id));
        sql.write(DueBalances.forget(id));
        sql.write(Promises.forget(id));
        sql.write(Query.of("delete from members where watch = ?", id));
        sql.write(WatchTable.retire(id, now));
        return EventLog.retire(sql, id);
    }
}
