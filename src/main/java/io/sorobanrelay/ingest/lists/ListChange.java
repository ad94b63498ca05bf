package io.sorobanrelay.ingest.lists;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.ingest.watch.Promises;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.store.Locked;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One write to a managed list. Any instance can make it, since the leader finds it in the database.
 *
 * @param users the definitions that have the list
 */
public record ListChange(String list, List<Watch> users, Set<String> add, Set<String> remove) {
    public sealed interface Outcome {}

    /**
     * @param fromLedger every movement of the added addresses from this ledger on is stored and announced
     * @param added those that were not in the list before
     */
    public record Made(long fromLedger, List<String> added, List<String> removed) implements Outcome {}

    /** A watch that has no position cannot promise a ledger. */
    public record NotBegun(Watch watch) implements Outcome {}

    public record Full() implements Outcome {}

    public Outcome apply(Locked sql, Instant now) {
        Map<String, StoredWatch> rows = WatchTable.all(sql);
        long fromLedger = 0;
        for (Watch user : users) {
            StoredWatch row = rows.get(user.key());
            if (row == null) {
                return new NotBegun(user);
            }
            long seen = Math.max(
                    row.readThrough().ledger(), requireNonNullElse(row.state().chainLedger(), 0L));
            fromLedger = Math.max(fromLedger, Math.max(seen + 1, row.state().announceFrom()));
        }
        Function<String, ManagedLists.State> before = ListTable.states(
                sql, list, Stream.concat(add.stream(), remove.stream()).toList());
        List<String> added = add.stream()
                .filter(address -> before.apply(address) != ManagedLists.State.LISTED)
                .toList();
        List<String> removed = remove.stream()
                .filter(address -> before.apply(address) == ManagedLists.State.LISTED)
                .toList();
        long size = ListTable.size(sql, list) + added.size() - removed.size();
        if (size > ManagedLists.MAX_ADDRESSES) {
            return new Full();
        }
        Map<String, ManagedLists.State> states = new HashMap<>();
        added.forEach(address -> states.put(address, ManagedLists.State.LISTED));
        removed.forEach(address -> states.put(address, ManagedLists.State.LEAVING));
        ListTable.set(sql, list, states, now);
        sql.write(ListTable.resize(list, size));
        for (Watch user : users) {
            if (user.lists().followed().contains(list)) {
                sql.write(Promises.give(
                        sql.dialect(), requireNonNull(rows.get(user.key())).id(), added, fromLedger));
            }
        }
        return new Made(fromLedger, added, removed);
    }
}
