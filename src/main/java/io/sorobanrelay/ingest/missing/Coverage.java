package io.sorobanrelay.ingest.missing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one watch lacks, and when it will have it. It comes from the database alone, so every replica and tool says the same.
 *
 * @param unread all that it has not read since its first ledger
 * @param missing those of them that are wanted
 * @param unnamed ledgers that it has read, but is to read again for the contracts that they name
 * @param queued how many ledgers every watch together wants. They are read together, so that is what the wait depends on
 * @param claimed whether any process has a claim
 * @param error of the first stretch of them that failed when it was last read
 * @param stuck whether a stretch of them keeps failing
 */
public record Coverage(
        Ranges unread,
        Ranges missing,
        Ranges unnamed,
        long queued,
        @Nullable String error,
        boolean stuck,
        boolean claimed,
        HistoryPace pace) {
    public static final String NO_LAKE =
            "they are older than the RPC keeps; set HISTORY_URL to a ledger lake to read them";

    /** For a query of {@code watches} that also has the columns of {@code history}. */
    public static final String COLUMNS = """
            (select string_agg(m.from_ledger || '-' || m.to_ledger, ',') from missing m where m.watch = watches.id and purpose <> 'NAMES') as unread,
            (select string_agg(m.from_ledger || '-' || m.to_ledger, ',') from missing m where m.watch = watches.id and purpose = 'NAMES') as unnamed,
            (select error from stretches s where error is not null and # and m.watch = watches.id) order by s.first_ledger limit 1) as history_error,
            exists (select 1 from stretches s where failures >= %d and # and m.watch = watches.id)) as stuck,
            exists (select 1 from stretches where claim is not null) as claimed""".formatted(StretchTable.TRIES).replace("#", StretchTable.IS_WANTED);

    /** From a watch's own row, as if it were the only watch. */
    public static Coverage of(Row row) {
        Ranges unread = Ranges.parse(row.textOrNull("unread"));
        Ranges missing = unread.from(row.number("wanted_from"));
        return new Coverage(
                unread,
                missing,
                Ranges.parse(row.textOrNull("unnamed")).from(row.number("wanted_from")),
                missing.size(),
                row.textOrNull("history_error"),
                row.flag("stuck"),
                row.flag("claimed"),
                HistoryPace.of(row));
    }

    /** A factory's unread ledgers may name contracts, all of whose events this watch then lacks. */
    public Coverage under(Coverage factory) {
        return new Coverage(
                unread.plus(factory.unread).plus(factory.unnamed),
                missing.plus(factory.missing).plus(factory.unnamed),
                unnamed,
                queued,
                error == null ? factory.error : error,
                stuck || factory.stuck,
                claimed,
                pace);
    }

    public Coverage among(long allQueued) {
        return new Coverage(unread, missing, unnamed, allQueued, error, stuck, claimed, pace);
    }

    /** What keeps some of them from being read. */
    public @Nullable String problem(Instant now) {
        String ofLake = missing.isEmpty() ? null : pace.problemAt(missing.first(), now);
        return ofLake == null ? error : ofLake;
    }

    /** Whether any of them is being read, or is about to be. Those that the RPC has are read even when there is no lake for the rest. */
    public boolean isBeingRead(Instant now) {
        return !missing.isEmpty()
                && pace.problemAt(missing.last(), now) == null
                && (!stuck || pace.rate(now, claimed) != null);
    }

    private @Nullable Duration left(Instant now) {
        Double rate = pace.rate(now, claimed);
        return rate == null || problem(now) != null
                ? null
                : Duration.ofSeconds((long) Math.ceil((double) queued / rate));
    }

    /** Adds {@code missing}, and {@code history}, which is null when that is empty. */
    public static ObjectNode describe(@Nullable Coverage coverage, ObjectNode json, Instant now) {
        json.set("missing", (coverage == null ? Ranges.NONE : coverage.missing).toJson());
        if (coverage == null || coverage.missing.isEmpty()) {
            return json.putNull("history");
        }
        Duration left = coverage.left(now);
        Double rate = coverage.pace.rate(now, coverage.claimed);
        json.putObject("history")
                .put("ledgers", coverage.missing.size())
                .put("ledgersPerSecond", rate == null ? null : Long.valueOf((long) Math.ceil(rate)))
                .put("doneAt", left == null ? null : Text.iso(now.plus(left)))
                .put("problem", coverage.problem(now));
        return json;
    }

    /** Empty when nothing is missing. */
    public Optional<String> words(Instant now) {
        Duration left = left(now);
        String outlook = left != null
                ? "done in about " + Text.span(left)
                : requireNonNullElse(problem(now), "waiting for `relay run` or `relay backfill` to read them");
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(Text.count(missing.size(), "ledger") + " missing (" + missing + "): " + outlook);
    }
}
