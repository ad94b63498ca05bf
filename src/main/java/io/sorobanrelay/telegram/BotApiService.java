package io.sorobanrelay.telegram;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.component.telegram.TelegramMessage;
import org.apache.camel.component.telegram.TelegramService;
import org.apache.camel.component.telegram.model.OutgoingTextMessage;
import org.apache.camel.component.telegram.model.Update;
import org.apache.camel.component.telegram.model.UpdateResult;
import org.jspecify.annotations.Nullable;

/**
 * The transport behind the {@code telegram:} endpoint. The one that camel-telegram 4.18 ships reports completion before
 * it reports an HTTP error, shares one body buffer between threads, has no timeout, and encodes in the default charset.
 */
final class BotApiService implements TelegramService {
    private final BotApi api;

    BotApiService(BotApi api) {
        this.api = api;
    }

    @Override
    public void sendMessage(Exchange exchange, AsyncCallback callback, TelegramMessage message) {
        try {
            if (!(message instanceof OutgoingTextMessage)) {
                throw new IllegalArgumentException("only text messages can be sent, not "
                        + message.getClass().getSimpleName());
            }
            exchange.getMessage().setBody(api.call("sendMessage", message));
        } catch (RuntimeException e) {
            exchange.setException(e);
        }
        // False, because the producer always tells Camel that it finishes asynchronously.
        callback.done(false);
    }

    @Override
    public UpdateResult getUpdates(@Nullable Long offset, @Nullable Integer limit, @Nullable Integer timeoutSeconds) {
        int timeout = requireNonNullElse(timeoutSeconds, 0);
        ObjectNode parameters = Json.object().put("timeout", timeout);
        parameters.putArray("allowed_updates").add("message").add("channel_post");
        if (offset != null) {
            parameters.put("offset", offset);
        }
        List<Update> updates = new ArrayList<>();
        api.call("getUpdates", parameters, Duration.ofSeconds(timeout)).forEach(update -> updates.add(update(update)));
        UpdateResult result = new UpdateResult();
        result.setOk(true);
        result.setUpdates(updates);
        return result;
    }

    /** An update that Camel's model cannot hold is passed on empty, so that the offset still moves past it. */
    private static Update update(JsonNode json) {
        try {
            return Json.MAPPER.convertValue(json, Update.class);
        } catch (IllegalArgumentException e) {
            Update empty = new Update();
            empty.setUpdateId(json.path("update_id").asLong());
            return empty;
        }
    }

    @Override
    public boolean setWebhook(String url) {
        return api.call("setWebhook", Map.of("url", url)).asBoolean();
    }

    @Override
    public boolean removeWebhook() {
        return api.call("deleteWebhook", Map.of()).asBoolean();
    }
}
