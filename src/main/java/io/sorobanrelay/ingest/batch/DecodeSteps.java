package io.sorobanrelay.ingest.batch;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Followers;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.Track;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Expression;
import org.apache.camel.Processor;
import org.apache.camel.support.ExpressionAdapter;

/** The steps that come before a batch's transaction. */
public record DecodeSteps(
        Lookups lookups, Announcer announcer, Followers followers, Projection projection, TokenReader tokens) {

    /** Those that run for every event, by the names that the route uses. A bean call would cost more than the step. */
    public Map<String, Object> eventSteps() {
        return Map.of(
                "decodeEvent", step((batch, entry) -> entry.decode(projection)),
                "eventKey", value(entry -> entry.key),
                "keepEvent", step(Batch::keep),
                "matchesAlert", value(Entry::isWanted),
                "selectEvent", step((batch, entry) -> entry.matched = true),
                "isInCategory", value(entry -> entry.track.alerting().category().admits(entry.decoded())),
                "selectForChats", step((batch, entry) -> entry.inCategory = true));
    }

    public List<Entry> events(@ExchangeProperty("batch") Batch batch) {
        return batch.offered;
    }

    /** Looks for the decimals and kept fields that the batch's events lacked. True if it found any, and the events must then be decoded again. */
    public boolean learn(@ExchangeProperty("batch") Batch batch) {
        boolean learnt = tokens.learn(batch.lacking());
        if (learnt) {
            batch.forgetDecoding();
        }
        return learnt;
    }

    /** Writes the messages of the events that were selected. Their look-ups share one deadline. */
    public void render(@ExchangeProperty("batch") Batch batch) {
        long started = System.nanoTime();
        Map<Entry, List<String>> followed = followed(batch);
        if (followed.isEmpty() && batch.kept.values().stream().noneMatch(entry -> entry.matched)) {
            return;
        }
        Collection<List<Entry>> byContract = batch.kept.values().stream()
                .collect(Collectors.groupingBy(entry -> List.of(entry.track.id(), entry.raw.contractId())))
                .values();
        for (List<Entry> nearby : byContract) {
            List<Entry> told = nearby.stream()
                    .filter(entry -> entry.matched || followed.containsKey(entry))
                    .toList();
            if (told.isEmpty()) {
                continue;
            }
            Track track = nearby.get(0).track;
            boolean hasChats = track.alerting().hasChats();
            List<DecodedEvent> shown = told.stream()
                    .filter(entry -> hasChats && (entry.inCategory || followed.containsKey(entry)))
                    .map(Entry::decoded)
                    .toList();
            var facts = lookups.find(
                    track.alerting(), shown, nearby.stream().map(Entry::decoded).toList(), started);
            told.forEach(entry ->
                    entry.mail = mail(entry, followed.getOrDefault(entry, List.of()), facts.apply(entry.decoded())));
        }
    }

    /** For each entry, the addresses and subjects in it that some chat follows. */
    private Map<Entry, List<String>> followed(Batch batch) {
        Map<Entry, List<String>> named = new HashMap<>();
        if (followers.isOn()) {
            batch.kept.values().stream()
                    .filter(entry -> entry.mayAnnounce()
                            && (followers.vetted() || entry.track.watch().isPublic()))
                    .forEach(entry -> named.put(
                            entry,
                            Followers.targets(entry.track.watch().source(), entry.track.alerting(), entry.decoded())));
            Set<String> wanted = followers.followed(
                    named.values().stream().flatMap(List::stream).distinct().toList());
            named.replaceAll((entry, targets) ->
                    targets.stream().filter(wanted::contains).toList());
            named.values().removeIf(List::isEmpty);
        }
        return named;
    }

    private Entry.Mail mail(Entry entry, List<String> targets, Map<String, ScVal> facts) {
        long watchId = entry.track.id();
        Alerting alerting = entry.track.alerting();
        DecodedEvent decoded = entry.decoded();
        boolean plain = entry.matched && alerting.alerts().isEmpty();
        return new Entry.Mail(
                plain && entry.inCategory
                        ? announcer.forChats(watchId, alerting, alerting.destinations(), decoded, facts)
                        : List.of(),
                plain ? announcer.forPrograms(watchId, alerting, decoded) : List.of(),
                entry.matched && !plain ? facts : null,
                targets.isEmpty() ? List.of() : followers.tell(watchId, targets, alerting, decoded, facts));
    }

    private static Processor step(BiConsumer<Batch, Entry> step) {
        return exchange ->
                step.accept(Batch.of(exchange), (Entry) exchange.getIn().getBody());
    }

    private static Expression value(Function<Entry, Object> value) {
        return new ExpressionAdapter() {
            @Override
            public Object evaluate(Exchange exchange) {
                return value.apply((Entry) exchange.getIn().getBody());
            }
        };
    }
}
