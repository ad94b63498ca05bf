package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.table.source.DueBalances;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What the pollers would find now, for a tool. It asks about the first few contracts or wallets of a definition, and stores nothing. */
public record PresentState(RpcPool rpc, Schema schema, Collection<String> members) {
    private static final int MOST_MEMBERS = 3;

    /** The entries with a fixed key, and the getters. */
    public List<EventSchema> askable() {
        return schema.events().values().stream()
                .filter(event -> event.observation() != null
                        && !event.observation().fixedTopics().isEmpty())
                .toList();
    }

    private List<String> first() {
        return members.stream()
                .filter(StrKeys::isAccountOrContract)
                .sorted()
                .limit(MOST_MEMBERS)
                .toList();
    }

    /** An event for each contract that has the entry, or whose getter answers. */
    public List<RawEvent> of(EventSchema event) {
        List<RawEvent> found = new ArrayList<>();
        for (String id : first()) {
            if (event.observation() instanceof Observation.Reading reading) {
                ContractReader.Returned result =
                        new ContractReader(rpc).result(id, reading.function(), reading.encodedArgs());
                found.add(Observed.found(
                        id,
                        result.ledger(),
                        reading.fixedTopics().get(0),
                        Xdr.ofBase64(requireNonNull(result.value()))));
            } else if (event.observation() instanceof Observation.Entry entry) {
                Entries entries = Entries.read(
                        rpc,
                        entry.fixedKeys().stream()
                                .map(key -> LedgerKeys.data(id, entry.durability(), key))
                                .toList());
                entry.fixedKeys()
                        .forEach(key -> entries.value(id, entry.durability(), key)
                                .ifPresent(value -> found.add(Observed.found(
                                        id, entries.ledger(), Observed.entryTopics(entry.durability(), key), value))));
            }
        }
        return found;
    }

    public List<JsonNode> rows(Polled table) {
        if (table == Polled.LIFETIMES) {
            return Lifetimes.read(rpc, new RpcSource(rpc).window().pace(), schema, first()).stream()
                    .<JsonNode>map(Lifetimes.Lifetime::row)
                    .toList();
        }
        Balances chain = new Balances(rpc);
        return first().stream()
                .flatMap(wallet -> {
                    List<String> assets = requireNonNull(schema.wallets()).balances();
                    List<DueBalances.Due> stellar = assets.stream()
                            .filter(asset -> chain.asset(asset).isPresent())
                            .map(asset -> new DueBalances.Due(wallet, asset, 0))
                            .toList();
                    return Stream.concat(
                            chain.ofAssets(stellar).stream(),
                            assets.stream()
                                    .filter(asset -> chain.asset(asset).isEmpty())
                                    .map(token -> chain.ofToken(wallet, token)));
                })
                .<JsonNode>map(Balances.Balance::row)
                .toList();
    }
}
