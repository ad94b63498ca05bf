package io.sorobanrelay.ingest.watch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.platform.store.Row;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A row of {@code watches}, whose columns are explained in the migration. */
public record StoredWatch(
        long id,
        String name,
        boolean isPublic,
        WatchState state,
        @Nullable Instant leftAt,
        long revision,
        long cohort,
        long lastSeq,
        long jumps,
        long untracedLedger,
        @Nullable Long firstLedger,
        long defaultStart,
        Digests digests,
        List<String> destinations,
        Discovering discovering) {

    /**
     * How its contracts are discovered. Both texts are empty if none are.
     *
     * @param rule the factory's id, and the names of the event and the field
     * @param shape the same by the event's topics and the field's place, which stay the same when they are renamed
     */
    public record Discovering(@Nullable Long factory, String rule, String shape) {
        public static final Discovering NONE = new Discovering(null, "", "");

        public static Discovering of(Catalog catalog, Watch group, ToLongFunction<Watch> ids) {
            Scope.Discovery discovery = group.scope().discovery();
            if (discovery == null) {
                return NONE;
            }
            Watch factory = catalog.factory(group).orElseThrow();
            long id = ids.applyAsLong(factory);
            EventSchema event = requireNonNull(factory.schema().events().get(discovery.event()));
            return new Discovering(
                    id,
                    id + " " + discovery.event() + " " + discovery.field(),
                    id + " " + event.match()
                            + event.allFields().stream()
                                    .map(Field::name)
                                    .toList()
                                    .indexOf(discovery.field()));
        }

        /** Whether both name the same contracts. */
        public boolean isLike(Discovering other) {
            return factory != null && (rule.equals(other.rule) || shape.equals(other.shape));
        }
    }

    static StoredWatch of(Row row) {
        String cursor = row.textOrNull("rpc_cursor");
        String destinations = row.text("destinations");
        return new StoredWatch(
                row.number("id"),
                row.text("name"),
                row.flag("is_public"),
                new WatchState(
                        row.text("watch_key"),
                        cursor == null
                                ? new Position.FromLedger(row.number("start_ledger"))
                                : Position.ofCursor(cursor),
                        row.flag("rewound"),
                        EventId.parse(row.textOrNull("high_water")),
                        row.number("announce_from"),
                        row.numberOrNull("last_event_ledger"),
                        row.numberOrNull("chain_ledger"),
                        row.instantOrNull("chain_time"),
                        row.instantOrNull("polled_at")),
                row.instantOrNull("left_at"),
                row.number("revision"),
                row.number("cohort"),
                row.number("last_seq"),
                row.number("jumps"),
                row.number("untraced_ledger"),
                row.numberOrNull("first_ledger"),
                row.number("default_start"),
                new Digests(row.text("definition"), row.textOrNull("listed_with"), row.text("alerts")),
                destinations.isEmpty() ? List.of() : List.of(destinations.split(",", -1)),
                new Discovering(row.numberOrNull("factory"), row.text("discovery"), row.text("discovery_shape")));
    }

    public String key() {
        return state.key();
    }

    public boolean isFollowed() {
        return leftAt == null;
    }

    /** The last place that its cursor has passed. */
    public EventId readThrough() {
        return requireNonNullElse(
                state.position().readThrough(), EventId.endOf(requireNonNullElse(state.chainLedger(), 0L)));
    }

    /** Empty unless a ledger that was read for its calls lacked diagnostics. */
    public Optional<String> untraced() {
        return untraced(untracedLedger);
    }

    /** @param untracedLedger 0 for none */
    public static Optional<String> untraced(long untracedLedger) {
        return Optional.of("ledger " + untracedLedger
                        + " had no diagnostics, so only its top-level calls were seen, and no error's cause")
                .filter(any -> untracedLedger > 0);
    }

    /** Every member that it has now. */
    public Need.Cohorts everyone() {
        return Need.Cohorts.through(cohort);
    }

    /** Whether it is a private list of wallets, whose events that definition would show to anyone. */
    boolean isHiddenFrom(Watch other) {
        return Scope.isOfWallets(key()) && !isPublic && other.isPublic();
    }
}
