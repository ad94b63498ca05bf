package io.sorobanrelay.definition.file;

import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** This process's copy of the lists that programs keep in the database. It is empty until it has been refreshed. */
public final class ManagedLists {
    public static final int MAX_ADDRESSES = AddressFile.MAX_ADDRESSES;

    private static final int ROWS_AT_ONCE = 5000;

    /** The migration explains them. */
    public enum State {
        LISTED,
        LEAVING,
        GONE
    }

    /** An address that is leaving still counts, since its last ledgers have yet to be read. */
    private final Map<String, Set<String>> lists = new ConcurrentHashMap<>();

    private final Map<String, Long> versions = new HashMap<>();

    /** A list that has not changed keeps its set, so that nothing about it is worked out again. */
    private final Map<String, Set<String>> followed = new HashMap<>();

    private long version;
    private String lastAddress = "";

    /** Reads the changes since the last time. They are numbered with the control row locked, so none can commit out of turn. */
    public synchronized void refresh(Sql sql) {
        List<Row> rows;
        do {
            rows = sql.read(Query.of(
                    "select * from list_entries where (version, address) > (?, ?) order by version, address limit ?",
                    version,
                    lastAddress,
                    ROWS_AT_ONCE));
            for (Row row : rows) {
                String list = row.text("list");
                version = row.number("version");
                lastAddress = row.text("address");
                Set<String> addresses = lists.computeIfAbsent(list, any -> ConcurrentHashMap.newKeySet());
                if (State.valueOf(row.text("state")) == State.GONE
                        ? addresses.remove(lastAddress)
                        : addresses.add(lastAddress)) {
                    followed.remove(list);
                    versions.put(list, version);
                }
            }
        } while (rows.size() == ROWS_AT_ONCE);
    }

    public synchronized long version() {
        return version;
    }

    /** The last change to what any of these holds. */
    synchronized long version(Set<String> some) {
        return some.stream()
                .mapToLong(list -> versions.getOrDefault(list, 0L))
                .max()
                .orElse(0);
    }

    public synchronized Set<String> followed(String list) {
        return followed.computeIfAbsent(list, any -> Set.copyOf(lists.getOrDefault(list, Set.of())));
    }

    boolean has(String list, String address) {
        return lists.getOrDefault(list, Set.of()).contains(address);
    }
}
