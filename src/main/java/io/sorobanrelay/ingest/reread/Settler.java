package io.sorobanrelay.ingest.reread;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.batch.Entry;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.KnownFacts;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.TableStates;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps asking for the facts that stored events lacked, and takes those events through the steps again once one is known. */
public final class Settler {
    private static final int FACTS_AT_ONCE = 200;
    private static final int EVENTS_AT_ONCE = 500;
    private static final int BATCHES_IN_A_TURN = 50;

    private final Config config;
    private final Writer writer;
    private final Sql sql;
    private final Supplier<Map<Long, Track>> tracks;
    private final TokenReader tokens;
    private final Ops ops;

    /** Known facts that events may still wait for. */
    private final Deque<String> known = new ArrayDeque<>();

    private final Set<String> warnings = new TreeSet<>();
    private String lastKnown = "";
    private String lastUnknown = "";
    private int batchesLeft;
    private @Nullable Batch next;

    private record Settling(Track track) implements StoredOrigin {
        @Override
        public boolean settles() {
            return true;
        }
    }

    /** @param tracks by id, of the definitions in force */
    public Settler(Config config, Writer writer, Supplier<Map<Long, Track>> tracks, TokenReader tokens, Ops ops) {
        this.config = config;
        this.writer = writer;
        this.sql = writer.database();
        this.tracks = tracks;
        this.tokens = tokens;
        this.ops = ops;
    }

    /** Begins a turn. Of very many facts, each turn takes the next few. */
    public void look() {
        Map<Long, Track> inForce = tracks.get();
        NavigableMap<String, List<Long>> unknown = WaitTable.wanted(sql, false, lastUnknown, FACTS_AT_ONCE);
        unknown.forEach((fact, watches) -> {
            if (watches.stream()
                    .flatMap(id -> Stream.ofNullable(inForce.get(id)))
                    .anyMatch(track -> mayNeed(track.watch().schema(), fact))) {
                warnings.add(warning(fact));
                if (KnownFacts.isAsked(fact)) {
                    tokens.ask(fact);
                }
            }
        });
        lastUnknown = unknown.size() < FACTS_AT_ONCE ? "" : unknown.lastKey();
        if (lastUnknown.isEmpty()) {
            ops.faults().set(Fault.FACTS, warnings);
            warnings.clear();
        }
        if (known.isEmpty()) {
            known.addAll(WaitTable.wanted(sql, true, lastKnown, FACTS_AT_ONCE).keySet());
            lastKnown = known.size() < FACTS_AT_ONCE ? "" : known.getLast();
        }
        batchesLeft = BATCHES_IN_A_TURN;
    }

    /** An edit can have taken away what needed it. */
    private static boolean mayNeed(Schema schema, String fact) {
        return switch (Facts.Kind.of(fact)) {
            case ERROR_NAME -> !schema.observed(Observed.CALL).isEmpty();
            case TOKEN ->
                schema.events().values().stream()
                        .anyMatch(event -> !event.derivation().counted().isEmpty());
            case KEPT -> schema.kept().stream().anyMatch(field -> fact.startsWith(field.origin()));
        };
    }

    /** It names no contract, since anyone can read it. */
    private static String warning(String fact) {
        return switch (Facts.Kind.of(fact)) {
            case ERROR_NAME ->
                "the specs of some contracts have not been read, so their failed calls lack `call.error`";
            case TOKEN ->
                "some tokens have not given their decimals, so their amounts are in base units, and the formulas and alerts that need those wait; the log names them";
            case KEPT ->
                "the event that named some contracts has not been read, so their events lack the fields under `keep`, and what needs those waits";
        };
    }

    public boolean hasNext() {
        next = null;
        while (next == null && batchesLeft > 0 && !known.isEmpty()) {
            String fact = known.element();
            Map<Long, Track> inForce = tracks.get();
            List<Long> waiting = WaitTable.watches(sql, fact);
            next = waiting.stream()
                    .flatMap(id -> Stream.ofNullable(inForce.get(id)))
                    .flatMap(track -> batch(track, fact).stream())
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                known.remove();
                if (waiting.isEmpty() || WaitTable.hasLost(sql, fact)) {
                    writer.run(locked ->
                            WaitTable.close(locked, fact).forEach(lost -> TableStates.noteLost(locked, lost)));
                }
            }
        }
        batchesLeft--;
        return next != null;
    }

    public Batch next() {
        return requireNonNull(next);
    }

    /** An alert that is older than any message may be is not sent. */
    private Optional<Batch> batch(Track track, String fact) {
        Set<Long> seqs = WaitTable.due(sql, fact, track.id(), EVENTS_AT_ONCE);
        if (seqs.isEmpty()) {
            return Optional.empty();
        }
        Set<Long> news = WaitTable.unannounced(sql, track.id(), seqs);
        Instant oldest = ops.now().minus(DeliverySettings.maxAge(config));
        return Optional.of(new Batch(
                new Settling(track),
                EventLog.read(sql, track.id(), seqs).stream()
                        .map(event -> Entry.ofStored(
                                track,
                                event,
                                news.contains(event.seq())
                                        && !requireNonNullElse(event.raw().closedAt(), oldest)
                                                .isBefore(oldest)))
                        .toList()));
    }
}
