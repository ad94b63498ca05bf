package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Observation;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A test of an event. An absent field passes none of its own. An event that passes while some fact is not known also passes once it is,
 * so nothing that was done with the event has to be undone.
 */
public sealed interface Condition {
    boolean holds(EventValues event);

    String description();

    /** The same for as long as it passes the same events, however it is shown. */
    default String identity() {
        return description();
    }

    /** Whether it may come to hold when some fact becomes known. */
    boolean isUnsettled(EventValues event);

    /** The fields that it tests. */
    Stream<String> names();

    /** What an event that fails it has instead. */
    Optional<Miss> miss(EventValues event);

    /** @param distance from passing; infinite for what is not a number */
    record Miss(String found, double distance) {
        public static final Comparator<Miss> NEAREST = Comparator.comparingDouble(Miss::distance);

        static Miss of(FieldPath path, EventValues event, double distance) {
            ScVal value = path.in(event);
            String shown =
                    value instanceof ScVoid ? "absent" : path.typeIn(event).show(value);
            return new Miss(path.name() + " was " + shown, distance);
        }
    }

    /** Of anything but a number. */
    record Value(FieldPath path, BiPredicate<ScVal, EventValues> test, String words) implements Condition {
        @Override
        public boolean holds(EventValues event) {
            ScVal value = path.in(event);
            return !(value instanceof ScVoid) && test.test(value, event);
        }

        @Override
        public String description() {
            return path.name() + " " + words;
        }

        @Override
        public String identity() {
            return path.identity() + " " + words;
        }

        @Override
        public boolean isUnsettled(EventValues event) {
            return path.isUnsettled(event);
        }

        @Override
        public Stream<String> names() {
            return Stream.of(path.name());
        }

        @Override
        public Optional<Miss> miss(EventValues event) {
            return Optional.of(Miss.of(path, event, Double.POSITIVE_INFINITY));
        }
    }

    record Numeric(FieldPath path, NumberTest test) implements Condition {
        @Override
        public String identity() {
            return path.identity() + "/" + path.type().decimals() + test.identity();
        }

        @Override
        public boolean isUnsettled(EventValues event) {
            return path.isUnsettled(event);
        }

        @Override
        public boolean holds(EventValues event) {
            BigDecimal number = path.number(event);
            return number != null && test.holds(number);
        }

        @Override
        public String description() {
            return path.name() + " " + test.words();
        }

        @Override
        public Stream<String> names() {
            return Stream.of(path.name());
        }

        @Override
        public Optional<Miss> miss(EventValues event) {
            BigDecimal number = path.number(event);
            return Optional.of(
                    Miss.of(path, event, number == null ? Double.POSITIVE_INFINITY : test.shortfall(number)));
        }
    }

    record Some(FieldPath path, Condition ofElement) implements Condition {
        @Override
        public String identity() {
            return path.identity() + " some " + ofElement.identity();
        }

        @Override
        public boolean isUnsettled(EventValues event) {
            return path.isUnsettled(event) || elements(event).anyMatch(ofElement::isUnsettled);
        }

        private Stream<EventValues> elements(EventValues event) {
            ScVal value = path.in(event);
            if (value instanceof ScMap map && path.type().wire().equals("map")) {
                return map.entries().stream().map(event::entry);
            }
            return value instanceof ScVec list ? list.items().stream().map(event::element) : Stream.empty();
        }

        @Override
        public boolean holds(EventValues event) {
            return elements(event).anyMatch(ofElement::holds);
        }

        @Override
        public String description() {
            return path.name() + " has an item where " + ofElement.description();
        }

        @Override
        public Stream<String> names() {
            return Stream.of(path.name());
        }

        @Override
        public Optional<Miss> miss(EventValues event) {
            return elements(event).flatMap(one -> ofElement.miss(one).stream()).min(Miss.NEAREST);
        }
    }

    /** How several are joined. */
    enum Join {
        ALL,
        ANY,
        NONE
    }

    record Joined(Join join, List<Condition> parts) implements Condition {
        static Condition all(List<Condition> parts) {
            return parts.size() == 1 ? parts.get(0) : new Joined(Join.ALL, parts);
        }

        @Override
        public String identity() {
            return join
                    + parts.stream().map(Condition::identity).sorted().toList().toString();
        }

        @Override
        public boolean holds(EventValues event) {
            return switch (join) {
                case ALL -> parts.stream().allMatch(part -> part.holds(event));
                case ANY -> parts.stream().anyMatch(part -> part.holds(event));
                case NONE -> parts.stream().noneMatch(part -> part.holds(event) || part.isUnsettled(event));
            };
        }

        @Override
        public boolean isUnsettled(EventValues event) {
            return join == Join.ALL
                    ? areUnsettled(parts, event)
                    : parts.stream().noneMatch(part -> part.holds(event))
                            && parts.stream().anyMatch(part -> part.isUnsettled(event));
        }

        @Override
        public String description() {
            return parts.stream()
                    .map(Condition::description)
                    .collect(Collectors.joining(
                            join == Join.ALL ? " and " : " or ", join == Join.NONE ? "not (" : "(", ")"));
        }

        @Override
        public Stream<String> names() {
            return parts.stream().flatMap(Condition::names);
        }

        @Override
        public Optional<Miss> miss(EventValues event) {
            List<Condition> against = parts.stream()
                    .filter(part -> part.holds(event) == (join == Join.NONE))
                    .toList();
            return join == Join.NONE || (join == Join.ALL && against.size() > 1)
                    ? Optional.empty()
                    : against.stream()
                            .flatMap(part -> part.miss(event).stream())
                            .min(Miss.NEAREST);
        }
    }

    /** Whether none of them has failed for good. */
    private static boolean mayHold(List<Condition> all, EventValues event) {
        return all.stream().allMatch(one -> one.holds(event) || one.isUnsettled(event));
    }

    /** Whether they do not all hold, but may when some fact becomes known. */
    static boolean areUnsettled(List<Condition> all, EventValues event) {
        return mayHold(all, event) && !all.stream().allMatch(one -> one.holds(event));
    }

    /**
     * Whether a rule with these conditions may make more of the event when some fact becomes known.
     *
     * @param lacksValue whether a value that the rule takes from the event waits for a fact too
     */
    static boolean ruleWaits(List<Condition> all, EventValues event, boolean lacksValue) {
        return lacksValue ? mayHold(all, event) : areUnsettled(all, event);
    }

    /** Those of a rule or an alert. A failed call changed nothing, so it is passed over unless they name {@code call.failed}. */
    static List<Condition> withDefaults(List<Condition> own, EventSchema event) {
        if (!(event.observation() instanceof Observation.Call) || anyNames(own, Observation.CALL_FAILED)) {
            return own;
        }
        FieldPath path = FieldPath.find(Observation.CALL_FAILED, Field.byName(event.context()))
                .orElseThrow();
        return Stream.concat(
                        own.stream(),
                        Stream.of(
                                new Value(path, (value, tested) -> value.equals(new ScVal.ScBool(false)), "is false")))
                .toList();
    }

    static boolean anyNames(List<Condition> all, String field) {
        return all.stream().flatMap(Condition::names).anyMatch(field::equals);
    }
}
