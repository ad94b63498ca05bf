package io.sorobanrelay.mock;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Telegram's published limits on one bot: a message a second in a chat, 20 a minute in a group, and 30 a second in all. */
public final class FloodControl implements Interceptor {
    private final AtomicInteger refused = new AtomicInteger();
    private final ServiceClock clock;
    private final Map<String, Deque<Moment>> sent = new HashMap<>();

    private record Limit(String key, int messages, Duration window) {}

    public FloodControl(ServiceClock clock) {
        this.clock = clock;
    }

    public int refused() {
        return refused.get();
    }

    @Override
    public boolean answers(String method, JsonNode request, HttpExchange exchange) throws IOException {
        long wait = method.equals("sendMessage") ? admit(request.path("chat_id").asText()) : 0;
        if (wait > 0) {
            refused.incrementAndGet();
            exchange.getResponseHeaders().set("Retry-After", Long.toString(wait));
            MockTelegram.refuse(exchange, 429, "Too Many Requests: retry after " + wait, Map.of("retry_after", wait));
        }
        return wait > 0;
    }

    /** The seconds to wait, or 0 when the message is taken. */
    synchronized long admit(String chat) {
        Moment now = clock.moment();
        List<Limit> limits = new ArrayList<>(List.of(
                new Limit("bot", 30, Duration.ofSeconds(1)), new Limit("chat " + chat, 1, Duration.ofSeconds(1))));
        if (!chat.matches("\\d+")) {
            limits.add(new Limit("group " + chat, 20, Duration.ofMinutes(1)));
        }
        for (Limit limit : limits) {
            Deque<Moment> times = sent.computeIfAbsent(limit.key(), key -> new ArrayDeque<>());
            times.removeIf(at -> !now.isBefore(at.plus(limit.window())));
            if (times.size() >= limit.messages()) {
                return times.element().plus(limit.window()).since(now).toSeconds() + 1;
            }
        }
        limits.forEach(limit -> requireNonNull(sent.get(limit.key())).add(now));
        return 0;
    }
}
