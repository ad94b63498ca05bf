package io.sorobanrelay.delivery.telegram;

import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.component.telegram.TelegramComponent;
import org.apache.camel.component.telegram.TelegramConfiguration;
import org.apache.camel.component.telegram.TelegramEndpoint;
import org.apache.camel.component.telegram.TelegramService;

/** camel-telegram with {@link BotApiService} as its transport. Camel never holds the token, so it cannot leak it. */
public final class SafeTelegramComponent extends TelegramComponent {
    private final BotApi api;

    private final UpdateFeed feed;

    public SafeTelegramComponent(BotApi api, UpdateFeed feed) {
        this.feed = feed;
        this.api = api;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        TelegramService service = new BotApiService(api, feed);
        TelegramConfiguration configuration = new TelegramConfiguration();
        configuration.setType(remaining);
        TelegramEndpoint endpoint = new TelegramEndpoint(uri, this, configuration, null) {
            @Override
            protected void doStart() {
                // The inherited method would only build the transport that this one replaces.
            }

            @Override
            public TelegramService getTelegramService() {
                return service;
            }
        };
        setProperties(configuration, parameters);
        setProperties(endpoint, parameters);
        return endpoint;
    }
}
