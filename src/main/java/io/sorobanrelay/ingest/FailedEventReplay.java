package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.plugin.tricklepay.mirror.Snapshot;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamFold;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.store.StoreException;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries failed events again from their stored XDR. It is safe beside ingest, and beside another replay. */
public final class FailedEventReplay {
    private static final Logger LOG = LoggerFactory.getLogger(FailedEventReplay.class);
    private static final int BATCH = 200;

    static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(5), Duration.ofHours(6));

    private final Database database;
    private final Catalog catalog;
    private final @Nullable ChainStreams chain;
    private final Announcer announcer;
    private final Duration maxAge;
    private final Ops ops;
    private Instant lastLook = Instant.MIN;

    /** @param failure null when the event has been dealt with */
    public record Result(
            FailedEventTable.Failed failed, @Nullable String failure) {}

    public FailedEventReplay(Database database, Catalog catalog, @Nullable ChainStreams chain, Config config, Ops ops) {
        this.database = database;
        this.catalog = catalog;
        this.chain = chain;
        this.announcer = new Announcer(config);
        this.maxAge = Duration.ofHours(config.get(TelegramSettings.MAX_AGE_HOURS));
        this.ops = ops;
    }

    /** The oldest failures of the contracts that are followed now. */
    public List<FailedEventTable.Failed> oldest(Where where, int limit) {
        Object[] ids = catalog.contracts().stream().map(Watch::id).toArray();
        return FailedEventTable.oldest(
                database, where.and("f.contract_id in (" + Query.marks(ids.length) + ")", ids), limit);
    }

    /** The service's own retries, of events that failed only because the chain could not be read. */
    public void retryDue() {
        try {
            if (ops.now().isBefore(lastLook)) {
                database.write(FailedEventTable.dueBy(ops.now()));
            }
            lastLook = ops.now();
            List<FailedEventTable.Failed> due = new ArrayList<>(
                    FailedEventTable.due(database, requireNonNull(chain).contractId(), ops.now(), BATCH));
            due.sort(Comparator.comparing(failed -> failed.event().key()));
            long mended = replay(due).stream()
                    .filter(result -> result.failure() == null)
                    .count();
            if (mended > 0) {
                LOG.info("applied {} that had failed", Text.count(mended, "event"));
            }
        } catch (StoreException e) {
            ops.warnSampled(
                    LOG,
                    "replay",
                    "cannot retry failed events: " + ops.redactor().describe(e));
        }
    }

    /** Tries those of one contract's failures that can now be decoded, for as long as it is let. Says whether it came to their end. */
    boolean replayAll(String contractId, BooleanSupplier goOn) {
        String after = "";
        while (goOn.getAsBoolean()) {
            List<FailedEventTable.Failed> batch = FailedEventTable.after(database, contractId, after, BATCH);
            if (batch.isEmpty()) {
                return true;
            }
            replay(batch.stream()
                    .filter(failed ->
                            !(contract(failed.event()).decode(failed.event()).reading()
                                    instanceof DecodedEvent.Malformed))
                    .toList());
            after = batch.get(batch.size() - 1).event().key();
        }
        return false;
    }

    public List<Result> replay(List<FailedEventTable.Failed> failed) {
        List<Result> results = new ArrayList<>();
        for (int from = 0; from < failed.size(); from += BATCH) {
            List<FailedEventTable.Failed> batch = failed.subList(from, Math.min(failed.size(), from + BATCH));
            Map<BigInteger, Snapshot> snapshots = new HashMap<>();
            Set<BigInteger> wanted = Set.of();
            do {
                if (!wanted.isEmpty()) {
                    snapshots.putAll(requireNonNull(chain).read(wanted));
                }
                wanted = database.transaction(sql -> attempt(sql, batch, snapshots, results));
            } while (!wanted.isEmpty());
        }
        return results;
    }

    /** Writes nothing when it gives streams that must be read from the chain first. */
    private Set<BigInteger> attempt(
            Sql sql, List<FailedEventTable.Failed> batch, Map<BigInteger, Snapshot> snapshots, List<Result> results) {
        ControlTable.lock(sql);
        Map<FailedEventTable.Failed, DecodedEvent> events = new LinkedHashMap<>();
        batch.stream()
                .filter(failed -> FailedEventTable.find(sql, failed.event()).isPresent())
                .forEach(failed -> events.put(failed, contract(failed.event()).decode(failed.event())));
        List<StreamEvent> changes = events.values().stream()
                .filter(event -> contract(event.raw()).role() == Watch.Role.STREAM)
                .map(StreamEvent::of)
                .filter(Objects::nonNull)
                .toList();
        StreamTable streams = new StreamTable(sql.dialect(), chain == null ? "" : chain.contractId());
        StreamFold fold = new StreamFold(
                streams.read(sql, changes.stream().map(StreamEvent::streamId).toList()), snapshots, changes);
        if (!fold.wanted().isEmpty()) {
            return fold.wanted();
        }
        streams.write(sql, fold.changed());
        Map<RawEvent, String> unapplied = new HashMap<>();
        fold.results().stream()
                .filter(result -> result.outcome() == StreamFold.Outcome.MISSING)
                .forEach(result -> unapplied.put(result.event().decoded().raw(), result.reason()));
        Map<String, WatchState> states = WatchTable.all(sql);
        events.forEach((failed, event) -> results.add(new Result(
                failed,
                settle(
                        sql,
                        failed,
                        event,
                        unapplied.get(event.raw()),
                        requireNonNull(states.get(event.raw().contractId()))))));

        return Set.of();
    }

    private @Nullable String settle(
            Sql sql, FailedEventTable.Failed failed, DecodedEvent event, @Nullable String unapplied, WatchState state) {
        Instant retryAt = unapplied == null ? null : ops.now().plus(BACKOFF.after(failed.failures() + 1));
        FailedEventTable.Failure failure;
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            failure = new FailedEventTable.Failure(event.raw(), malformed.reason(), retryAt, false);
        } else {
            failure = unapplied == null ? null : new FailedEventTable.Failure(event.raw(), unapplied, retryAt, true);
            sql.write(EventTable.reread(List.of(event.stored(0))));
            FailedEventTable.History history =
                    FailedEventTable.find(sql, event.raw()).orElseThrow();
            // Its messages would have been queued when it failed, and are as old as that.
            if (!history.announced()
                    && event.raw().ledger() >= state.announceFrom()
                    && history.firstFailedAt().plus(maxAge).isAfter(ops.now())) {
                sql.write(OutboxTable.enqueue(
                        sql.dialect(), announcer.messages(contract(event.raw()), event, Map.of()), ops.now()));
            }
        }
        sql.write(
                failure == null
                        ? FailedEventTable.clear(event.raw())
                        : FailedEventTable.record(sql.dialect(), List.of(failure), ops.now()));
        if (failure == null) {
            sql.write(FailedEventTable.counted(Map.of(event.raw().contractId(), -1L)));
        }
        return failure == null ? null : failure.reason();
    }

    private Watch contract(RawEvent event) {
        return catalog.find(event.contractId()).orElseThrow();
    }
}
