package io.sorobanrelay.ingest.projection;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** State that is derived from events, and commits with them. */
public interface Projection {
    boolean follows(String contractId);

    /** What a projection needs from one event. */
    interface Input {
        RawEvent raw();
    }

    /** Called before the transaction, for each event of a contract that the projection follows. Null if the event does not concern it. */
    @Nullable
    Input read(DecodedEvent event);

    /**
     * Works out what new events change, in a transaction that holds the control row. It reads, and writes nothing itself.
     *
     * @param events as it has read them, in chain order. One that was malformed or left unapplied comes again
     *     when it is tried again, which can be after later ones
     */
    Outcome apply(Sql transaction, List<Input> events);

    /** Some of a followed contract's events will not be applied, as its position has jumped. */
    default void gap(Sql transaction, String contractId) {}

    /**
     * For {@code cursor reset}: keeps what it has derived from a contract out of sight, so that the contract starts cold. It is
     * called for every contract that is reset, followed or not.
     *
     * @param label tells this reset from others of the same contract
     */
    default void setAside(Sql transaction, String contractId, String label) {}

    /** Present while part of its state is known to be missing. {@code /ready} is then a 503 with these words. */
    default Optional<String> whyNotReady(Sql sql) {
        return Optional.empty();
    }

    sealed interface Outcome {}

    /**
     * @param unapplied with the reasons. They are kept as failed events, and tried again
     * @param committed run once a page's writes have committed
     */
    record Applied(List<Query> writes, Map<RawEvent, String> unapplied, Runnable committed) implements Outcome {}

    /**
     * It must ask the chain first, which no transaction may wait for. So nothing is written, and the transaction runs again.
     *
     * @param fetch gives a projection that has the answers
     */
    record Needs(Supplier<Projection> fetch) implements Outcome {}
}
