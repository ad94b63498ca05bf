package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.KnownValues;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;

/** Calls the getters under {@code reads}, by simulation. A failure is never a value: the last one stands. */
public final class GetterPoller {
    /** Public RPCs throttle bursts. */
    private static final int CALLS_IN_A_TURN = 4;

    private static final Duration LATE = Duration.ofMinutes(1);

    private final ContractReader chain;
    private final Supplier<Map<Long, Track>> tracks;
    private final Sightings sightings;
    private final Troubles troubles;
    private final Ops ops;

    /** In the order of their turns. */
    private final Queue<Turn> turns = new PriorityQueue<>(Comparator.comparing(Turn::at));

    private Map<Long, Track> known = Map.of();
    private Map<String, Getter> getters = Map.of();

    /** @param revision of its definition. An edit can keep an answer from being stored */
    private record Getter(long watchId, long revision, String contractId, Observation.Reading reading) {}

    /** @param ledger of the last answer. One that is as of an earlier ledger comes from a node that lags */
    private record Turn(String getter, Moment at, long ledger) {}

    public GetterPoller(ContractReader chain, Sql sql, Supplier<Map<Long, Track>> tracks, Ops ops) {
        this.chain = chain;
        this.tracks = tracks;
        this.sightings = new Sightings(sql, ops);
        this.troubles = new Troubles(Fault.GETTERS, ops);
        this.ops = ops;
    }

    public List<Batch> poll() {
        follow(tracks.get());
        for (int calls = 0;
                calls < CALLS_IN_A_TURN
                        && !turns.isEmpty()
                        && !ops.moment().isBefore(turns.element().at());
                calls++) {
            turns.add(call(turns.remove()));
        }
        troubles.report(getters::containsKey);
        boolean late =
                !turns.isEmpty() && ops.moment().since(turns.element().at()).compareTo(LATE) > 0;
        ops.faults()
                .set(
                        Fault.LATE_GETTERS,
                        late
                                ? List.of(
                                        "there are more getters than can be called in time, so readings are late; raise their `every`")
                                : List.of());
        return sightings.due(known);
    }

    /** A getter that an edit has changed is called at once. */
    @SuppressWarnings("ReferenceEquality") // They are read again only when they have changed.
    private void follow(Map<Long, Track> inForce) {
        if (inForce == known) {
            return;
        }
        Map<String, Getter> wanted = new HashMap<>();
        for (Track track : inForce.values()) {
            for (EventSchema event : track.watch().schema().observed(Observed.READING)) {
                track.members()
                        .contracts()
                        .forEach(id -> wanted.put(
                                track.watch().source() + ": " + event.name()
                                        + (track.watch().contractId() == null ? " of " + id : ""),
                                new Getter(track.id(), track.stored().revision(), id, (Observation.Reading)
                                        requireNonNull(event.observation()))));
            }
        }
        turns.removeIf(turn -> !Objects.equals(wanted.get(turn.getter()), getters.get(turn.getter())));
        wanted.keySet().stream()
                .filter(name -> !Objects.equals(wanted.get(name), getters.get(name)))
                .forEach(name -> turns.add(new Turn(name, ops.moment(), 0)));
        getters = wanted;
        known = inForce;
    }

    private Turn call(Turn turn) {
        Getter getter = requireNonNull(getters.get(turn.getter()));
        Observation.Reading reading = getter.reading();
        try {
            ContractReader.Returned result =
                    chain.result(getter.contractId(), reading.function(), reading.encodedArgs());
            Xdr value = Xdr.ofBase64(requireNonNull(result.value()));
            List<Xdr> topics = reading.fixedTopics().get(0);
            if (requireNonNull(known.get(getter.watchId()))
                            .watch()
                            .schema()
                            .decode(Observed.found(getter.contractId(), result.ledger(), topics, value))
                            .reading()
                    instanceof DecodedEvent.Malformed unfit) {
                return new Turn(
                        turn.getter(),
                        troubles.failed(turn.getter(), "its answer does not fit: " + unfit.reason(), Duration.ZERO),
                        turn.ledger());
            }
            troubles.succeeded(turn.getter());
            if (result.ledger() > turn.ledger()) {
                sightings.add(
                        getter.watchId(),
                        new Sightings.Sighting(
                                new KnownValues.Subject(getter.contractId(), topics),
                                value,
                                result.ledger(),
                                0,
                                ops.moment()));
            }
            return new Turn(
                    turn.getter(), ops.moment().plus(reading.every()), Math.max(turn.ledger(), result.ledger()));
        } catch (RpcException e) {
            return new Turn(turn.getter(), troubles.failed(turn.getter(), e), turn.ledger());
        }
    }
}
