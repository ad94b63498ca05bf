package io.sorobanrelay.delivery.telegram;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.component.telegram.TelegramMessage;
import org.apache.camel.component.telegram.TelegramService;
import org.apache.camel.component.telegram.model.OutgoingTextMessage;
import org.apache.camel.component.telegram.model.UpdateResult;
import org.jspecify.annotations.Nullable;

/**
 * The transport behind the {@code telegram:} endpoint. The one that camel-telegram 4.18 ships reports completion before
 * it reports an HTTP error, shares one body buffer between threads, has no timeout, and encodes in the default charset.
 */
record BotApiService(BotApi api, UpdateFeed feed) implements TelegramService {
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
        UpdateResult result = new UpdateResult();
        result.setOk(true);
        result.setUpdates(feed.next(offset, requireNonNullElse(timeoutSeconds, 0)));
        return result;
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
