package io.sorobanrelay.chain.lake.walk;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one operation does to contracts' storage. Nodes differ in the order of its changes, so they are numbered in the order of their keys. */
final class StorageChanges {
    private static final int REMOVED = 2;
    private static final int STATE = 3;
    private static final int RESTORED = 4;
    private static final int CONTRACT_DATA = 6;
    private static final int CONTRACT = 1;
    private static final int INSTANCE = 19;
    private static final int NONCE = 21;

    /** So many bytes of a change tell whether it is to a contract's data. */
    static final int HEAD_BYTES = 12;

    private final Window xdr;

    /** By ledger key. An entry that is not wanted is only counted. */
    private final NavigableMap<Xdr, Optional<Entry>> entries = new TreeMap<>();

    /** A ledger entry, as the keys and values that it holds: one, or all of an instance's storage. */
    private static final class Entry {
        final String contractId;
        final Observed.Durability durability;
        Map<Xdr, Xdr> before = Map.of();

        @Nullable
        Map<Xdr, Xdr> after;

        boolean restored;

        Entry(String contractId, Observed.Durability durability) {
            this.contractId = contractId;
            this.durability = durability;
        }
    }

    StorageChanges(Window xdr) {
        this.xdr = xdr;
    }

    boolean isOfAContract(int change) {
        return xdr.int32(change + (xdr.int32(change) == REMOVED ? 4 : 8)) == CONTRACT_DATA;
    }

    /** A removal has a key. The others have the ledger of the last write and an extension too, and end with the value. */
    void take(int change) {
        int kind = xdr.int32(change);
        int address = change + (kind == REMOVED ? 8 : 16);
        int key = xdr.end(Steps.ADDRESS, address);
        if (xdr.int32(key) == NONCE) {
            return;
        }
        int durability = xdr.end(Steps.VALUE, key);
        entries.computeIfAbsent(xdr.copy(address, durability + 4), any -> wanted(address, key, durability))
                .ifPresent(entry -> {
                    Map<Xdr, Xdr> held = kind == REMOVED
                            ? Map.of()
                            : entry.durability == Observed.Durability.INSTANCE
                                    ? storage(durability + 4)
                                    : Map.of(xdr.value(key), xdr.value(durability + 4));
                    if (kind == STATE || kind == RESTORED) {
                        entry.before = held;
                        entry.restored = kind == RESTORED;
                    } else {
                        entry.after = held;
                    }
                });
    }

    private Optional<Entry> wanted(int address, int key, int durability) {
        if (xdr.int32(address) != CONTRACT || !xdr.admits(address + 4)) {
            return Optional.empty();
        }
        return Optional.of(new Entry(
                Window.contractId(xdr.copy(address + 4, key)),
                xdr.value(key).equals(Xdr.INSTANCE_KEY)
                        ? Observed.Durability.INSTANCE
                        : xdr.int32(durability) == 0 ? Observed.Durability.TEMPORARY : Observed.Durability.PERSISTENT));
    }

    private Map<Xdr, Xdr> storage(int instance) {
        Map<Xdr, Xdr> storage = new HashMap<>();
        int map = xdr.int32(instance) == INSTANCE ? xdr.end(Steps.EXECUTABLE, instance + 4) : -1;
        if (map >= 0 && xdr.int32(map) == 1) {
            List<Xdr> parts = xdr.values(map + 8, 2L * xdr.int32(map + 4));
            for (int i = 0; i < parts.size(); i += 2) {
                storage.put(parts.get(i), parts.get(i + 1));
            }
        }
        return storage;
    }

    /** Gives each key's place in the operation. */
    interface Sites {
        Observed.Site of(String contractId, int entry, int key);
    }

    /** Ends the operation. A write that leaves a value as it was is no event, unless it brought the entry back from the archive. */
    void finish(Sites sites, Consumer<RawEvent> taker) {
        int number = 0;
        for (Optional<Entry> each : entries.values()) {
            if (each.isPresent()) {
                changes(each.get(), number, sites, taker);
            }
            number++;
        }
        entries.clear();
    }

    private static void changes(Entry entry, int number, Sites sites, Consumer<RawEvent> taker) {
        Map<Xdr, Xdr> after = requireNonNullElse(entry.after, entry.before);
        Set<Xdr> keys = new TreeSet<>(entry.before.keySet());
        keys.addAll(after.keySet());
        int place = 0;
        for (Xdr key : keys) {
            if (entry.restored || !Objects.equals(entry.before.get(key), after.get(key))) {
                taker.accept(sites.of(entry.contractId, number, place)
                        .event(
                                Observed.entryTopics(entry.durability, key),
                                Observed.change(entry.before.get(key), after.get(key))));
            }
            place++;
        }
    }
}
