package io.sorobanrelay.ingest;

import io.sorobanrelay.coverage.StretchTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.Retention;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.DiscoveredMembers;
import io.sorobanrelay.watch.MemberTable;
import io.sorobanrelay.watch.Starts;
import io.sorobanrelay.watch.Succession;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts a catalog in force as far as storing goes: each watch's position, members, history and tables. */
public record Settlement(ColdStart coldStart) {
    /**
     * Call it only with the control row locked. Gives every watch's state.
     *
     * @param changed the watches that may not be as they were last settled
     */
    public Map<String, WatchState> apply(Sql sql, Catalog catalog, LedgerWindow window, List<Watch> changed) {
        Succession.apply(sql, catalog);
        Set<String> warm = WatchTable.all(sql).keySet();
        Map<String, WatchState> states = coldStart.place(sql, catalog.watches(), window);
        for (Watch watch : changed) {
            String id = watch.id();
            sql.write(FailedEventTable.recount(id));
            sql.write(WatchTable.noteDefinition(id, watch.reading()));
            if (watch.isGroup()) {
                MemberTable.list(sql, watch, !warm.contains(id));
                DiscoveredMembers.discoverBy(sql, watch, catalog.discoveryRule(watch));
            } else {
                sql.write(WatchTable.decodedIfEmpty(id, watch.reading()));
            }
            Starts.settle(sql, watch, catalog.factory(watch), Retention.horizon(coldStart.config(), window));
        }
        StretchTable.settle(sql);
        TableStates.settle(sql, catalog.watches().stream().map(Watch::tabled).toList());
        sql.write(WatchTable.putInForce(catalog.digests()));
        sql.write(WatchTable.reviseAll());
        return states;
    }
}
