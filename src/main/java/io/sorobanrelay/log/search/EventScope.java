package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whose rows of the log a request is about. Several watches can have a row of one event, and a request gets one of those.
 *
 * @param asked the keys of the watches that it names
 * @param contracts those that it names and that have no watch of their own, whose events any watch may have
 * @param visible the keys of the watches that the caller may see; null for all. A stranger sees only the public definitions in force,
 *     since one that was removed may have been private
 * @param hidesDefinitions whether there are definitions in force that the caller may not see
 */
public record EventScope(
        Set<String> asked, Set<String> contracts, @Nullable Set<String> visible, boolean hidesDefinitions) {

    public static EventScope of(Viewer viewer, Set<String> asked, Set<String> contracts) {
        boolean isStranger = viewer.role() == Viewer.Role.STRANGER;
        return new EventScope(
                asked,
                contracts,
                isStranger ? Set.copyOf(viewer.catalog().byKey().keySet()) : null,
                viewer.hidesDefinitions());
    }

    public static EventScope of(Viewer viewer) {
        return of(viewer, Set.of(), Set.of());
    }

    /** The keys that it depends on. */
    public Set<String> keys() {
        return asked.isEmpty() || !contracts.isEmpty() ? requireNonNullElse(visible, asked) : asked;
    }

    /** With the watches that the database has now. */
    public Bound bind(Sql sql) {
        return bind(WatchTable.ids(sql));
    }

    Bound bind(Map<String, Long> ids) {
        return new Bound(this, ids);
    }

    /** Whether some of a watch's events may be among its own. */
    public boolean mayHave(String key) {
        return (asked.isEmpty() || !contracts.isEmpty() || asked.contains(key))
                && (visible == null || visible.contains(key));
    }

    /** A scope, with the ids of its watches. */
    public static final class Bound {
        /**
         * These two enclose a condition that most rows meet, which then uses no index. PostgreSQL expects half of the rows to pass it.
         * Of a bare comparison with an expression it expects one row in 200, and so reads and sorts all rows to fill one page.
         */
        private static final String MOSTLY = "coalesce(";

        private static final String TRUE = ", false)";

        private final EventScope scope;
        private final Map<Long, String> keys = new HashMap<>();
        private final List<Long> asked = new ArrayList<>();
        private final boolean hasEveryWatch;

        private Bound(EventScope scope, Map<String, Long> ids) {
            this.scope = scope;
            ids.forEach((key, id) -> {
                if (scope.mayHave(key)) {
                    keys.put(id, key);
                }
                if (scope.asked.contains(key)) {
                    asked.add(id);
                }
            });
            this.hasEveryWatch = keys.size() == ids.size();
        }

        /** The watches that can hold events of this scope. */
        public Set<Long> watchIds() {
            return keys.keySet();
        }

        public boolean hasEveryWatch() {
            return hasEveryWatch;
        }

        /** The scope's keys that have no stored watch yet, as just after an edit. */
        public Set<String> unplaced() {
            Set<String> unplaced = new HashSet<>(scope.keys());
            keys.values().forEach(unplaced::remove);
            return unplaced;
        }

        public String key(StoredEvent event) {
            return requireNonNull(keys.get(event.watchId()));
        }

        /** What the search index is asked: an event must have one of these. Empty if any will do. */
        List<Long> terms() {
            Collection<Long> watches = !scope.contracts.isEmpty() ? asked : hasEveryWatch ? List.of() : watchIds();
            return Stream.concat(
                            watches.stream().map(Term::ofWatch),
                            scope.contracts.stream().map(Term.CONTRACT::of))
                    .toList();
        }

        /** Keeps its rows, with no help from an index. */
        public Where narrow(Where where) {
            return narrow(where, "events");
        }

        /** Even with every watch it names them, since another may begin at any moment. */
        private Where narrow(Where where, String table) {
            where.and(isAny(table, watchIds()));
            return scope.contracts.isEmpty()
                    ? where
                    : where.and(AddressTable.isAny(table + ".contract", scope.contracts)
                            .within("(" + isAny(table, asked) + " or ", ")"));
        }

        private static String isAny(String table, Collection<Long> ids) {
            String list = ids.stream().sorted().map(String::valueOf).collect(Collectors.joining(", "));
            return ids.isEmpty() ? "1 = 0" : MOSTLY + table + ".watch in (" + list + ")" + TRUE;
        }

        /** Keeps one row of each event: that of a contract's own definition before that of a group, and of wallets last. */
        public Where listedOnce(Where where) {
            return once(
                    where,
                    new Where(),
                    "(select case when left_at is null then '0' else '1' end || watch_key from watches where id = o.watch)");
        }

        /**
         * Keeps the row of each event that was stored first, so that a feed has no repeat however late the others come. A feed that
         * names its definitions gets each one's row, as long as that has an id of its own.
         */
        public Where firstStored(Where where) {
            Where others = scope.asked.isEmpty() || !scope.contracts.isEmpty()
                    ? new Where()
                    : new Where().and("o.seq = events.seq");
            return once(where, others, "o.seq, (select watch_key from watches where id = o.watch)");
        }

        private Where once(Where where, Where others, String precedence) {
            if (keys.size() < 2) {
                return narrow(where);
            }
            narrow(others, "o")
                    .and(
                            "not o.retired and o.ledger = events.ledger and o.place = events.place and o.contract = events.contract");
            return narrow(where)
                    .and(others.query(
                            MOSTLY + "events.watch = (select o.watch from events o",
                            "order by " + precedence + " limit 1)" + TRUE));
        }
    }
}
