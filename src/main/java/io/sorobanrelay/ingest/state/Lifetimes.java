package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** How long contracts have until they are archived: their instances, their code, and their persistent entries that have a fixed key. */
public final class Lifetimes {
    /** Only for an RPC that does not tell the pace of its ledgers. */
    private static final Duration USUAL_PACE = Duration.ofSeconds(5);

    /** Each entry has the whole of its code. */
    private static final int CODES_AT_ONCE = 8;

    private Lifetimes() {}

    /**
     * @param entry {@code instance}, {@code code}, or the name of an entry's event
     * @param left zero for one that is archived
     */
    public record Lifetime(String contractId, String entry, long liveUntil, Duration left) {
        /** As the table {@code lifetimes} has it. */
        public ObjectNode row() {
            return Json.object()
                    .put("contract_id", contractId)
                    .put("entry", entry)
                    .put("live_until", liveUntil)
                    .put("days_left", Long.toString(Polled.hundredthsOfDays(left)));
        }
    }

    private record Owner(String contractId, String entry) {}

    /** One that the network does not have is left out. */
    public static List<Lifetime> read(RpcTransport rpc, Duration pace, Schema schema, Collection<String> contracts) {
        Map<Xdr, List<Owner>> wanted = new LinkedHashMap<>();
        for (String id : contracts) {
            wanted.put(LedgerKeys.instance(id), List.of(new Owner(id, "instance")));
            for (EventSchema event : schema.observed(Observed.STORAGE)) {
                if (event.observation() instanceof Observation.Entry entry
                        && entry.durability() == Observed.Durability.PERSISTENT) {
                    entry.fixedKeys()
                            .forEach(key -> wanted.put(
                                    LedgerKeys.data(id, entry.durability(), key),
                                    List.of(new Owner(id, event.name()))));
                }
            }
        }
        Map<Owner, Lifetime> found = new LinkedHashMap<>();
        Map<Xdr, List<Owner>> codes = new LinkedHashMap<>();
        read(rpc, pace, wanted, Entries.MAX_KEYS, found, (owner, entry) -> {
            if (owner.entry().equals("instance")) {
                entry.code()
                        .ifPresent(hash -> codes.computeIfAbsent(LedgerKeys.code(hash), any -> new ArrayList<>())
                                .add(new Owner(owner.contractId(), "code")));
            }
        });
        read(rpc, pace, codes, CODES_AT_ONCE, found, (owner, entry) -> {});
        return List.copyOf(found.values());
    }

    /** @param wanted by key, each contract and entry that it stands for */
    private static void read(
            RpcTransport rpc,
            Duration pace,
            Map<Xdr, List<Owner>> wanted,
            int atOnce,
            Map<Owner, Lifetime> found,
            BiConsumer<Owner, Entries.Entry> visitor) {
        for (List<Xdr> keys : Lists.batches(List.copyOf(wanted.keySet()), atOnce)) {
            Entries entries = Entries.read(rpc, keys);
            keys.forEach(key -> entries.get(key)
                    .ifPresent(entry -> requireNonNull(wanted.get(key)).forEach(owner -> {
                        Duration left = (pace.isZero() ? USUAL_PACE : pace)
                                .multipliedBy(Math.max(0, entry.liveUntil() - entries.ledger()));
                        found.put(owner, new Lifetime(owner.contractId(), owner.entry(), entry.liveUntil(), left));
                        visitor.accept(owner, entry);
                    })));
        }
    }
}
