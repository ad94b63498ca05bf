package io.sorobanrelay.delivery.telegram;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.camel.component.telegram.model.Update;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The long poll behind the {@code telegram:} consumer. It backs off by itself, as the consumer would ask again at once. */
public final class UpdateFeed {
    private static final Logger LOG = LoggerFactory.getLogger(UpdateFeed.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(60));

    private final BotApi api;
    private final JsonNode menu;
    private final Ops ops;
    private volatile String username = "";
    private @Nullable Long confirmed;
    private int failures;
    private Moment notBefore = Moment.LONG_AGO;

    /** @param menu the commands for setMyCommands */
    public UpdateFeed(BotApi api, JsonNode menu, Ops ops) {
        this.api = api;
        this.menu = menu;
        this.ops = ops;
    }

    public String username() {
        return username;
    }

    synchronized List<Update> next(@Nullable Long offset, int timeoutSeconds) {
        if (ops.moment().isBefore(notBefore)) {
            return List.of();
        }
        try {
            if (username.isEmpty()) {
                introduce();
            }
            ObjectNode parameters = Json.object().put("timeout", failures > 0 ? 0 : timeoutSeconds);
            parameters.putArray("allowed_updates").add("message").add("channel_post");
            // Sent only once, since after a quiet week ids start again and may be lower.
            if (offset != null && !offset.equals(confirmed)) {
                parameters.put("offset", offset);
            }
            JsonNode updates = api.call("getUpdates", parameters, Duration.ofSeconds(timeoutSeconds));
            confirmed = updates.isEmpty() ? offset : null;
            // Two pollers of one token take turns to succeed, so one success does not end the back-off.
            failures = Math.max(0, failures - 1);
            ops.faults().clear(Fault.TOKEN);
            return updates.valueStream().map(UpdateFeed::update).toList();
        } catch (SendException e) {
            if (!Thread.currentThread().isInterrupted()) {
                backOff(e.failure());
            }
            return List.of();
        }
    }

    private void introduce() {
        username = api.call("getMe", Map.of()).path("username").asText("bot");
        try {
            api.call("setMyCommands", Map.of("commands", menu));
        } catch (SendException e) {
            LOG.warn("the command menu was not set, but the commands work: {}", ops.describe(e));
        }
    }

    private void backOff(SendFailure failure) {
        String reason = ops.redactor().brief(failure.reason());
        failures = Math.min(failures + 2, 12);
        Duration wait = Collections.max(List.of(BACKOFF.after(failures / 2), failure.retryAfter()));
        if (failure instanceof SendFailure.DestinationFault fault && fault.needsOperator()) {
            ops.faults().raise(Fault.TOKEN, reason);
        }
        notBefore = ops.moment().plus(wait);
        ops.warnSampled(
                LOG, "updates", "cannot read the bot's commands: " + reason + ". Next try in " + Text.span(wait));
    }

    /** Every update is passed on, whatever its kind, so that the offset moves past it. */
    private static Update update(JsonNode json) {
        Update update = new Update();
        update.setUpdateId(json.path("update_id").asLong());
        update.setMessage(new ChatUpdate(json.path(json.has("channel_post") ? "channel_post" : "message")));
        return update;
    }
}
