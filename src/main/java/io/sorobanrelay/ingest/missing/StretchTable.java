package io.sorobanrelay.ingest.missing;

import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the reading of history. A claim is one statement that takes no other lock, and runs out unless it is renewed. Its
 * token fences every write, so a reader that was frozen commits nothing once another has its stretches.
 */
public final class StretchTable {
    public static final int LEDGERS = 1000;
    /** How often one fails before it makes way for the rest, health is degraded, and a command gives it up. */
    public static final int TRIES = 3;

    private static final Duration TERM = Duration.ofSeconds(10);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    /** Whether a watch wants ledgers of the stretch {@code s}. It leaves its bracket open for more conditions. */
    static final String IS_WANTED = """
            exists (select 1 from missing m join watches c on c.id = m.watch
              where c.left_at is null and m.purpose in ('HISTORY', 'NAMES') and m.to_ledger >= c.wanted_from and m.to_ledger >= s.first_ledger
            and m.from_ledger < s.first_ledger + # and c.wanted_from < s.first_ledger + #""".replace("#", "" + LEDGERS);

    private StretchTable() {}

    /** @param failures the most that one of its stretches has had in a row */
    public record Claim(String token, Ranges ledgers, int failures) {}

    /**
     * The stretches that a reader could work on.
     *
     * @param reach the ledgers that its source has
     * @param tries how often one may have failed before it is left alone
     */
    public record Offer(Set<Long> watchIds, Ranges.Range reach, int tries) {
        private Where where() {
            List<Object> values = new ArrayList<>(List.of(reach.from(), reach.to(), reach.to()));
            values.addAll(watchIds);
            return new Where()
                    .and(
                            "first_ledger > ? and first_ledger <= ? and failures < ?",
                            reach.from() - LEDGERS,
                            reach.to(),
                            tries)
                    .and(
                            IS_WANTED
                                    + " and m.to_ledger >= ? and m.from_ledger <= ? and c.wanted_from <= ? and m.watch in ("
                                    + Query.marks(watchIds.size()) + "))",
                            values.toArray());
        }
    }

    static Query cover(Ranges ledgers) {
        return new Query(
                """
                insert into stretches (first_ledger)
                with recursive n (first) as (select cast(? as bigint) union all select first + # from n where first + # <= ?)
                select first from n where true on conflict do nothing""".replace("#", "" + LEDGERS),
                ledgers.all().stream()
                        .map(range ->
                                Arrays.<@Nullable Object>asList(range.from() - range.from() % LEDGERS, range.to()))
                        .toList());
    }

    /** After what is wanted may have changed. */
    public static void settle(Locked transaction) {
        transaction.write(Query.of("delete from stretches as s where not " + IS_WANTED + ")"));
        transaction.write(cover(Need.ledgers(MissingTable.wanted(transaction).stream()
                .filter(need -> !need.isLate())
                .toList())));
    }

    /**
     * Claims the oldest stretch first, so that a factory's contracts are known before their ledgers are read. Stretches that keep failing
     * go last.
     */
    public static Optional<Claim> claim(Sql sql, Offer offer, int most, Instant now) {
        String token = UUID.randomUUID().toString();
        String clock = sql.dialect().now();
        // A time further off than any that is given was written before a clock was set back.
        Query take = offer.where()
                .and("claimed_until not between " + clock + " and " + clock + " + ?", 2 * TERM.toMillis())
                .and("retry_at not between ? and ?", now.plusMillis(1), now.plus(RETRY.max()))
                .query(
                        "with due as materialized (select first_ledger from stretches s",
                        "order by turn, first_ledger limit ?" + skipLocked(sql)
                                + ") update stretches set claim = ?, claimed_until = " + clock + " + ?"
                                + " where first_ledger in (select first_ledger from due) returning first_ledger, failures",
                        most,
                        token,
                        TERM.toMillis());
        List<Row> rows = sql.write(take);
        return rows.stream()
                .map(row -> (int) row.number("failures"))
                .max(Integer::compare)
                .map(failures -> new Claim(token, ledgers(rows), failures));
    }

    /** Whether any is left, even if another reader has it or it must wait. */
    public static boolean hasAny(Sql sql, Offer offer) {
        return !sql.read(offer.where().query("select 1 from stretches s", "limit 1"))
                .isEmpty();
    }

    private static Ranges ledgers(List<Row> rows) {
        return Ranges.union(rows.stream()
                .map(row -> Ranges.of(row.number("first_ledger"), row.number("first_ledger") + LEDGERS - 1)));
    }

    /** It passes over rows that a transaction has, since waiting for several could deadlock. */
    public static void renew(Sql sql, Claim claim) {
        sql.write(Query.of(
                "update stretches set claimed_until = " + sql.dialect().now()
                        + " + ? where first_ledger in (select first_ledger from stretches s where claim = ?"
                        + skipLocked(sql) + ")",
                TERM.toMillis(),
                claim.token()));
    }

    private static String skipLocked(Sql sql) {
        return sql.dialect() == Dialect.POSTGRESQL ? " for update of s skip locked" : "";
    }

    /**
     * Says whether it still has them all, and then nobody can take them before the transaction ends.
     *
     * @param error of this reading, if it has had one
     */
    public static boolean hold(Sql transaction, Claim claim, @Nullable String error) {
        return claim.ledgers()
                .equals(ledgers(transaction.write(Query.of(
                        "update stretches set error = coalesce(cast(? as text), error) where claim = ? returning first_ledger",
                        error,
                        claim.token()))));
    }

    /**
     * Ends a reading.
     *
     * @param itsOwn whether the error counts against the stretches
     */
    public static void finish(Locked transaction, Claim claim, @Nullable String error, boolean itsOwn, Instant now) {
        transaction.write(
                Query.of("delete from stretches as s where claim = ? and not " + IS_WANTED + ")", claim.token()));
        int failures = error == null ? 0 : claim.failures() + (itsOwn ? 1 : 0);
        Instant retryAt = error == null ? Instant.EPOCH : now.plus(RETRY.after(failures));
        transaction.write(Query.of(
                "update stretches set claim = null, claimed_until = 0, failures = ?, retry_at = ?, turn = ?, error = cast(? as text) where claim = ?",
                failures,
                retryAt,
                failures < TRIES ? Instant.EPOCH : retryAt,
                error,
                claim.token()));
    }

    /** Lets another reader have them at once. */
    public static Query giveUp(Claim claim) {
        return Query.of("update stretches set claim = null, claimed_until = 0 where claim = ?", claim.token());
    }

    public static Query retryAll() {
        return Query.of(
                "update stretches set failures = 0, retry_at = 0, turn = 0 where error is not null and claim is null");
    }

    /** Of the first few that are wanted and have failed so often. */
    public static List<String> errors(Sql sql, int failures, int most) {
        return sql
                .read(Query.of(
                        "select error from stretches s where error is not null and failures >= ? and " + IS_WANTED
                                + ") order by first_ledger limit ?",
                        failures,
                        most))
                .stream()
                .map(row -> row.text("error"))
                .distinct()
                .toList();
    }
}
