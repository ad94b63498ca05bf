package io.sorobanrelay.cli.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Openings;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Text;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A definition on real events, which pass through one at a time: what it would send, how often, and what it passes over. */
final class Trial {
    /** Among which look-ups seek opening events. */
    private static final int NEARBY = 4000;

    private final ToolContext tools;
    private final Alerting alerting;
    private final Function<RawEvent, DecodedEvent> decoder;
    private final Duration pace;
    private final int show;
    private final boolean oneTransaction;
    private final MessageRenderer renderer;
    private final AlertMail mail;
    private final WatchAlerts alerts;
    private final List<AlertTrial> ofAlerts;
    private final Deque<DecodedEvent> nearby = new ArrayDeque<>();
    private final Deque<Message> latest = new ArrayDeque<>();
    private final Map<String, Long> skipped = new TreeMap<>();
    private final Map<Destination, Long> sent = new LinkedHashMap<>();
    private @Nullable RawEvent first;
    private long events;
    private long messages;
    private long fitting;
    private long malformed;

    /** It is written only if it is among the last, since its look-ups ask the chain. */
    private record Message(@Nullable DecodedEvent event, Function<Map<String, ScVal>, MessageRenderer.Message> text) {}

    /** @param pace of the RPC's ledgers; zero if it is not known */
    Trial(
            ToolContext tools,
            Alerting alerting,
            Function<RawEvent, DecodedEvent> decoder,
            Duration pace,
            int show,
            boolean oneTransaction) {
        this.tools = tools;
        this.alerting = alerting;
        this.decoder = decoder;
        this.pace = pace;
        this.show = show;
        this.oneTransaction = oneTransaction;
        renderer = new MessageRenderer(tools.config);
        mail = new AlertMail(renderer, alerting, 0);
        alerts = WatchAlerts.rehearsing(alerting);
        ofAlerts = WatchAlerts.ofEvents(alerting).stream()
                .map(alert -> new AlertTrial(alert, oneTransaction))
                .toList();
    }

    /** Takes the events since this ledger. The RPC does not give its time, so a silence before the first is an estimate. */
    Consumer<RawEvent> from(long ledger) {
        return raw -> {
            Optional.ofNullable(raw.closedAt())
                    .ifPresent(time -> alerts.startAt(time.minus(pace.multipliedBy(raw.ledger() - ledger))));
            take(raw);
        };
    }

    void take(RawEvent raw) {
        DecodedEvent event = decoder.apply(raw);
        events++;
        fitting += event.reading() instanceof DecodedEvent.Matched ? 1 : 0;
        malformed += event.reading() instanceof DecodedEvent.Malformed ? 1 : 0;
        first = first == null ? raw : first;
        keep(nearby, event, NEARBY);
        String reason = alerting.reasonToSkip(event);
        if (reason != null) {
            skipped.merge(event.label() + ": " + reason, 1L, Long::sum);
        }
        if (!ofAlerts.isEmpty()) {
            List<Firing> firings = alerts.hear(event);
            firings.forEach(this::fired);
            ofAlerts.forEach(trial -> trial.saw(event, firings, alerts));
        } else if (reason == null) {
            send(alerting.destinations(), new Message(event, facts -> renderer.render(alerting, event, facts)));
        }
    }

    private void fired(Firing firing) {
        ofAlerts.forEach(trial -> trial.count(firing));
        send(
                alerting.destinations(firing.alert()),
                new Message(AlertMail.event(firing), facts -> mail.text(firing, facts)));
    }

    private void send(List<Destination> destinations, Message message) {
        messages++;
        destinations.stream().distinct().forEach(to -> sent.merge(to, 1L, Long::sum));
        keep(latest, message, show);
    }

    private static <T> void keep(Deque<T> last, T next, int most) {
        last.add(next);
        if (last.size() > most) {
            last.remove();
        }
    }

    /** Empty unless some events are malformed and none fits. Those that the definition does not describe count for neither. */
    Optional<String> failure() {
        return malformed > 0 && fitting == 0
                ? Optional.of("no event fits the definition: " + malformed + " of " + Text.count(events, "event")
                        + " tried " + (malformed == 1 ? "is" : "are") + " malformed")
                : Optional.empty();
    }

    /** Says whether it had any message to show. */
    boolean report(EventScanner.Walk walk, PrintStream out, PrintStream err) {
        long start = requireNonNull(walk.startLedger());
        long end = Math.max(start, requireNonNullElse(walk.end().knownLedger(), start));
        Duration span = ledgerTime(end, walk.wholeThrough()).multipliedBy(end - start + 1);
        if (!oneTransaction && walk.wholeThrough() != null) {
            alerts.startAt(walk.wholeThrough().minus(span));
            alerts.reach(walk.wholeThrough(), end).forEach(this::fired);
        }
        String of = oneTransaction
                ? Text.count(events, "event") + " of that transaction"
                : Text.count(events, "recent event");
        out.println("\nOf " + of + ", "
                + (ofAlerts.isEmpty()
                        ? messages + " would be announced."
                        : "the alerts make " + Text.count(messages, "message") + "."));
        skipped.forEach((reason, count) -> out.println("  " + count + " × " + reason));
        ofAlerts.forEach(trial -> trial.report(out));
        if (!oneTransaction && !span.isZero()) {
            out.println("Ledgers " + start + " to " + end + " are about " + Text.span(span) + ", so that is "
                    + hourly(messages, span) + " messages an hour.");
            sent.forEach((to, count) -> {
                Duration gap = to.sender().pace().gap(to.address());
                if (gap.multipliedBy(count).compareTo(span) > 0) {
                    err.println(
                            "warning: the " + to + " would get " + hourly(count, span) + " messages an hour, and takes "
                                    + hourly(1, gap)
                                    + ". They would be packed together or late; raise a threshold, or use a cooldown or a digest");
                }
            });
        }
        showLatest(out);
        return !latest.isEmpty();
    }

    /** As the events have it, where they can tell. */
    private Duration ledgerTime(long end, @Nullable Instant endTime) {
        RawEvent known = first;
        return known == null
                        || known.closedAt() == null
                        || endTime == null
                        || end <= known.ledger()
                        || !endTime.isAfter(known.closedAt())
                ? pace
                : Duration.between(known.closedAt(), endTime).dividedBy(end - known.ledger());
    }

    private static String hourly(long count, Duration span) {
        BigDecimal rate = BigDecimal.valueOf(count * 3_600_000.0 / (double) Math.max(1, span.toMillis()));
        return (rate.intValue() >= 10
                        ? rate.setScale(0, RoundingMode.HALF_UP)
                        : rate.round(new MathContext(2)).stripTrailingZeros())
                .toPlainString();
    }

    private void showLatest(PrintStream out) {
        Lookups lookups = new Lookups(new ContractReader(tools.rpc), Openings.NONE, tools.tokens()::tokens, tools.ops);
        long started = System.nanoTime();
        for (Message message : latest) {
            DecodedEvent event = message.event();
            Map<String, ScVal> facts = Map.of();
            if (event != null) {
                List<DecodedEvent> its = nearby.stream()
                        .filter(other ->
                                other.raw().contractId().equals(event.raw().contractId()))
                        .toList();
                facts = lookups.find(alerting, List.of(event), its, started).apply(event);
            }
            out.println(
                    "\n" + TelegramHtml.visibleText(message.text().apply(facts).text()));
        }
    }
}
