package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.SetAside;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the watch that a definition had under another key: {@code id} has become {@code ids}, or a group has another name. The watch
 * keeps its id, so all that belongs to it stays with it.
 */
final class Renames {
    private final Locked sql;
    private final Catalog catalog;
    private final Instant now;
    private final Map<String, StoredWatch> stored;

    /** The definitions that no followed watch has. */
    private final List<Watch> begun;

    private Renames(Locked sql, Catalog catalog, Instant now) {
        this.sql = sql;
        this.catalog = catalog;
        this.now = now;
        this.stored = new HashMap<>(WatchTable.all(sql));
        this.begun = catalog.watches().stream()
                .filter(watch -> !(stored.containsKey(watch.key())
                        && stored.get(watch.key()).isFollowed()))
                // Factories first, since a group is known by its factory's id.
                .sorted(Comparator.comparing(watch -> catalog.factories(watch).size()))
                .toList();
    }

    /** Gives the ids of the watches that it has given another key. */
    static Set<Long> apply(Locked sql, Catalog catalog, Map<String, Digests> digests, Instant now) {
        freeReusedKeys(sql, catalog, digests);
        return new Renames(sql, catalog, now).apply();
    }

    /** A group's name may now be that of quite other addresses, while its own go on under another name. */
    private static void freeReusedKeys(Locked sql, Catalog catalog, Map<String, Digests> digests) {
        Map<String, StoredWatch> stored = WatchTable.all(sql);
        Map<StoredWatch, List<String>> replaced = new HashMap<>();
        List<Watch> strangers = new ArrayList<>();
        for (Watch watch : catalog.watches()) {
            StoredWatch row = stored.get(watch.key());
            if (row == null) {
                strangers.add(watch);
            } else if (row.discovering().factory() == null
                    && !watch.scope().listed().isEmpty()
                    && !Objects.equals(
                            requireNonNull(digests.get(watch.key())).listed(),
                            row.digests().listed())
                    && !plainlyKeepsSome(sql, row, watch)) {
                List<String> last = lastListed(row, MemberTable.listed(sql, row.id()));
                if (last.stream().noneMatch(watch.scope().listed()::contains)) {
                    strangers.add(watch);
                    replaced.put(row, last);
                }
            }
        }
        replaced.forEach((row, last) -> {
            if (strangers.stream()
                    .anyMatch(heir ->
                            Scope.isOfWallets(heir.key()) == Scope.isOfWallets(row.key()) && keepsMost(last, heir))) {
                sql.write(WatchTable.giveUpKey(row.id()));
            }
        });
    }

    /** A few of its addresses nearly always show this, which spares reading a long list at each change. */
    private static boolean plainlyKeepsSome(Sql sql, StoredWatch row, Watch watch) {
        return MemberTable.listed(
                        sql, row.id(), watch.scope().listed().stream().limit(20).toList())
                .containsValue(Optional.empty());
    }

    /** The watch's present addresses. For a watch that is set aside, the addresses that it had then. */
    private static List<String> lastListed(StoredWatch row, Map<String, Optional<Instant>> everListed) {
        return everListed.keySet().stream()
                .filter(address -> requireNonNull(everListed.get(address))
                        .map(left -> left.equals(row.leftAt()))
                        .orElse(true))
                .toList();
    }

    private static long kept(List<String> listed, Watch heir) {
        return listed.stream().filter(heir.scope().listed()::contains).count();
    }

    private static boolean keepsMost(List<String> listed, Watch heir) {
        return 2 * kept(listed, heir) > listed.size();
    }

    /** Whether the two declare the same tables, and at least one. */
    private boolean hasTablesOf(Watch heir, StoredWatch row) {
        List<TableState> states = TableStates.of(sql, row.id());
        return !heir.tables().isEmpty()
                && heir.tables().stream()
                        .allMatch(table -> states.stream().anyMatch(state -> state.isVersionOf(table)));
    }

    private Set<Long> apply() {
        Map<StoredWatch, Map<String, Optional<Instant>>> free = new HashMap<>();
        stored.values().stream()
                .filter(row -> !begun.isEmpty() && catalog.watch(row.key()).isEmpty())
                .filter(row -> SetAside.isRecent(requireNonNullElse(row.leftAt(), now), now))
                .forEach(row -> free.put(row, MemberTable.listed(sql, row.id())));
        Set<Long> renamed = new HashSet<>();
        for (Watch heir : begun) {
            StoredWatch namesake = namesake(heir);
            // Prefer the watch that was set aside last. On a tie, prefer the one that was read furthest, so that
            // nothing is announced twice.
            Comparator<StoredWatch> recency = Comparator.comparing(
                            (StoredWatch row) -> requireNonNullElse(row.leftAt(), Instant.MAX))
                    .thenComparing(StoredWatch::readThrough)
                    .thenComparing(row -> row.name().equalsIgnoreCase(heir.source()))
                    .thenComparing(row -> -row.id());
            free.keySet().stream()
                    .filter(row -> goesOnAs(row, requireNonNull(free.get(row)), heir))
                    .max(recency)
                    .filter(row -> namesake == null || recency.compare(row, namesake) > 0)
                    .ifPresent(row -> {
                        if (namesake != null) {
                            sql.write(WatchTable.giveUpKey(namesake.id()));
                        }
                        sql.write(WatchTable.set(row.id(), "watch_key = ?", heir.key()));
                        stored.put(heir.key(), row);
                        free.remove(row);
                        renamed.add(row.id());
                    });
        }
        return renamed;
    }

    /** A public list that only has the name of a private one, which is long gone or had other wallets, begins afresh. */
    private @Nullable StoredWatch namesake(Watch heir) {
        StoredWatch row = stored.get(heir.key());
        if (row != null && row.isHiddenFrom(heir)) {
            Set<String> had = MemberTable.listed(sql, row.id()).keySet();
            if (wouldPublish(row, had, heir)
                    && (Collections.disjoint(had, heir.scope().listed())
                            || !SetAside.isRecent(requireNonNull(row.leftAt()), now))) {
                sql.write(WatchTable.giveUpKey(row.id()));
                return null;
            }
        }
        return row;
    }

    /** Whether the heir would show to anyone the payments of wallets that only the private list had. */
    private static boolean wouldPublish(StoredWatch row, Set<String> everListed, Watch heir) {
        return row.isHiddenFrom(heir) && !heir.scope().listed().containsAll(everListed);
    }

    /**
     * A watch's events and sums cover all of its members. So a definition takes it over only if it has most of those members, or has the
     * same name, discovery rule or tables.
     */
    private boolean goesOnAs(StoredWatch row, Map<String, Optional<Instant>> everListed, Watch heir) {
        if (Scope.isOfWallets(row.key()) != Scope.isOfWallets(heir.key())
                || wouldPublish(row, everListed.keySet(), heir)) {
            return false;
        }
        if (heir.contractId() != null) {
            return everListed.keySet().equals(heir.scope().listed())
                    && row.discovering().factory() == null;
        }
        List<String> listed = lastListed(row, everListed);
        long kept = kept(listed, heir);
        boolean split = kept < listed.size()
                && begun.stream()
                        .anyMatch(other -> !other.equals(heir)
                                && listed.stream().anyMatch(other.scope().listed()::contains));
        boolean sameRule = StoredWatch.Discovering.of(
                        catalog,
                        heir,
                        factory -> Optional.ofNullable(stored.get(factory.key()))
                                .map(StoredWatch::id)
                                .orElse(-1L))
                .isLike(row.discovering());
        // Its list may be half written just as it is renamed.
        boolean cutShort = kept > 0 && kept == heir.scope().listed().size() && hasTablesOf(heir, row);
        boolean mostly = row.discovering().factory() == null && (keepsMost(listed, heir) || cutShort);
        return !split && (sameRule || mostly || (kept > 0 && row.name().equalsIgnoreCase(heir.source())));
    }
}
