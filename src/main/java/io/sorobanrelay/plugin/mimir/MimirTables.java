package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.HashMap;
import java.util.Map;

/** What the database remembers of the bot: whether its files were adopted, and what it has posted since. */
final class MimirTables {
    private MimirTables() {}

    static boolean hasAdopted(Sql sql) {
        return !sql.read(Query.of("select id from mimir_adoption")).isEmpty();
    }

    static Query markAdopted() {
        return Query.of("insert into mimir_adoption (id) values (1) on conflict do nothing");
    }

    /** By contract id, the last event that the bot dealt with. */
    static Map<String, EventId> toldThrough(Sql sql) {
        Map<String, EventId> told = new HashMap<>();
        for (Row row : sql.read(Query.of("select contract_id, told_through from mimir_contracts"))) {
            told.computeIfAbsent(row.text("contract_id"), id -> EventId.parse(row.text("told_through")));
        }
        return told;
    }

    static Query markTold(String contractId, EventId through) {
        return Query.of("""
                insert into mimir_contracts (contract_id, told_through) values (?, ?)
                on conflict (contract_id) do update set told_through = excluded.told_through""", contractId, through.toString());
    }

    static Query forget(String contractId) {
        return Query.of("delete from mimir_contracts where contract_id = ?", contractId);
    }
}
