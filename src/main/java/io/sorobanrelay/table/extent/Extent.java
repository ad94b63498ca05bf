package io.sorobanrelay.table.extent;

import io.sorobanrelay.platform.common.Ranges;
import org.jspecify.annotations.Nullable;

/**
 * How far a table's rows can be trusted.
 *
 * @param fromLedger null while that is not known
 * @param throughLedger null while the rows are not those of the table's definition
 * @param missing as {@link Ranges#text}
 * @param readingHistory whether ledgers that it lacks are being read now
 * @param awaitsFacts whether some of its events wait for a token or a kept field
 * @param warning what else its rows lack
 */
public record Extent(
        @Nullable Long fromLedger,
        @Nullable Long throughLedger,
        String missing,
        boolean readingHistory,
        boolean awaitsFacts,
        long failedEvents,
        @Nullable String warning) {
    public static final Extent UNKNOWN = new Extent(null, null, "", false, false, 0, null);

    /** Of a table that is made of both. */
    public Extent and(Extent other) {
        return new Extent(
                fromLedger == null || other.fromLedger == null
                        ? null
                        : Long.valueOf(Math.max(fromLedger, other.fromLedger)),
                throughLedger == null || other.throughLedger == null
                        ? null
                        : Long.valueOf(Math.min(throughLedger, other.throughLedger)),
                Ranges.parse(missing).plus(Ranges.parse(other.missing)).text(),
                readingHistory || other.readingHistory,
                awaitsFacts || other.awaitsFacts,
                failedEvents + other.failedEvents,
                warning == null ? other.warning : warning);
    }

    /** Whether rows that were made of it then have stopped waiting for history or for facts. */
    public boolean isMoreWholeThan(Extent then) {
        return (then.readingHistory && !readingHistory) || (then.awaitsFacts && !awaitsFacts);
    }

    /** Of rows that are joined with the tokens which have answered. */
    public Extent lackingTokens() {
        return new Extent(
                fromLedger,
                throughLedger,
                missing,
                readingHistory,
                true,
                failedEvents,
                warning == null ? "some tokens have not given their decimals, so relay_tokens lacks them" : warning);
    }

    /** Of rows that stand still. */
    public Extent outdated(String cause) {
        return new Extent(fromLedger, null, missing, readingHistory, awaitsFacts, failedEvents, cause);
    }
}
