package io.sorobanrelay.log;

import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.bulk.BulkWrite;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each address a number, which takes a fourteenth of the room in a row and in an index. */
public final class AddressTable {
    private static final int AT_ONCE = 10_000;

    private static final BulkWrite<Map.Entry<String, Integer>> INSERT = new BulkWrite<Map.Entry<String, Integer>>(
                    "addresses")
            .column("id", "integer", Map.Entry::getValue)
            .column("address", "text", Map.Entry::getKey);

    private AddressTable() {}

    /** Each address's number. A new address is given the next number. */
    public static Map<String, Integer> ids(Locked sql, Set<String> addresses) {
        Map<String, Integer> ids = new HashMap<>();
        for (List<String> some : Lists.batches(List.copyOf(addresses), AT_ONCE)) {
            sql.read(new Where().byKey(sql.dialect(), "select id, address from addresses", "address", some))
                    .forEach(row -> ids.put(row.text("address"), (int) row.number("id")));
        }
        Map<String, Integer> added = new LinkedHashMap<>();
        int first = ids.size() == addresses.size() ? 0 : Math.toIntExact(sql.nextId("addresses"));
        addresses.stream()
                .filter(address -> !ids.containsKey(address))
                .forEach(address -> added.put(address, first + added.size()));
        sql.write(INSERT.fresh(sql.dialect(), List.copyOf(added.entrySet())));
        ids.putAll(added);
        return ids;
    }

    static Map<Long, String> byId(Sql sql, Set<Long> ids) {
        Map<Long, String> addresses = new HashMap<>();
        if (!ids.isEmpty()) {
            // Most pages are of one contract. That query is shared, which one with a PostgreSQL array could not be.
            Where wanted = ids.size() == 1 ? new Where().ifAny("id", ids) : new Where().oneOf(sql.dialect(), "id", ids);
            sql.readShared(wanted.query("select id, address from addresses", ""))
                    .forEach(row -> addresses.put(row.number("id"), row.text("address")));
        }
        return addresses;
    }

    /** A condition that a column holds the number of one of these. */
    public static Query isAny(String column, Collection<String> addresses) {
        return new Where().in("address", addresses).query(column + " in (select id from addresses", ")");
    }
}
