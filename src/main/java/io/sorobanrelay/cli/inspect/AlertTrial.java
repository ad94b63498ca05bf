package io.sorobanrelay.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Rule;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.alert.firing.Total;
import io.sorobanrelay.alert.firing.WatchAlerts;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Text;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** How often one alert fires in a {@link Trial}, and why it does not where it nearly does. */
final class AlertTrial {
    private final Alert alert;
    private final boolean everyMiss;
    private final Map<String, Misses> misses = new LinkedHashMap<>();
    private long fired;

    /** Of one cause, with the nearest. */
    private record Misses(long count, Optional<Condition.Miss> nearest, RawEvent where) {
        Misses plus(Misses other) {
            boolean nearer = other.nearest.isPresent()
                    && nearest.filter(
                                    own -> own.distance() < other.nearest.get().distance())
                            .isEmpty();
            return new Misses(count + other.count, nearer ? other.nearest : nearest, nearer ? other.where : where);
        }
    }

    /** @param everyMiss whether to explain each event, and not only those that fail a single condition */
    AlertTrial(Alert alert, boolean everyMiss) {
        this.alert = alert;
        this.everyMiss = everyMiss;
    }

    private boolean isOwn(Firing firing) {
        return firing.alert().name().equals(alert.name());
    }

    void count(Firing firing) {
        fired += isOwn(firing) ? 1 : 0;
    }

    /** @param firings what the event set off, in all the alerts */
    void saw(DecodedEvent event, List<Firing> firings, WatchAlerts alerts) {
        Rule rule = alert.rule(event).orElse(null);
        if (rule == null && everyMiss) {
            miss(event, "not one of its events", Optional.empty());
        }
        for (DecodedEvent one : alert.occurrences(event)) {
            if (!alert.hears(one)) {
                unheard(requireNonNull(rule), one);
            } else if (firings.stream().noneMatch(firing -> isOwn(firing) && one.equals(AlertMail.event(firing)))) {
                unfired(one, alerts);
            }
        }
    }

    private void unheard(Rule rule, DecodedEvent event) {
        EventValues tested = EventValues.of(event);
        List<Condition> failed = rule.conditions().stream()
                .filter(condition -> !condition.holds(tested))
                .toList();
        if (failed.isEmpty()) {
            miss(event, requireNonNull(alert.reasonToSkip(event)), Optional.empty());
        } else if (failed.size() == 1 || everyMiss) {
            failed.forEach(condition -> miss(event, "fails `" + condition.description() + "`", condition.miss(tested)));
        }
    }

    private void unfired(DecodedEvent event, WatchAlerts alerts) {
        if (alert.trigger() instanceof Trigger.Over over) {
            Total window = alerts.window(alert, event);
            String had = "it had " + Text.count(window.count(), "event")
                    + window.moves().stream()
                            .map(moved -> ", " + moved.move().path().name() + " from "
                                    + moved.from().toPlainString() + " to "
                                    + moved.to().toPlainString())
                            .collect(Collectors.joining())
                    + window.sums().stream()
                            .map(sum -> ", "
                                    + (sum.field() + " " + sum.value().toPlainString() + " " + sum.symbol()).strip())
                            .collect(Collectors.joining());
            if (window.meets(over)) {
                miss(event, "its window had fired already, or the cooldown held it back", Optional.empty());
            } else {
                miss(
                        event,
                        "its window did not reach the threshold",
                        Optional.of(new Condition.Miss(had, window.shortfall(over))));
            }
        } else if (alert.trigger() instanceof Trigger.Each) {
            miss(event, "held back by the cooldown", Optional.empty());
        } else {
            miss(
                    event,
                    alert.trigger() instanceof Trigger.Digest
                            ? "counted in its period"
                            : "it ends or prevents an absence",
                    Optional.empty());
        }
    }

    private void miss(DecodedEvent event, String cause, Optional<Condition.Miss> nearest) {
        misses.merge(event.label() + ": " + cause, new Misses(1, nearest, event.raw()), Misses::plus);
    }

    void report(PrintStream out) {
        out.println(alert.name()
                + (fired == 0 ? " would not have fired" : " would have fired " + Text.count(fired, "time")));
        misses.forEach((cause, all) -> {
            out.println("  " + all.count() + " × " + Text.brief(cause, 1000));
            all.nearest()
                    .ifPresent(
                            miss -> out.println("      " + (Double.isInfinite(miss.distance()) ? "last: " : "nearest: ")
                                    + Text.brief(miss.found(), 300) + ", in ledger "
                                    + all.where().ledger()
                                    + (all.where().txHash().isEmpty()
                                            ? ""
                                            : ", tx " + all.where().txHash())));
        });
    }
}
