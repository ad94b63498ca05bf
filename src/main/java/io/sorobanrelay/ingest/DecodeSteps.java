package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Followers;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.ScVal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.support.ExpressionAdapter;

/** The steps from a fetched page to a {@link DecodedPage}. */
public record DecodeSteps(
        Config config,
        Schedule schedule,
        Lookups lookups,
        Announcer announcer,
        Followers followers,
        Projection projection) {
    /** Those that run for every event, by the names that the route uses. A bean call would cost more than the step. */
    public Map<String, Object> eventSteps() {
        Processor decode = exchange ->
                exchange.getIn().setBody(((PageEvent.Wanted) exchange.getIn().getBody()).decode(projection));
        return Map.of(
                "decodeEvent", decode,
                "eventKey", value((draft, event) -> event.key()),
                "keepEvent", step(PageDraft::keep),
                "matchesAlert", value(this::matchesAlert),
                "selectEvent", step((draft, event) -> draft.matched.add(event)),
                "isInCategory",
                        value((draft, event) ->
                                event.track().alerting().category().admits(event.decoded())),
                "selectForChats", step((draft, event) -> draft.forChats.add(event.key())));
    }

    public List<?> events(@ExchangeProperty("draft") PageDraft draft) {
        return draft.wanted;
    }

    private boolean matchesAlert(PageDraft draft, PageEvent event) {
        return draft.mayAnnounce(event) && event.track().alerting().reasonToSkip(event.decoded()) == null;
    }

    /** Writes the messages of the events that were selected. Their look-ups share one deadline. */
    public DecodedPage render(@ExchangeProperty("draft") PageDraft draft) {
        long started = System.nanoTime();
        Map<String, List<String>> followed = followed(draft);
        Set<String> matched = draft.matched.stream().map(PageEvent::key).collect(Collectors.toSet());
        Map<List<String>, List<PageEvent>> byOrigin = matched.isEmpty() && followed.isEmpty()
                ? Map.of()
                : draft.kept.values().stream()
                        .collect(Collectors.groupingBy(
                                event -> List.of(event.track().id(), event.raw().contractId())));
        for (List<PageEvent> nearby : byOrigin.values()) {
            Alerting alerting = nearby.get(0).track().alerting();
            boolean hasChats = alerting.hasChats();
            if (nearby.stream().noneMatch(draft::mayAnnounce)) {
                continue;
            }
            List<DecodedEvent> shown = nearby.stream()
                    .filter(event ->
                            hasChats && (draft.forChats.contains(event.key()) || followed.containsKey(event.key())))
                    .map(PageEvent::decoded)
                    .toList();
            var facts = lookups.find(
                    alerting, shown, nearby.stream().map(PageEvent::decoded).toList(), started);
            for (PageEvent event : nearby) {
                List<String> targets = followed.getOrDefault(event.key(), List.of());
                if (matched.contains(event.key()) || !targets.isEmpty()) {
                    draft.kept.put(
                            event.key(),
                            event.with(mail(
                                    draft,
                                    event,
                                    matched.contains(event.key()),
                                    targets,
                                    facts.apply(event.decoded()))));
                }
            }
        }
        int allowance = DeliverySettings.skipsOverflow(config)
                ? config.get(DeliverySettings.BURST_SIZE) - schedule.announced(draft.poll)
                : Integer.MAX_VALUE;
        return new DecodedPage(
                draft.poll,
                draft.fetched,
                List.copyOf(draft.kept.values()),
                draft.offered(),
                allowance,
                draft.tables,
                projection);
    }

    /** By event key, what it names that some chat follows. */
    private Map<String, List<String>> followed(PageDraft draft) {
        Map<String, List<String>> named = new HashMap<>();
        if (followers.isOn()) {
            draft.kept.values().stream()
                    .filter(event -> draft.mayAnnounce(event)
                            && (followers.vetted() || event.track().watch().isPublic()))
                    .forEach(event -> named.put(
                            event.key(),
                            Followers.targets(
                                    event.track().watch().source(),
                                    event.track().alerting(),
                                    event.decoded())));
            Set<String> wanted = followers.followed(
                    named.values().stream().flatMap(List::stream).distinct().toList());
            named.replaceAll(
                    (key, targets) -> targets.stream().filter(wanted::contains).toList());
            named.values().removeIf(List::isEmpty);
        }
        return named;
    }

    private PageEvent.Mail mail(
            PageDraft draft, PageEvent event, boolean matched, List<String> targets, Map<String, ScVal> facts) {
        Alerting alerting = event.track().alerting();
        DecodedEvent decoded = event.decoded();
        boolean plain = matched && alerting.alerts().isEmpty();
        List<OutboxMessage> forChats = plain && draft.forChats.contains(event.key())
                ? announcer.forChats(alerting, alerting.destinations(), decoded, facts)
                : List.of();
        return new PageEvent.Mail(
                forChats,
                plain ? announcer.forPrograms(alerting, decoded) : List.of(),
                matched && !plain ? facts : null,
                targets.isEmpty() ? List.of() : followers.tell(targets, alerting, decoded, facts));
    }

    private static Processor step(BiConsumer<PageDraft, PageEvent> step) {
        return exchange ->
                step.accept(PageDraft.of(exchange), (PageEvent) exchange.getIn().getBody());
    }

    private static Expression value(BiFunction<PageDraft, PageEvent, Object> value) {
        return new ExpressionAdapter() {
            @Override
            public Object evaluate(Exchange exchange) {
                return value.apply(
                        PageDraft.of(exchange), (PageEvent) exchange.getIn().getBody());
            }
        };
    }
}
