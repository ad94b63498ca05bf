package io.sorobanrelay.plugin.mimir.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.Rule;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.DecodedEvent.Matched;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Events as the bot's scan and replay reports give them. */
record EventReport(MessageRenderer renderer, Alerting alerting) {
    private static final BigInteger LARGEST_EXACT_DOUBLE = BigInteger.TWO.pow(53);
    private static final Pattern SNAKE = Pattern.compile("_(\\w)");

    EventReport(ToolContext tools, Watch watch) {
        this(new MessageRenderer(tools.config), tools.catalog().alerting(watch.key()));
    }

    /** The event's key in a histogram. */
    String kind(DecodedEvent event) {
        return announced(event) == null ? "unknown:" + event.label() : event.label();
    }

    ObjectNode toJson(DecodedEvent event) {
        return Json.object()
                .put("ledger", event.raw().ledger())
                .put("txHash", event.raw().txHash())
                .put("eventId", event.raw().key())
                .put("summary", renderer.summary(alerting, event))
                .set("payload", payload(event));
    }

    private ObjectNode payload(DecodedEvent event) {
        Matched matched = announced(event);
        if (matched == null) {
            String reason =
                    event.reading() instanceof DecodedEvent.Malformed bad ? Text.clip(bad.reason(), 200) : "no decoder";
            String name = event.name() == null ? "" : event.label();
            return Json.object().put("name", "unknown").put("eventName", name).put("reason", reason);
        }
        ObjectNode payload = Json.object();
        payload.put("name", event.name());
        for (Field field : matched.schema().allFields()) {
            ScVal value = matched.fields().getOrDefault(field.name(), ScVoid.VOID);
            String key = SNAKE.matcher(field.name())
                    .replaceAll(message -> message.group(1).toUpperCase(Locale.ROOT));
            BigInteger max = field.type().max();
            if (value instanceof ScInt number
                    && number.value().signum() >= 0
                    && max != null
                    && max.compareTo(LARGEST_EXACT_DOUBLE) < 0) {
                payload.put(key, number.value().longValueExact());
            } else if (!(value instanceof ScVoid)) {
                payload.putIfAbsent(key, ScJson.of(value));
            }
        }
        return payload;
    }

    /** The bot's reports count administrative events as unknown. */
    private @Nullable Matched announced(DecodedEvent event) {
        return alerting.rule(event).filter(Rule::announced).isPresent() ? (Matched) event.reading() : null;
    }

    static String line(JsonNode event) {
        return "  ledger " + event.path("ledger") + "  " + event.path("summary").asText();
    }
}
