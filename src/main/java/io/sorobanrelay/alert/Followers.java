package io.sorobanrelay.alert;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.outbox.FollowTable;
import io.sorobanrelay.delivery.outbox.FollowerMail;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.time.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells chats of the events that name what they follow.
 *
 * @param kind the sender of their messages
 * @param vetted whether only chats that the operator has listed can follow, which lets them follow private definitions too
 */
public record Followers(FollowerSender kind, boolean vetted, Announcer announcer, Sql sql, Clock clock) {
    /** A transaction that names more is a batch, and a statement takes only so many parameters. */
    private static final int MAX_TARGETS = 5000;

    public boolean isOn() {
        return kind.isOn("");
    }

    /** Whether its events are public already, in a Telegram chat. Wallets are their owner's own business. */
    public static boolean mayFollow(Alerting alerting) {
        return alerting.schema().wallets() == null && hasChat(alerting.audience());
    }

    private static boolean hasChat(List<Destination> destinations) {
        return destinations.stream().anyMatch(one -> one.sender() instanceof TelegramSender);
    }

    /** Whether a chat could hear of such an event, were there no conditions. */
    private static boolean couldBeInAChat(Alerting alerting, DecodedEvent event) {
        boolean announced = alerting.rule(event)
                .map(Rule::announced)
                .orElse(!alerting.schema().describesEvents()
                        && !Observed.is(event.raw())
                        && event.reading() instanceof DecodedEvent.Unknown);
        return !event.isUndone()
                && alerting.category().admitsForFollowers(event)
                && (announced
                        || alerting.alerts().stream()
                                .anyMatch(alert ->
                                        alert.rule(event).isPresent() && hasChat(alerting.destinations(alert))));
    }

    /** Events give a muxed recipient as its account or contract and its id. */
    public static String ofAddress(String address) {
        return StrKeys.muxed(address)
                .map(muxed -> muxed.holder() + "/" + muxed.id())
                .orElse(address);
    }

    /** @param source its watch's short name */
    public static String ofSubject(String source, String subject) {
        return source.toLowerCase(Locale.ROOT) + ":" + subject;
    }

    /** All that an event names, by which it could be followed. */
    public static List<String> targets(String source, Alerting alerting, DecodedEvent event) {
        DecodedEvent.Content content = event.content();
        if (content == null || !mayFollow(alerting) || !couldBeInAChat(alerting, event)) {
            return List.of();
        }
        Set<String> targets = new LinkedHashSet<>();
        Optional.ofNullable(event.subject()).ifPresent(subject -> targets.add(ofSubject(source, subject)));
        Map<String, ScVal> fields = EventValues.of(event).fields();
        if (fields.get("to") instanceof ScAddress to && fields.get("to_muxed_id") instanceof ScInt id) {
            targets.add(to.strkey() + "/" + id.value());
        }
        addresses(new ScVec(List.of(new ScVec(content.topics()), content.value())), targets);
        return targets.stream().limit(MAX_TARGETS).toList();
    }

    private static void addresses(ScVal value, Set<String> found) {
        if (value instanceof ScAddress address) {
            found.add(ofAddress(address.strkey()));
            StrKeys.muxed(address.strkey()).ifPresent(muxed -> found.add(muxed.holder()));
        } else if (value instanceof ScVec list) {
            list.items().forEach(item -> addresses(item, found));
        } else if (value instanceof ScMap map) {
            map.entries().forEach(entry -> addresses(new ScVec(List.of(entry.key(), entry.value())), found));
        }
    }

    /** The targets that at least one chat follows. */
    public Set<String> followed(List<String> targets) {
        return FollowTable.followed(sql, targets);
    }

    /** Statements that queue the event's message for the followers of these targets. A chat that gets the message anyway is left out. */
    public List<Query> tell(
            long watchId, List<String> targets, Alerting alerting, DecodedEvent event, Map<String, ScVal> facts) {
        Stream<Destination> hearing = alerting.alerts().isEmpty()
                ? alerting.destinations().stream().filter(any -> alerting.reasonToSkip(event) == null)
                : alerting.alerts().stream()
                        .filter(alert -> !alert.dependsOnOrder() && alert.hears(event))
                        .flatMap(alert -> alerting.destinations(alert).stream());
        List<String> told = hearing.filter(to -> to.sender() instanceof TelegramSender)
                .map(to -> new Destination(kind, to.address()).key())
                .toList();
        return announcer.forChats(watchId, alerting, List.of(new Destination(kind, "")), event, facts).stream()
                .map(message -> FollowerMail.enqueue(message, targets, told, clock.instant()))
                .toList();
    }

    /** Those who follow a subject of a definition go on doing so under its new name. */
    public static void rename(Locked sql, String source, String to) {
        FollowTable.retarget(sql, ofSubject(source, ""), ofSubject(to, ""));
    }
}
