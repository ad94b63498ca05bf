package io.sorobanrelay.alert;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.condition.Move;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.platform.common.Spans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a definition's {@code alerts}.
 *
 * @param rules the events that it hears, by name. In a definition with no events, {@link #ANY_EVENT} stands for them all
 * @param by what it keeps a window and a cooldown for
 * @param cooldown zero for none
 * @param template its own, for an absence or a digest. For the other kinds that is in each rule
 * @param worded whether it has a template of its own
 * @param implied whether it is one of the two that share the movements of wallets whose file has no alerts
 * @param destinations null for those of its file
 */
public record Alert(
        String name,
        Map<String, Rule> rules,
        Trigger trigger,
        List<FieldPath> by,
        List<FieldPath> sums,
        Duration cooldown,
        @Nullable MessageTemplate template,
        boolean worded,
        boolean silent,
        Notice.Severity severity,
        boolean implied,
        @Nullable List<Destination> destinations) {
    static final String ANY_EVENT = "*";

    /** Empty for a kind of event that it does not hear. */
    public Optional<Rule> rule(DecodedEvent event) {
        if (event.reading() instanceof DecodedEvent.Malformed || !event.raw().inSuccessfulCall()) {
            return Optional.empty();
        }
        Rule named = event.name() == null ? null : rules.getOrDefault(event.name(), rules.get(event.kind()));
        Rule rule = named != null || Upgrade.NAME.equals(event.name()) || Observed.is(event.raw())
                ? named
                : rules.get(ANY_EVENT);
        // An event that no match claims can still have the first topic that is another's key.
        return Optional.ofNullable(rule)
                .filter(found -> found.isGeneric() || event.reading() instanceof DecodedEvent.Matched);
    }

    /** What it looks at: the event, each of the event's items, or nothing. An item stands for itself. */
    public List<DecodedEvent> occurrences(DecodedEvent event) {
        return rule(event)
                .map(rule -> rule.each() == null || event.item() >= 0
                        ? List.of(event)
                        : rule.each().of(event))
                .orElse(List.of());
    }

    /** Of an event with items, whether it hears any. */
    public boolean hears(DecodedEvent event) {
        return occurrences(event).stream().anyMatch(one -> reasonToSkip(one) == null);
    }

    /** Why this alert skips one of the {@link #occurrences}, or null if it does not. */
    public @Nullable String reasonToSkip(DecodedEvent occurrence) {
        String reason = rule(occurrence).orElseThrow().reasonToSkip(occurrence);
        EventValues tested = EventValues.of(occurrence);
        if (reason == null && isUnsettled(tested)) {
            return "it waits for a token's decimals or a kept field";
        }
        return reason == null && moves().stream().anyMatch(move -> move.path().number(tested) == null)
                ? "it has no value to compare"
                : reason;
    }

    private boolean isUnsettled(EventValues tested) {
        return Stream.concat(by.stream(), measured().stream()).anyMatch(path -> path.isUnsettled(tested));
    }

    /** Whether it may hear more of the event once the facts that the event lacks are known. */
    boolean waitsFor(DecodedEvent event) {
        return rule(event)
                .filter(rule -> (rule.each() != null && rule.each().path().isUnsettled(EventValues.of(event)))
                        || occurrences(event).stream()
                                .map(EventValues::of)
                                .anyMatch(
                                        tested -> Condition.ruleWaits(rule.conditions(), tested, isUnsettled(tested))))
                .isPresent();
    }

    public List<Move> moves() {
        return trigger instanceof Trigger.Over over ? over.moves() : List.of();
    }

    /** Its sums, and then the values of its moves. */
    public List<FieldPath> measured() {
        return moves().isEmpty()
                ? sums
                : Stream.concat(sums.stream(), moves().stream().map(Move::path)).toList();
    }

    /** Whether one event's fate can depend on those before it. */
    public boolean dependsOnOrder() {
        return !(trigger instanceof Trigger.Each) || !cooldown.isZero();
    }

    /** The events that it hears, as words. */
    public String events() {
        return rules.containsKey(ANY_EVENT) ? "event" : String.join(" or ", rules.keySet());
    }

    /** All that decides when it fires, in whole sentences. */
    public List<String> description() {
        Map<String, String> eventsByConditions = new LinkedHashMap<>();
        rules.forEach((event, rule) -> eventsByConditions.merge(
                rule.description(), event.equals(ANY_EVENT) ? "event" : event, (some, next) -> some + ", " + next));
        String events = eventsByConditions.entrySet().stream()
                .map(some -> some.getValue().replaceFirst(", ([^,]*)$", " or $1") + some.getKey())
                .collect(Collectors.joining(", or "));
        List<String> sentences = new ArrayList<>(List.of(trigger.description(events, sums)));
        if (!cooldown.isZero()) {
            sentences.add("After it fires, it stays quiet for " + Spans.inWords(cooldown) + ".");
        }
        if (!by.isEmpty()) {
            sentences.add(by.stream()
                    .map(FieldPath::name)
                    .collect(Collectors.joining("\" and \"", "Each value of \"", "\" is counted separately.")));
        }
        return sentences;
    }

    /** Its state is kept while this stays the same, so a change of words or destinations loses no window or digest. */
    public String fingerprint() {
        Stream<String> heard = rules.entrySet().stream()
                .map(rule -> rule.getKey()
                        + new Condition.Joined(
                                        Condition.Join.ALL, rule.getValue().conditions())
                                .identity()
                        + Optional.ofNullable(rule.getValue().each())
                                .map(each -> " each " + each.path().identity())
                                .orElse(""));
        return DigestUtils.sha256Hex(heard.sorted().toList()
                + trigger.identity()
                + cooldown
                + by.stream().map(FieldPath::identity).toList()
                + sums.stream()
                        .map(sum -> sum.identity() + "/" + sum.type().decimals())
                        .toList());
    }

    Alert to(List<Destination> others) {
        return new Alert(name, rules, trigger, by, sums, cooldown, template, worded, silent, severity, implied, others);
    }
}
