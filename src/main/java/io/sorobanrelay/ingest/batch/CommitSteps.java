package io.sorobanrelay.ingest.batch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.Discoveries;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.log.Failure;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Fold;
import io.sorobanrelay.table.source.DueBalances;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.slf4j.LoggerFactory;

/**
 * The steps of a batch's transaction, in their order, and those that come between two runs of it.
 *
 * @param wake is told of each destination that has new mail
 */
public record CommitSteps(
        Config config,
        Writer writer,
        Supplier<Sql> transaction,
        Projection projection,
        MessageRenderer renderer,
        RecentEvents recent,
        KnownTerms terms,
        ManagedLists lists,
        Consumer<String> wake,
        Ops ops) {

    public Query lock() {
        return writer.lock();
    }

    /** Works out for which watches the batch still holds, and which of its events are new to them. It only reads. */
    public Commit admit(@Body List<Map<String, Object>> control, @ExchangeProperty("batch") Batch batch) {
        Commit commit = new Commit(batch, ControlTable.locked(transaction.get(), control), ops.now());
        Map<Long, List<Entry>> entries =
                batch.kept.values().stream().collect(Collectors.groupingBy(entry -> entry.track.id()));
        List<Track> tracks = new ArrayList<>(batch.origin.tracks());
        tracks.sort(Comparator.comparing(track -> track.factories().size()));
        for (Track track : tracks) {
            StoredWatch row = commit.rows.get(track.id());
            Share share = row == null ? null : new Share(track, row, entries.getOrDefault(track.id(), List.of()));
            if (share != null && isMatchedRightly(share, commit.sql) && batch.origin.admit(commit, share)) {
                share.compare(commit.sql, batch.origin);
                commit.shares.put(track.id(), share);
            }
        }
        return commit;
    }

    /** A write to a managed list has promised every later ledger, so a batch whose conditions it changes is prepared again. */
    private boolean isMatchedRightly(Share share, Sql sql) {
        if (share.track().watch().lists().tested().isEmpty()) {
            return true;
        }
        lists.refresh(sql);
        return share.entries.stream().allMatch(entry -> entry.matched == entry.isWanted());
    }

    /** History is not applied, since a projection follows the chain's present state. One that must ask the chain writes nothing. */
    public void project(@ExchangeProperty("commit") Commit commit) {
        List<Projection.Input> inputs = commit.fresh().stream()
                .map(entry -> entry.input)
                .filter(Objects::nonNull)
                .toList();
        if (!inputs.isEmpty() && commit.batch.origin.kind() != Origin.Kind.HISTORY) {
            commit.outcome =
                    requireNonNullElse(commit.batch.knowing, projection).apply(commit.sql, inputs);
        }
        if (isApplied(commit)) {
            commit.applied().writes().forEach(commit.sql::write);
        }
    }

    public boolean isApplied(@ExchangeProperty("commit") Commit commit) {
        return commit.outcome instanceof Projection.Applied;
    }

    /** Adds the new events to the log, brings the rows of the others up to date, and records which have failed. */
    public void store(@ExchangeProperty("commit") Commit commit) {
        Locked sql = commit.sql;
        List<Share.Standing> added = commit.entries().stream()
                .map(entry -> requireNonNull(commit.standing(entry)))
                .filter(standing -> standing.before == null)
                .toList();
        if (!added.isEmpty()) {
            long seq = ControlTable.reserve(sql, added.size());
            Map<Long, Long> lastSeqs = new HashMap<>();
            Set<String> contracts = new HashSet<>();
            for (Share.Standing standing : added) {
                standing.row = standing.row.at(seq++);
                lastSeqs.put(standing.row.watchId(), standing.row.seq());
                contracts.add(standing.row.raw().contractId());
            }
            sql.write(EventLog.add(
                    sql.dialect(),
                    added.stream().map(standing -> standing.row).toList(),
                    AddressTable.ids(sql, contracts)));
            sql.write(WatchTable.storedThrough(lastSeqs));
        }
        for (Share share : commit.shares()) {
            // The search index has no addresses of an event that could not be read.
            sql.write(EventLog.revise(
                    share.rows(standing -> standing.before != null && !standing.before.equals(standing.row))));
            sql.write(EventLog.revise(mended(share)));
            recordFailures(commit, share);
        }
    }

    private static List<StoredEvent> mended(Share share) {
        return share.standings.entrySet().stream()
                .filter(one -> one.getValue().fresh
                        && one.getValue().failure != null
                        && !one.getValue().failure.decoded()
                        && !one.getKey().isMalformed())
                .map(one -> one.getValue().row)
                .toList();
    }

    private void recordFailures(Commit commit, Share share) {
        List<Long> replaced = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        // A failure says that derived state may be wrong, which it is not for an event that has been applied.
        boolean findsMore = commit.batch.origin.findsFailures()
                && !projection.follows(share.row().key());
        Map<RawEvent, String> unapplied = commit.applied().unapplied();
        share.standings.forEach((entry, standing) -> {
            String refusal = entry.input == null || unapplied.isEmpty() ? null : unapplied.get(entry.raw);
            String reason = entry.malformed != null ? entry.malformed : refusal;
            if (standing.fresh && standing.failure != null) {
                replaced.add(standing.row.seq());
            }
            if (reason != null && (standing.fresh || (findsMore && standing.failure == null))) {
                boolean decoded = !entry.isMalformed() || !standing.fresh;
                boolean announced = decoded || (!entry.news && standing.failure == null);
                failures.add(Failure.of(
                        standing.row, standing.failure, reason, refusal != null, decoded, announced, commit.now));
            }
        });
        FailedEventTable.replace(commit.sql, share.row().id(), replaced, failures, commit.now);
        commit.failures.addAll(failures);
    }

    /** Applies the batch's events to tables. */
    public void fold(@ExchangeProperty("commit") Commit commit) {
        Origin origin = commit.batch.origin;
        for (Share share : commit.shares()) {
            Track track = share.track();
            Set<String> names = new HashSet<>();
            Map<StoredEvent, StoredEvent> redirected = new HashMap<>();
            for (Share.Standing standing : share.standings.values()) {
                names.add(String.valueOf(standing.row.name()));
                if (standing.before != null && !standing.before.direction().equals(standing.row.direction())) {
                    redirected.put(standing.row.with(standing.before.direction()), standing.row);
                }
            }
            Fold fold = new Fold(commit.sql, track.id(), track.watch().schema(), track.tables(), names);
            fold.add(reader -> origin.unread(share, reader), commit.batch.changes(track));
            fold.settle(origin.settles() ? share.rows() : List.of());
            fold.addMended(mended(share));
            fold.redirect(redirected);
            if (origin.kind() == Origin.Kind.HISTORY || origin.kind() == Origin.Kind.LATE) {
                fold.noteUncounted(share.added());
            }
            commit.sql.write(WaitTable.want(share.lacking()));
            KnownValues.note(commit.sql, track.watch().schema(), share.added(), origin.kind() != Origin.Kind.HISTORY);
            Wallets wallets = track.watch().schema().wallets();
            if (wallets != null
                    && !wallets.balances().isEmpty()
                    && (origin.kind() == Origin.Kind.LIVE || origin.kind() == Origin.Kind.LATE)) {
                commit.sql.write(DueBalances.moved(
                        track.id(),
                        wallets,
                        share.rows().stream().map(StoredEvent::raw).toList()));
            }
        }
    }

    /** Adds each contract that a factory's event names to the watches that discover it, and stores the fields that they {@code keep}. */
    public void discover(@ExchangeProperty("commit") Commit commit) {
        for (Share share : commit.shares()) {
            share.track()
                    .discoverers()
                    .forEach((id, group) -> Discoveries.named(group, share.naming(group), named -> {
                        StoredWatch row = WatchTable.get(commit.sql, id);
                        boolean isItsFactory = Objects.equals(
                                row.discovering().factory(), share.row().id());
                        if (isItsFactory
                                && Discoveries.add(
                                        commit.sql,
                                        row,
                                        named,
                                        Math.max(row.state().announceFrom(), newsFrom(commit, share)))) {
                            commit.grown.add(id);
                        }
                        return isItsFactory;
                    }));
            share.track().discoverers().values().stream()
                    .filter(group -> !group.schema().kept().isEmpty())
                    .forEach(group -> share.naming(group)
                            .forEach(event -> commit.sql.write(KnownFacts.addKept(Discoveries.kept(group, event)))));
        }
    }

    /** From which ledger the events of a contract that this share names are news. */
    private long newsFrom(Commit commit, Share factory) {
        WatchState state = factory.row().state();
        return switch (commit.batch.origin.kind()) {
            case LIVE, LATE, READ -> state.announceFrom();
            case HISTORY -> Long.MAX_VALUE;
            // As at a cold start.
            case STORED -> requireNonNullElse(state.chainLedger(), 0L) - config.get(WatchSettings.LOOKBACK_LEDGERS);
        };
    }

    /** Runs the alerts, and queues the messages of the events that are news. */
    public void announce(@ExchangeProperty("commit") Commit commit) {
        int allowance = DeliverySettings.skipsOverflow(config)
                ? config.get(DeliverySettings.BURST_SIZE) - commit.batch.origin.announced()
                : Integer.MAX_VALUE;
        commit.announcements = Announcements.queue(commit, renderer, allowance);
    }

    public void advance(@ExchangeProperty("commit") Commit commit) {
        commit.batch.origin.advance(commit);
    }

    public boolean needsChain(@ExchangeProperty("commit") Commit commit) {
        return !isApplied(commit);
    }

    public void askChain(@ExchangeProperty("commit") Commit commit) {
        commit.batch.knowing = ((Projection.Needs) commit.outcome).fetch().get();
    }

    /** Once the transaction has committed. */
    public void committed(@ExchangeProperty("commit") Commit commit) {
        recent.learn(commit);
        terms.add(commit.addedTerms());
        Announcements queued = commit.announcements;
        queued.messages().stream().map(OutboxMessage::destination).distinct().forEach(wake);
        queued.fired()
                .forEach(alert ->
                        ops.meters().alertFirings(alert.get(0), alert.get(1)).increment());
        if (queued.capped() > 0) {
            String events = Text.count(queued.capped(), "event");
            String label = Track.label(commit.batch.origin.tracks());
            ops.audit().record(AuditKind.CAP_REACHED, label, events + " not announced");
            LoggerFactory.getLogger(CommitSteps.class)
                    .warn(
                            "{}: {} beyond MAX_NOTIFICATIONS_PER_CYCLE stored and not announced, as NOTIFY_OVERFLOW=skip asks",
                            label,
                            events);
        }
        commit.batch.origin.committed(commit);
    }
}
