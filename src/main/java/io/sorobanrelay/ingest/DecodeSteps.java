package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.ingest.schedule.Schedule;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.watch.Catalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Catalog catalog,
        Schedule schedule,
        Lookups lookups,
        Announcer announcer,
        Projection projection) {
    /** Those that run for every event, by the names that the route uses. A bean call would cost more than the step. */
    public Map<String, Object> eventSteps() {
        Processor decode = exchange -> exchange.getIn()
                .setBody(PageEvent.of(catalog.decode((RawEvent) exchange.getIn().getBody())));
        return Map.of(
                "decodeEvent", decode,
                "eventKey", value((draft, event) -> event.key()),
                "keepEvent", step((draft, event) -> draft.kept.put(event.key(), event)),
                "matchesAlert", value(this::matchesAlert),
                "selectEvent", step((draft, event) -> draft.matched.add(event)),
                "isInCategory", value((draft, event) -> alert(event).category().admits(event.decoded())),
                "selectForChats", step((draft, event) -> draft.forChats.add(event.key())));
    }

    /** Without any that the source gave unasked. */
    public List<RawEvent> events(@ExchangeProperty("draft") PageDraft draft) {
        return draft.fetched.events().stream()
                .filter(event -> draft.poll.members().containsKey(event.contractId()))
                .toList();
    }

    private boolean matchesAlert(PageDraft draft, PageEvent event) {
        Alert alert = alert(event);
        return !alert.destinations().isEmpty()
                && PageDraft.isNews(draft.poll, event.raw())
                && alert.reasonToSkip(event.decoded()) == null;
    }

    /** Writes the messages of the events that were selected. Their look-ups share one deadline. */
    public DecodedPage render(@ExchangeProperty("draft") PageDraft draft) {
        long started = System.nanoTime();
        Map<String, PageEvent> events = new LinkedHashMap<>(draft.kept);
        draft.matched.stream()
                .collect(Collectors.groupingBy(event -> event.raw().contractId()))
                .forEach((id, matched) -> {
                    Alert alert = catalog.alert(id);
                    List<DecodedEvent> shown = matched.stream()
                            .filter(event -> alert.hasChats() && draft.forChats.contains(event.key()))
                            .map(PageEvent::decoded)
                            .toList();
                    List<DecodedEvent> nearby = draft.kept.values().stream()
                            .map(PageEvent::decoded)
                            .filter(event -> event.raw().contractId().equals(id))
                            .toList();
                    var facts = lookups.find(alert, shown, nearby, started);
                    for (PageEvent event : matched) {
                        DecodedEvent decoded = event.decoded();
                        List<OutboxMessage> forChats = draft.forChats.contains(event.key())
                                ? announcer.forChats(alert, decoded, facts.apply(decoded))
                                : List.of();
                        List<OutboxMessage> forPrograms = announcer.forPrograms(alert, decoded);
                        events.put(
                                event.key(), new PageEvent(event.key(), decoded, event.row(), forChats, forPrograms));
                    }
                });
        int allowance = DeliverySettings.skipsOverflow(config)
                ? config.get(DeliverySettings.BURST_SIZE) - schedule.announced(draft.poll)
                : Integer.MAX_VALUE;
        return new DecodedPage(draft.poll, draft.fetched, List.copyOf(events.values()), allowance, projection);
    }

    private Alert alert(PageEvent event) {
        return catalog.alert(event.raw().contractId());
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
