package io.sorobanrelay.table.source;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** The balances that may have changed since they were last read. A commit notes them, so a crash forgets none. */
public final class DueBalances {
    private static final String LATEST =
            " on conflict (watch, wallet, asset) do update set ledger = excluded.ledger where due_balances.ledger < excluded.ledger";

    private DueBalances() {}

    public record Due(String wallet, String asset, long ledger) {}

    /** Those that some movements touch. A muxed address has no balance of its own. */
    public static Query moved(long watchId, Wallets wallets, List<RawEvent> movements) {
        Map<String, List<String>> byContract =
                wallets.balances().stream().collect(Collectors.groupingBy(wallets::contractId));
        Map<List<String>, Long> touched = new HashMap<>();
        for (RawEvent event : movements) {
            Movement movement = byContract.containsKey(event.contractId()) ? Movement.of(event) : null;
            for (ScVal end : movement == null ? List.<ScVal>of() : List.of(movement.from(), movement.to())) {
                String wallet = StrKeys.holder(ScJson.text(end));
                if (wallets.addresses().contains(wallet)) {
                    requireNonNull(byContract.get(event.contractId()))
                            .forEach(asset -> touched.merge(List.of(wallet, asset), event.ledger(), Math::max));
                }
            }
        }
        return Query.each(
                "insert into due_balances (watch, wallet, asset, ledger) values (?, ?, ?, ?)" + LATEST,
                touched.entrySet(),
                one -> Arrays.asList(watchId, one.getKey().get(0), one.getKey().get(1), one.getValue()));
    }

    /** Those of every wallet that joined in this cohort or a later one. */
    public static Query all(long watchId, long cohort, List<String> assets, long ledger) {
        return Query.each("""
                insert into due_balances (watch, wallet, asset, ledger) select watch, address, cast(? as text), cast(? as bigint) from members
                where watch = ? and cohort >= ? and left_at is null and length(address) = 56""" + LATEST, assets, asset -> Arrays.asList(asset, ledger, watchId, cohort));
    }

    /** The latest first, so that a payment does not wait for the first reading of a long list. */
    public static List<Due> next(Sql sql, long watchId, Instant now, int limit) {
        return sql
                .read(Query.of(
                        "select * from due_balances where watch = ? and retry_at <= ? order by ledger desc limit ?",
                        watchId,
                        now,
                        limit))
                .stream()
                .map(row -> new Due(row.text("wallet"), row.text("asset"), row.number("ledger")))
                .toList();
    }

    /** @param read each with the ledger as of which it was read */
    public static Query done(long watchId, Collection<Due> read) {
        return Query.each(
                "delete from due_balances where watch = ? and wallet = ? and asset = ? and ledger <= ?",
                read,
                one -> Arrays.asList(watchId, one.wallet(), one.asset(), one.ledger()));
    }

    public static Query putOff(long watchId, Collection<Due> some, Instant until) {
        return Query.each(
                "update due_balances set retry_at = ? where watch = ? and wallet = ? and asset = ?",
                some,
                one -> Arrays.asList(until, watchId, one.wallet(), one.asset()));
    }

    /** The first ledger whose changes the table may lack. */
    public static OptionalLong oldest(Sql sql, long watchId) {
        Long oldest = sql.one(Query.of("select min(ledger) as oldest from due_balances where watch = ?", watchId))
                .numberOrNull("oldest");
        return oldest == null ? OptionalLong.empty() : OptionalLong.of(oldest);
    }

    public static Query forget(long watchId) {
        return Query.of("delete from due_balances where watch = ?", watchId);
    }
}
