package io.sorobanrelay.alert.firing;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.MessageTemplate;
import io.sorobanrelay.alert.Rule;
import io.sorobanrelay.alert.TemplateValues;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.common.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a chat is told when an alert fires, as a draft in Telegram HTML. */
record AlertText(MessageRenderer renderer, Schema schema) {
    private static final int MAX_ASSETS = 50;
    private static final String MISSING =
            "⚠️ Some ledgers of this period are missing, so these figures may be too low.";

    String draft(Firing firing, Map<String, ScVal> facts) {
        Alert alert = firing.alert();
        Map<String, String> values = new HashMap<>(Map.of(
                "alert.name", alert.name(), "alert.held", firing.held() == 0 ? "" : Long.toString(firing.held())));
        MessageTemplate own = alert.template();
        String text;
        if (firing instanceof Firing.OnEvent fired) {
            Rule rule = alert.rule(fired.event()).orElseThrow();
            own = rule.template();
            text = onEvent(fired, rule, facts, values);
        } else if (firing instanceof Firing.Digest digest) {
            text = digest(digest, values);
        } else {
            text = absence(firing, values);
        }
        return firing.held() == 0 || (own != null && own.shows("alert.held"))
                ? text
                : text + "\n<i>" + firing.held() + " more held back since the last one</i>";
    }

    private String onEvent(Firing.OnEvent fired, Rule rule, Map<String, ScVal> facts, Map<String, String> values) {
        Alert alert = fired.alert();
        EventValues event = EventValues.of(fired.event());
        Function<FieldPath, String> shown = path -> TemplateValues.draft(path.declaredIn(event), path.in(event));
        values.put("alert.by", alert.by().stream().map(shown).collect(Collectors.joining(", ")));
        String head = "";
        if (alert.trigger() instanceof Trigger.Over over && fired.window() != null) {
            values.put("alert.window", Spans.show(over.window()));
            put(values, List.of(fired.window()));
            List<Total.Moved> moves = fired.window().moves();
            moves.stream()
                    .limit(1)
                    .forEach(first -> values.putAll(Map.of(
                            "alert.from",
                            amount(first.from(), first.symbol()),
                            "alert.to",
                            amount(first.to(), first.symbol()),
                            "alert.percent",
                            first.percent())));
            head = title("🚨", alert) + ": "
                    + (moves.isEmpty()
                            ? Text.count(fired.window().count(), "event")
                            : moves.stream().map(AlertText::moved).collect(Collectors.joining(" and ")))
                    + " within "
                    + Spans.show(over.window())
                    + alert.by().stream()
                            .map(path -> "\n" + path.name() + ": " + shown.apply(path))
                            .collect(Collectors.joining())
                    + sums(fired.window()) + "\n\nThe latest:\n";
        }
        Each each = rule.each();
        if (each != null) {
            head += "Item of " + each.path().name() + ": "
                    + TemplateValues.draft(each.item().type(), event.fields().getOrDefault(Each.NAME, ScVoid.VOID))
                    + "\n";
        }
        return (alert.worded() ? "" : head) + renderer.draft(schema, rule, fired.event(), facts, values);
    }

    /** A template that does not ask whether the absence has ended would say the opposite of the truth when it has. */
    private String absence(Firing firing, Map<String, String> values) {
        Alert alert = firing.alert();
        boolean ended = firing instanceof Firing.Resumed;
        Instant since = firing instanceof Firing.Resumed resumed ? resumed.since() : ((Firing.Absence) firing).since();
        String lasted = Spans.show(Duration.between(since, firing.at()));
        values.putAll(
                Map.of("alert.since", Text.readable(since), "alert.for", lasted, "alert.resumed", ended ? "yes" : ""));
        MessageTemplate own = alert.template();
        if (own != null && (!ended || own.shows("alert.resumed"))) {
            return own.render(schema.name(), values);
        }
        return firing instanceof Firing.Resumed resumed
                ? title("✅", alert) + ": " + Inert.mark(resumed.event().label()) + " again, after " + lasted
                : title("⏰", alert) + ": no " + Inert.mark(alert.events()) + " for " + lasted + ", since "
                        + Text.readable(since);
    }

    private String digest(Firing.Digest digest, Map<String, String> values) {
        put(values, digest.totals());
        values.putAll(Map.of(
                "alert.from",
                Text.readable(digest.from()),
                "alert.to",
                Text.readable(digest.at()),
                "alert.missing",
                digest.missing() ? "yes" : ""));
        MessageTemplate own = digest.alert().template();
        StringBuilder text = new StringBuilder();
        if (own != null) {
            text.append(own.render(schema.name(), values));
        } else {
            text.append(title("📊", digest.alert()) + ": " + Text.count(digest.count(), "event") + "\n"
                    + Text.readable(digest.from()) + " to " + Text.readable(digest.at()));
            digest.totals().stream()
                    .limit(MAX_ASSETS)
                    .forEach(total -> text.append(sums(total))
                            .append(total.asset() == null ? "" : ", in " + Text.count(total.count(), "event")));
            text.append(more(digest.totals(), "\n"));
        }
        if (digest.countedFrom().isAfter(digest.from())) {
            text.append("\n<i>Counted from " + Text.readable(digest.countedFrom()) + ", when this alert began.</i>");
        }
        return text + (digest.missing() && (own == null || !own.shows("alert.missing")) ? "\n" + MISSING : "");
    }

    private static void put(Map<String, String> values, List<Total> totals) {
        values.put(
                "alert.count",
                Long.toString(totals.stream().mapToLong(Total::count).sum()));
        totals.stream()
                .limit(MAX_ASSETS)
                .flatMap(total -> total.sums().stream())
                .forEach(sum ->
                        values.merge("alert.sum." + sum.field(), amount(sum), (some, next) -> some + ", " + next));
        values.replaceAll((name, shown) -> name.startsWith("alert.sum.") ? shown + more(totals, " ") : shown);
    }

    private static String more(List<Total> totals, String before) {
        return totals.size() > MAX_ASSETS
                ? before + "… and " + Text.count(totals.size() - MAX_ASSETS, "more asset")
                : "";
    }

    private String title(String sign, Alert alert) {
        return sign + " <b>" + alert.name() + "</b> on " + TelegramHtml.escape(schema.name());
    }

    private static String sums(Total total) {
        return total.sums().stream()
                .map(sum -> "\nTotal " + TelegramHtml.escape(sum.field()) + ": <b>" + amount(sum) + "</b>")
                .collect(Collectors.joining());
    }

    private static String moved(Total.Moved one) {
        return one.move().path().name() + (one.to().compareTo(one.from()) > 0 ? " rose <b>" : " fell <b>")
                + one.percent().replace("-", "") + "%</b>, from " + amount(one.from(), one.symbol()) + " to "
                + amount(one.to(), one.symbol()) + ",";
    }

    private static String amount(Total.Sum sum) {
        return amount(sum.value(), sum.symbol());
    }

    private static String amount(BigDecimal value, String symbol) {
        return (value.toPlainString() + " " + Inert.mark(symbol)).strip();
    }
}
