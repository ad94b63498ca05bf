package io.sorobanrelay.projection;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** State that is derived from events, and commits with them. */
public interface Projection {
    boolean follows(String contractId);

    /** What it needs of one event. */
    interface Input {
        RawEvent raw();
    }

    /** Called before the transaction, for an event of a contract that it follows. Null for one that means nothing to it. */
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

    /** Those that {@code cursor reset} sets aside. Each has a {@code contract_id} and a {@code retired_} copy. */
    default List<String> tables() {
        return List.of();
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
