package io.sorobanrelay.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.common.Ranges;
import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.watch.Viewer;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchProgress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stored events that a stranger may see: those of the public definitions that are in force. Events of a definition that was
 * removed are hidden, since it may have been private.
 *
 * <p>Definitions share rows. A private list of wallets stores only some of a token's events, and that choice would tell whom it
 * watches. So such an event is shown under a public definition only once that definition has read the ledger itself.
 *
 * <p>The subqueries give values, since PostgreSQL may answer an {@code exists} by first reading its whole table.
 *
 * @param contracts the ids of the public definitions that follow one contract
 * @param groups the ids of the other public definitions
 * @param hidesDefinitions whether there are private definitions in force
 */
public record PublicEvents(Set<String> contracts, Set<String> groups, boolean hidesDefinitions) {
    private static final String SAME_EVENT =
            "#.ledger = events.ledger and #.event_id = events.event_id and #.contract_id = events.contract_id";

    private static final Pattern LIST = Pattern.compile("<(contracts|groups)>");

    /** Null for a viewer who may see every stored event. */
    public static @Nullable PublicEvents of(Viewer viewer) {
        if (viewer.role() != Viewer.Role.STRANGER) {
            return null;
        }
        Map<Boolean, Set<String>> ids = viewer.catalog().watches().stream()
                .collect(Collectors.partitioningBy(Watch::isGroup, Collectors.mapping(Watch::id, Collectors.toSet())));
        return new PublicEvents(
                requireNonNull(ids.get(false)), requireNonNull(ids.get(true)), viewer.hidesDefinitions());
    }

    /** Keeps the rows of {@code events} that any public definition has. */
    public Where narrow(Where where) {
        return bind(
                where,
                "(" + ofContract() + " or "
                        + found(
                                "watch_events g",
                                SAME_EVENT.replace("#", "g") + " and g.watch in <groups> and " + isOpen("g.watch"))
                        + ")");
    }

    /** Keeps the rows of a set that are public, and that have no private definition's name or subject. */
    public Where narrow(Where where, EventSet rows) {
        if (rows.isGroup()) {
            return bind(where, isOpen("events.watch"));
        }
        return hidesDefinitions
                ? bind(
                        where,
                        "(" + ofContract()
                                + " or (events.contract_id not in <contracts> and events.watch in <groups> and "
                                + isOpen("events.watch") + "))")
                : narrow(where);
    }

    /** Keeps those of a group's rows that no public definition before it has, so that several sets give an event once. */
    public Where firstTaken(Where where) {
        return bind(
                where,
                "not (events.contract_id in <contracts> and " + hasRead("events.contract_id") + ") and not "
                        + found(
                                "watch_events g",
                                SAME_EVENT.replace("#", "g") + " and g.watch in <groups> and g.watch < events.watch"));
    }

    /** Keeps the rows of {@code events} whose name a public definition gave. */
    public Where named(Where where) {
        return bind(where, "(events.contract_id in <contracts> or events.watch in <groups>)");
    }

    /** Keeps the rows of public contracts' own definitions. */
    public Where ofContracts(Where where) {
        return bind(where, "events.contract_id in <contracts>");
    }

    /**
     * Whether a contract's tables count private wallets' events from ledgers that its own definition has not read. Tables count
     * every stored event, so those rows would single out the wallets.
     */
    public boolean revealsWallets(Sql sql, Watch watch, WatchProgress progress) {
        if (watch.isGroup()) {
            return false;
        }
        long read = requireNonNullElse(progress.state().position().knownLedger(), 0L);
        return progress.coverage().unread().plus(Ranges.of(read, Long.MAX_VALUE - 1)).all().stream()
                .anyMatch(range -> {
                    Where unread = watch.events().where(false).and("ledger between ? and ?", range.from(), range.to());
                    return !sql.read(bind(unread, "not " + isOpen("events.contract_id"))
                                    .query("select 1 from events", "order by ledger limit 1"))
                            .isEmpty();
                });
    }

    /** The ledger before which a source has nothing public. A search that stops there is spared the wallets' rows from before. */
    long firstLedger(Sql sql, EventFilter.Source source) {
        if (!hidesDefinitions
                || source.rows().isGroup()
                || source.contractIds().isEmpty()
                || !contracts.containsAll(source.contractIds())) {
            return 0;
        }
        return sql.read(new Where()
                        .in("contract_id", source.contractIds())
                        .query("select coalesce(min(coalesce(first_ledger, 0)), 0) as n from contracts", ""))
                .get(0)
                .number("n");
    }

    /** Keeps the rows of {@code pruned_events} that are a public definition's. */
    Where pruned(Where where) {
        return bind(where, "(contract_id in <contracts> or contract_id in <groups>)");
    }

    private static String ofContract() {
        return "(events.contract_id in <contracts> and " + isOpen("events.contract_id") + ")";
    }

    private static String isOpen(String watch) {
        return "(not " + isOfPrivateWallets() + " or " + hasRead(watch) + ")";
    }

    private static String isOfPrivateWallets() {
        return found(
                "watch_events w",
                SAME_EVENT.replace("#", "w") + " and w.watch like 'wallets:%' and w.watch not in <groups>");
    }

    private static String hasRead(String watch) {
        return found(
                "contracts c",
                "c.contract_id = " + watch
                        + " and events.ledger >= coalesce(c.first_ledger, 0) and events.event_id <= c.high_water and not "
                        + found(
                                "missing m",
                                "m.watch = c.contract_id and events.ledger between m.from_ledger and m.to_ledger"));
    }

    private static String found(String table, String condition) {
        return "((select 1 from " + table + " where " + condition + " limit 1) is not null)";
    }

    /** Makes each list's name a list of parameters. SQL has no empty list, so an empty id stands for one. */
    private Where bind(Where where, String condition) {
        List<Object> values = new ArrayList<>();
        String sql = LIST.matcher(condition).replaceAll(list -> {
            Set<String> ids = list.group(1).equals("groups") ? groups : contracts;
            values.addAll(ids);
            return ids.isEmpty() ? "('')" : "(" + Query.marks(ids.size()) + ")";
        });
        return where.and(sql, values.toArray());
    }
}
