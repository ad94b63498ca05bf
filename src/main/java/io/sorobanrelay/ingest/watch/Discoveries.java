package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the contracts that a factory names to the members of a watch. */
public final class Discoveries {
    private Discoveries() {}

    /** Puts a watch's rule in force. What another rule had discovered is set aside, and returns with that rule. */
    static void follow(
            Locked sql,
            StoredWatch group,
            StoredWatch.Discovering wanted,
            String factoryVersion,
            List<Field> kept,
            Instant now) {
        StoredWatch.Discovering before = group.discovering();
        if (wanted.isLike(before) && !wanted.rule().equals(before.rule())) {
            sql.write(MemberTable.of(group.id(), wanted.rule()).query("delete from members", ""));
            sql.write(Query.of(
                    "update members set rule = ? where watch = ? and rule = ?",
                    wanted.rule(),
                    group.id(),
                    before.rule()));
        } else if (!wanted.isLike(before) && before.factory() != null) {
            new Absences(sql, group.id(), now).leave(() -> MemberTable.of(group.id(), before.rule()));
        }
        Long factory = wanted.factory();
        if (factory != null && (!wanted.isLike(before) || !group.isFollowed())) {
            new Absences(sql, group.id(), now).rejoinDiscovered(wanted.rule());
        }
        if (!wanted.equals(before)) {
            sql.write(WatchTable.set(
                    group.id(),
                    "factory = cast(? as integer), discovery = ?, discovery_shape = ?,"
                            + " discovered_count = (select count(*) from members where watch = id and rule = ? and rule <> '')",
                    factory,
                    wanted.rule(),
                    wanted.shape(),
                    wanted.rule()));
        }
        Reader own = null;
        for (Reader reader : Readers.serving(sql, group.id(), Reader.Kind.DISCOVERY)) {
            if (factory != null && reader.watchId() == factory) {
                own = reader;
            } else {
                Readers.setAside(sql, reader.id(), now.plus(SetAside.TERM));
            }
        }
        if (factory != null) {
            List<String> keeps = kept.stream().map(Field::origin).toList();
            String version = wanted.rule() + " " + factoryVersion + String.join("", keeps);
            search(
                    sql,
                    group.id(),
                    factory,
                    own,
                    version,
                    wanted.isLike(before) && (own == null || keeps.stream().allMatch(own.version()::contains)));
        }
    }

    /**
     * Has the factory's stored events searched, and those that retention has deleted unsearched read again.
     *
     * @param sameRule whether the search so far has found the same contracts, and kept all the fields that are wanted now
     */
    private static void search(
            Locked sql, long groupId, long factory, @Nullable Reader reader, String version, boolean sameRule) {
        boolean resumes = reader != null && reader.version().equals(version);
        if (reader == null || reader.isSetAside() || !sameRule) {
            long searched = reader != null && (resumes || sameRule) ? reader.seq() : 0;
            MissingTable.add(
                    sql,
                    Need.of(
                            factory,
                            Need.Purpose.NAMES,
                            WatchTable.get(sql, factory).everyone(),
                            PrunedEvents.span(sql, factory, Set.of(), searched)));
        }
        if (reader == null) {
            Readers.add(sql, factory, Reader.Kind.DISCOVERY, Long.toString(groupId), version);
        } else if (resumes) {
            Readers.resume(sql, reader.id(), version);
        } else {
            Readers.restart(sql, reader.id(), version);
        }
    }

    /**
     * Goes through what some events name, a bounded number of contracts at a time, for as long as the visitor says.
     *
     * @param visitor gets each contract with the first ledger that names it
     */
    public static void named(Watch group, Stream<DecodedEvent> events, Predicate<Map<String, Long>> visitor) {
        Map<String, Long> named = new LinkedHashMap<>();
        for (Iterator<DecodedEvent> each = events.iterator(); each.hasNext(); ) {
            DecodedEvent event = each.next();
            requireNonNull(group.scope().discovery())
                    .named(event)
                    .forEach(id -> named.merge(id, event.raw().ledger(), Math::min));
            if (!named.isEmpty() && (named.size() >= MemberTable.BATCH || !each.hasNext())) {
                if (!visitor.test(named)) {
                    return;
                }
                named.clear();
            }
        }
    }

    /** By their keys, the fields that a group keeps for each contract that this event names. */
    public static Map<String, ScVal> kept(Watch group, DecodedEvent event) {
        Map<String, ScVal> facts = new HashMap<>();
        Map<String, ScVal> fields = EventValues.of(event).fields();
        for (Field field : group.schema().kept()) {
            requireNonNull(group.scope().discovery())
                    .named(event)
                    .forEach(id -> facts.put(Facts.keptKey(field, id), fields.getOrDefault(field.name(), ScVoid.VOID)));
        }
        return facts;
    }

    /** Those of the contracts that the group lacks, or has only from a later ledger. */
    public static Map<String, Long> unknown(Sql sql, StoredWatch group, Map<String, Long> named) {
        Map<String, Long> unknown = new LinkedHashMap<>(named);
        MemberTable.fromLedgers(
                        MemberTable.find(sql, group.id(), group.discovering().rule(), List.copyOf(named.keySet())))
                .forEach((id, from) -> unknown.computeIfPresent(id, (same, ledger) -> ledger < from ? ledger : null));
        return unknown;
    }

    /**
     * Adds the contracts that are new, and goes further back for those that are named earlier than they were. Says whether there were any.
     *
     * @param newsFrom the ledger from which their events are news
     */
    public static boolean add(Locked sql, StoredWatch group, Map<String, Long> named, long newsFrom) {
        String rule = group.discovering().rule();
        Map<String, Long> fresh = new TreeMap<>(named);
        List<Row> earlier = MemberTable.find(sql, group.id(), rule, List.copyOf(named.keySet())).stream()
                .filter(member -> requireNonNull(fresh.remove(member.text("address"))) < member.number("from_ledger"))
                .toList();
        if (fresh.isEmpty() && earlier.isEmpty()) {
            return false;
        }
        long read = group.readThrough().ledger();
        long cohort = WatchTable.nextCohort(sql, group.id());
        if (!earlier.isEmpty()) {
            ToLongFunction<Row> from = member -> requireNonNull(named.get(member.text("address")));
            var cohorts = earlier.stream()
                    .mapToLong(member -> member.number("cohort"))
                    .summaryStatistics();
            Ranges ledgers = Ranges.union(earlier.stream()
                    .map(member -> Ranges.of(from.applyAsLong(member), member.number("from_ledger") - 1)));
            MissingTable.add(
                    sql,
                    Need.history(
                            group.id(), new Need.Cohorts(cohorts.getMin(), cohorts.getMax()), ledgers.within(0, read)));
            sql.write(Query.each(
                    "update members set from_ledger = ? where watch = ? and rule = ? and address = ?",
                    earlier,
                    member -> Arrays.asList(from.applyAsLong(member), group.id(), rule, member.text("address"))));
        }
        if (!fresh.isEmpty()) {
            long from = Collections.min(fresh.values());
            long late = Math.max(from, newsFrom);
            Need.Cohorts joining = Need.Cohorts.only(cohort);
            MissingTable.add(sql, Need.history(group.id(), joining, Ranges.of(from, Math.min(late - 1, read))));
            MissingTable.add(sql, Need.of(group.id(), Need.Purpose.LATE, joining, Ranges.of(late, read)));
            StartLedgers.storeAhead(sql, group, joining);
            sql.write(MemberTable.insert(sql.dialect(), group.id(), rule, cohort, fresh));
            sql.write(WatchTable.set(group.id(), "discovered_count = discovered_count + ?", fresh.size()));
        }
        return true;
    }
}
