package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Where;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records members leaving a watch and joining it. A member that leaves notes how far it had been read. If it returns behind the watch's
 * cursor, the ledgers in between are missing for it. They are late news if it was away for less than {@link SetAside#TERM}, and otherwise
 * history.
 */
final class Absences {
    /** A new member is announced from a minute before its file was written, which is up to five seconds before that is seen. */
    private static final Duration LOOK_BACK = Duration.ofSeconds(65);

    /** Enough for that on a network that closes two ledgers a second. */
    private static final int LOOK_BACK_LEDGERS = 130;

    private final Locked sql;
    private final StoredWatch watch;
    private final Instant now;

    /**
     * What is known of a member that has left a watch.
     *
     * @param after the last place through which its news had been read
     * @param newsFrom the ledger from which that watch announced
     * @param lacked the history that it was still to be read through
     */
    record Departure(long watchId, Instant at, @Nullable EventId after, long newsFrom, Ranges lacked) {
        static Departure of(Row member, StoredWatch from) {
            return new Departure(
                    from.id(),
                    member.instant("left_at"),
                    EventId.parse(member.textOrNull("left_after")),
                    from.state().announceFrom(),
                    Ranges.parse(member.text("lacked")));
        }

        /** For a member that another watch has announced since, and whose events from that time are only history here. */
        Departure then(Departure later, long throughLedger) {
            if (after == null || later.after == null || !later.after.isAfter(after)) {
                return this;
            }
            Ranges meanwhile =
                    Ranges.of(new Position.After(after).firstUnread(), Math.min(later.after.ledger(), throughLedger));
            return new Departure(later.watchId, later.at, later.after, later.newsFrom, lacked.plus(meanwhile));
        }
    }

    Absences(Locked sql, long watchId, Instant now) {
        this.sql = sql;
        this.watch = WatchTable.get(sql, watchId);
        this.now = now;
    }

    void leave(Collection<String> listed) {
        Lists.batches(List.copyOf(listed), MemberTable.BATCH)
                .forEach(some -> leave(
                        () -> MemberTable.of(watch.id(), MemberTable.LISTED).among(sql.dialect(), "address", some)));
    }

    /** Members whose cohorts have the same needs leave together. */
    void leave(Supplier<Where> members) {
        List<Need> needs = MissingTable.of(sql, watch.id()).stream()
                .filter(need -> need.purpose() != Need.Purpose.NAMES)
                .toList();
        NavigableSet<Long> bounds = new TreeSet<>(Set.of(0L));
        needs.forEach(need ->
                bounds.addAll(List.of(need.cohorts().first(), need.cohorts().last() + 1)));
        for (long cohort : bounds) {
            Map<Boolean, List<Need>> byLateness = needs.stream()
                    .filter(need -> need.cohorts().has(cohort))
                    .collect(Collectors.partitioningBy(Need::isLate));
            EventId after = requireNonNull(byLateness.get(true)).stream()
                    .map(need -> new Position.FromLedger(need.ledgers().first())
                            .advanceTo(new Position.After(requireNonNullElse(need.heard(), EventId.endOf(0)))))
                    .map(position -> requireNonNull(position.readThrough()))
                    .reduce(watch.readThrough(), BinaryOperator.minBy(Comparator.naturalOrder()));
            sql.write(members.get()
                    .and(
                            "left_at is null and cohort + 0 between ? and ?",
                            cohort,
                            requireNonNullElse(bounds.higher(cohort), Long.MAX_VALUE) - 1)
                    .query("", "")
                    .within(
                            "update members set left_at = ?, left_after = ?, lacked = ?",
                            "",
                            now,
                            after.toString(),
                            Need.ledgers(requireNonNull(byLateness.get(false))).text()));
        }
        sql.write(MissingTable.forgetAbandoned(watch.id()));
    }

    void rejoin(Collection<String> listed) {
        List<Row> rows = MemberTable.find(sql, watch.id(), MemberTable.LISTED, List.copyOf(listed));
        Map<String, Departure> elsewhere = elsewhere(rows);
        Map<Departure, List<String>> cohorts = new HashMap<>();
        for (Row row : rows) {
            Departure own = Departure.of(row, watch);
            Departure later = elsewhere.get(row.text("address"));
            cohorts.computeIfAbsent(
                            later == null
                                    ? own
                                    : own.then(later, watch.readThrough().ledger()),
                            any -> new ArrayList<>())
                    .add(row.text("address"));
        }
        if (!sql.exists(new Where()
                .and("watch = ? and left_at is null", watch.id())
                .query("select 1 from members", "limit 1"))) {
            skipWhatWasHeard(cohorts.keySet());
        }
        cohorts.forEach((departure, addresses) -> {
            Promises.take(sql, watch.id(), addresses).forEach((promised, alike) -> {
                long cohort = admit(departure, null, promised);
                Lists.batches(alike, MemberTable.BATCH)
                        .forEach(some -> present(
                                MemberTable.of(watch.id(), MemberTable.LISTED).among(sql.dialect(), "address", some),
                                cohort));
            });
            noteMove(addresses, departure);
        });
    }

    /** By address, how far those that went on in another watch were read there. */
    private Map<String, Departure> elsewhere(List<Row> own) {
        Map<String, Departure> found = new HashMap<>();
        own.stream()
                .filter(row -> row.numberOrNull("moved_to") != null)
                .collect(Collectors.groupingBy(
                        row -> row.number("moved_to"),
                        Collectors.mapping(row -> row.text("address"), Collectors.toList())))
                .forEach((id, addresses) -> {
                    StoredWatch other = WatchTable.get(sql, id);
                    Departure stillThere = new Departure(
                            id, now, other.readThrough(), other.state().announceFrom(), Ranges.NONE);
                    MemberTable.find(sql, id, MemberTable.LISTED, addresses)
                            .forEach(row -> found.put(
                                    row.text("address"),
                                    row.instantOrNull("left_at") == null ? stillThere : Departure.of(row, other)));
                });
        return found;
    }

    /** A watch that returns with only these members reads on from its old position, and others may have announced part of that. */
    private void skipWhatWasHeard(Collection<Departure> all) {
        all.stream()
                .mapToLong(one -> one.watchId() == watch.id() || one.after() == null
                        ? 0
                        : new Position.After(one.after()).firstUnread())
                .min()
                .ifPresent(from -> sql.write(WatchTable.set(
                        watch.id(),
                        "announce_from = case when announce_from < ? then ? else announce_from end",
                        from,
                        from)));
    }

    /** Notes that the addresses have moved here. If they move back, their old watches then do not repeat what this watch announced. */
    private void noteMove(Collection<String> addresses, @Nullable Departure from) {
        if (from != null && from.watchId() != watch.id()) {
            // A page that is already being read would announce these addresses' events again.
            sql.write(WatchTable.revise(from.watchId()));
            Lists.batches(List.copyOf(addresses), MemberTable.BATCH)
                    .forEach(some -> sql.write(new Where()
                            .and(
                                    "left_at is not null and (watch + 0 = ? or moved_to = ?)",
                                    from.watchId(),
                                    from.watchId())
                            .among(sql.dialect(), "address", some)
                            .query("update members set moved_to = " + watch.id(), "")));
        }
    }

    /** The contracts that a rule had discovered before, of which there can be any number. */
    void rejoinDiscovered(String rule) {
        Supplier<Where> absent = () -> MemberTable.of(watch.id(), rule).and("left_at is not null");
        for (Row row : sql.read(absent.get().query("select distinct left_at, left_after, lacked from members", ""))) {
            present(
                    absent.get()
                            .and("left_at = ? and lacked = ?", row.number("left_at"), row.text("lacked"))
                            .and("coalesce(left_after, '') = ?", requireNonNullElse(row.textOrNull("left_after"), "")),
                    admit(Departure.of(row, watch), null, Optional.empty()));
        }
    }

    private void present(Where members, long cohort) {
        // An adoption that went on meanwhile has passed over their events.
        Readers.serving(sql, watch.id(), Reader.Kind.ADOPTION).forEach(reader -> Readers.restart(sql, reader.id(), ""));
        sql.write(members.query(
                "update members set left_at = null, left_after = null, lacked = '', moved_to = null, cohort = "
                        + cohort,
                ""));
    }

    /**
     * Members that are new to the watch.
     *
     * @param departure from another watch, if they come from one
     * @param historyFrom the ledger from which they are to have history, if they are
     */
    void join(Collection<String> listed, @Nullable Departure departure, @Nullable Long historyFrom) {
        if (!listed.isEmpty()) {
            Promises.take(sql, watch.id(), listed)
                    .forEach((promised, alike) -> insert(alike, admit(departure, historyFrom, promised)));
            noteMove(listed, departure);
        }
    }

    /** The first members of a watch, which lack nothing that the watch itself does not. */
    void begin(Collection<String> listed) {
        insert(listed, 0);
    }

    private void insert(Collection<String> listed, long cohort) {
        for (List<String> some : Lists.batches(listed.stream().sorted().toList(), MemberTable.BATCH)) {
            Map<String, Long> from = new LinkedHashMap<>();
            some.forEach(address -> from.put(address, 0L));
            sql.write(MemberTable.insert(sql.dialect(), watch.id(), MemberTable.LISTED, cohort, from));
        }
    }

    /**
     * Gives some joining members a cohort, and lists what they lack.
     *
     * @param promised the ledger from which they were promised news, when they were added to a managed list
     */
    private long admit(@Nullable Departure departure, @Nullable Long historyFrom, Optional<Long> promised) {
        Need.Cohorts cohort = Need.Cohorts.only(WatchTable.nextCohort(sql, watch.id()));
        EventId read = watch.readThrough();
        EventId heard = departure == null ? null : departure.after();
        long unread = heard == null ? Long.MAX_VALUE : new Position.After(heard).firstUnread();
        boolean resumes =
                heard != null && SetAside.isRecent(requireNonNull(departure).at(), now);
        long recent = Math.max(watch.state().announceFrom(), read.ledger() - LOOK_BACK_LEDGERS);
        // A promise from before they were last read has been kept already.
        Optional<Long> owed = promised.filter(ledger -> heard == null || ledger >= unread);
        long late = owed.orElseGet(() -> resumes
                ? Math.max(unread, requireNonNull(departure).newsFrom())
                : heard == null ? recent : Math.max(recent, unread));

        long history = Math.min(unread, requireNonNullElse(historyFrom, Long.MAX_VALUE));
        Ranges lacked = departure == null ? Ranges.NONE : departure.lacked();
        MissingTable.add(
                sql,
                Need.history(watch.id(), cohort, lacked.plus(Ranges.of(history, Math.min(late - 1, read.ledger())))));
        if (heard == null || read.isAfter(heard)) {
            Need.Purpose purpose = history == Long.MAX_VALUE ? Need.Purpose.RECENT : Need.Purpose.LATE;
            MissingTable.add(
                    sql,
                    Need.of(watch.id(), purpose, cohort, Ranges.of(late, read.ledger()))
                            .after(
                                    heard,
                                    resumes || owed.isPresent()
                                            ? Instant.EPOCH
                                            : watch.state().present(now).minus(LOOK_BACK)));
        }
        return cohort.first();
    }
}
