package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.delivery.Destination;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a schema's events are announced, in what words and to whom.
 *
 * @param rules by event name; with none, every event is announced in its generic form
 * @param alerts if there are any, they alone announce
 * @param configured every destination that the settings give it or its alerts, whether or not announcing is switched on
 * @param destinations where its events go now, unless an alert has its own
 * @param sinks which get every stored event
 * @param explainsSkips whether each event that it passes over is logged. Most filters pass over nearly everything
 * @param watchKey of its watch, which is part of each message's id. Empty until it is in service
 */
public record Alerting(
        Schema schema,
        Map<String, Rule> rules,
        List<Alert> alerts,
        List<Destination> configured,
        List<Destination> destinations,
        List<Destination> sinks,
        Category category,
        boolean explainsSkips,
        String watchKey) {
    /** One that tells nobody. */
    public Alerting(Schema schema, Map<String, Rule> rules) {
        this(schema, rules, List.of(), List.of(), List.of());
    }

    /** As a file has it. */
    public Alerting(
            Schema schema,
            Map<String, Rule> rules,
            List<Alert> alerts,
            List<Destination> own,
            List<Destination> sinks) {
        this(schema, rules, alerts, withThoseOf(alerts, own.stream()).toList(), own, sinks, Category.ANY, false, "");
    }

    private static Stream<Destination> withThoseOf(List<Alert> alerts, Stream<Destination> own) {
        Stream<Destination> theirs = alerts.stream()
                .flatMap(alert -> requireNonNullElse(alert.destinations(), List.<Destination>of()).stream());
        return Stream.concat(own, theirs);
    }

    /**
     * A file's, as the service runs it.
     *
     * @param chats which the settings put before the file's destinations
     * @param everywhere which they add to those of every alert
     * @param admitted which of them all may hear of it
     */
    public Alerting inService(
            List<Destination> chats, List<Destination> everywhere, Predicate<Destination> admitted, String key) {
        UnaryOperator<List<Destination>> on = given -> Stream.concat(given.stream(), everywhere.stream())
                .filter(admitted.and(Destination::isOn))
                .distinct()
                .toList();
        List<Destination> own =
                Stream.concat(chats.stream(), destinations.stream()).toList();
        return new Alerting(
                schema,
                rules,
                alerts.stream()
                        .map(alert -> alert.destinations() == null ? alert : alert.to(on.apply(alert.destinations())))
                        .toList(),
                withThoseOf(alerts, Stream.concat(own.stream(), everywhere.stream()))
                        .distinct()
                        .toList(),
                on.apply(own),
                sinks.stream().filter(Destination::isOn).distinct().toList(),
                category,
                explainsSkips,
                key);
    }

    public Alerting of(Schema other) {
        return new Alerting(other, rules, alerts, configured, destinations, sinks, category, explainsSkips, watchKey);
    }

    /** With fewer events in chats, and a log line for each that it passes over. */
    public Alerting narrowed(Category to) {
        return new Alerting(schema, rules, alerts, configured, destinations, sinks, to, true, watchKey);
    }

    public List<Destination> destinations(Alert alert) {
        return requireNonNullElse(alert.destinations(), destinations);
    }

    /** Every destination that it sends messages to now. */
    public List<Destination> audience() {
        return withThoseOf(alerts, destinations.stream()).distinct().toList();
    }

    /** Empty for an event that the schema does not read. */
    public Optional<Rule> rule(DecodedEvent event) {
        return Optional.ofNullable(event.reading() instanceof DecodedEvent.Matched ? rules.get(event.kind()) : null);
    }

    /** The look-ups that the event's template and its alerts' templates use. */
    List<Lookup> lookups(DecodedEvent event) {
        return Stream.concat(rule(event).stream(), alerts.stream().flatMap(alert -> alert.rule(event).stream()))
                .flatMap(rule -> rule.lookups().stream())
                .distinct()
                .toList();
    }

    /** Whether more may be announced of the event once the facts that it lacks are known. */
    public boolean waitsFor(DecodedEvent event) {
        return !event.lacking().isEmpty()
                && (alerts.isEmpty()
                        ? rule(event)
                                .filter(rule -> rule.announced()
                                        && Condition.areUnsettled(rule.conditions(), EventValues.of(event)))
                                .isPresent()
                        : alerts.stream().anyMatch(alert -> alert.waitsFor(event)));
    }

    public boolean hasChats() {
        return audience().stream().anyMatch(Destination::isChat);
    }

    /** Why no destination hears of the event, or null. With alerts, why none of them hears it. */
    public @Nullable String reasonToSkip(DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Malformed malformed) {
            return "malformed: " + malformed.reason();
        }
        if (!event.raw().inSuccessfulCall()) {
            return "its call failed";
        }
        if (!alerts.isEmpty()) {
            return alerts.stream().anyMatch(alert -> alert.hears(event))
                    ? null
                    : alerts.stream().anyMatch(alert -> alert.rule(event).isPresent())
                            ? "it meets no alert's conditions"
                            : "no alert is about this kind of event";
        }
        Rule rule = rule(event).orElse(null);
        if (rule == null) {
            // The network's own event is announced only by a definition that names it.
            return !schema.describesEvents() && !Observed.is(event.raw()) && !Upgrade.NAME.equals(event.name())
                    ? null
                    : "no decoder";
        }
        return rule.reasonToSkip(event);
    }

    /** Why chats do not, or null. */
    public @Nullable String reasonToSkipChats(DecodedEvent event) {
        String reason = reasonToSkip(event);
        return reason != null ? reason : category.reasonToSkip(event);
    }
}
