package io.sorobanrelay.ingest.watch;

import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The ledger from which the answer to a write has promised an address's news. It is kept until the address joins its watch. */
public final class Promises {
    private Promises() {}

    /** An address that is added again before it has joined keeps its first promise. */
    public static Query give(Dialect dialect, long watchId, List<String> addresses, long fromLedger) {
        return new BulkWrite<String>("list_promises")
                .column("watch", "integer", any -> (int) watchId)
                .column("address", "text", address -> address)
                .column("from_ledger", "bigint", any -> fromLedger)
                .query(dialect, addresses, "on conflict do nothing");
    }

    /** By the promised ledger, these addresses as they join. */
    static Map<Optional<Long>, List<String>> take(Locked sql, long watchId, Collection<String> joining) {
        Map<String, Long> promised = among(sql, watchId, joining);
        sql.write(withdraw(watchId, promised.keySet()));
        return joining.stream().collect(Collectors.groupingBy(address -> Optional.ofNullable(promised.get(address))));
    }

    /** The promised ledger of each of these addresses that has a promise. */
    static Map<String, Long> among(Sql sql, long watchId, Collection<String> addresses) {
        Map<String, Long> promised = new HashMap<>();
        if (sql.exists(Query.of("select 1 from list_promises where watch = ? limit 1", watchId))) {
            Lists.batches(List.copyOf(addresses), MemberTable.BATCH)
                    .forEach(some -> sql.read(new Where()
                                    .and("watch = ?", watchId)
                                    .byKey(sql.dialect(), "select * from list_promises", "address", some))
                            .forEach(row -> promised.put(row.text("address"), row.number("from_ledger"))));
        }
        return promised;
    }

    /** An address that was a member already has never taken its promise. */
    public static Query withdraw(long watchId, Collection<String> addresses) {
        return Query.each(
                "delete from list_promises where watch = ? and address = ?",
                addresses,
                address -> Arrays.asList(watchId, address));
    }

    static Query forget(long watchId) {
        return Query.of("delete from list_promises where watch = ?", watchId);
    }
}
