package io.sorobanrelay.delivery.telegram;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.SendFailure.DestinationFault;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.Interceptor;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.net.BoundedHttp;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The faults of the stock camel-telegram producer. The fourth, its charset, is in BurstIT. */
class TelegramEndpointTest extends CamelTestSupport {
    private final List<ChatPost> posts = new CopyOnWriteArrayList<>();
    private final MockTelegram telegram = new MockTelegram(posts::add);

    @Override
    protected RoutesBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                Config config = Configs.of(
                        "BOT_TOKEN=" + World.TOKEN,
                        "TELEGRAM_API_ROOT=" + telegram.url(),
                        "TELEGRAM_SEND_TIMEOUT_MS=3000");
                BotApi api = new BotApi(config, new BoundedHttp(null), new MovableClock());
                getContext()
                        .addComponent(
                                "telegram",
                                new SafeTelegramComponent(
                                        api, new UpdateFeed(api, Json.array(), Ops.of(config, new MovableClock()))));
                errorHandler(deadLetterChannel("mock:failed"));
                from("direct:send").to("telegram:bots").to("mock:sent");
            }
        };
    }

    @AfterEach
    void closeTelegram() {
        telegram.close();
    }

    private SendFailure failure(Interceptor answer) {
        telegram.intercept(answer);
        getMockEndpoint("mock:failed").reset();
        template.sendBody("direct:send", ChatMessage.plain("1", "hello"));
        assertThat(getMockEndpoint("mock:sent").getExchanges()).isEmpty();
        SendException thrown = getMockEndpoint("mock:failed")
                .getExchanges()
                .get(0)
                .getProperty(Exchange.EXCEPTION_CAUGHT, SendException.class);
        assertThat(thrown).hasNoCause().hasMessageNotContaining(World.TOKEN);
        return thrown.failure();
    }

    private SendFailure refusal(int status, String description, Map<String, ?> parameters) {
        return failure((method, request, exchange) -> {
            MockTelegram.refuse(exchange, status, description, parameters);
            return true;
        });
    }

    @Test
    void anHttpErrorNeverPassesAsSuccess() {
        for (int i = 0; i < 100; i++) {
            assertThat(refusal(429, "Too Many Requests: retry after 7", Map.of("retry_after", 7)))
                    .isInstanceOfSatisfying(
                            DestinationFault.class,
                            fault -> assertThat(fault.retryAfter()).hasSeconds(7));
        }
    }

    @Test
    void neitherDoesA200ThatIsNotOk() {
        for (String body : List.of("<html>proxy</html>", "", "{\"ok\":false,\"error_code\":502}")) {
            assertThat(failure((method, request, exchange) -> {
                        LoopbackServer.reply(exchange, 200, body);
                        return true;
                    }))
                    .isInstanceOf(DestinationFault.class);
        }
    }

    @Test
    void refusalsAreSortedByWhoIsToBlame() {
        for (String chatFault :
                List.of("message thread not found", "TOPIC_CLOSED", "need administrator rights in the channel chat")) {
            assertThat(refusal(400, "Bad Request: " + chatFault, Map.of())).isInstanceOf(DestinationFault.class);
        }
        assertThat(refusal(400, "Bad Request: chat not found", Map.of())).isInstanceOf(SendFailure.Unwelcome.class);
        assertThat(refusal(403, "Forbidden: bot was blocked by the user", Map.of()))
                .isInstanceOf(SendFailure.Unwelcome.class);
        for (int status : List.of(401, 404, 500, 502)) {
            assertThat(refusal(status, "No", Map.of())).isInstanceOf(DestinationFault.class);
        }
        for (String markup : List.of(
                "can't parse entities: x", "ENTITIES_TOO_LONG", "BUTTON_URL_INVALID", "reply markup is too long")) {
            assertThat(refusal(400, "Bad Request: " + markup, Map.of())).isInstanceOf(SendFailure.MarkupRejected.class);
        }
        assertThat(refusal(400, "Bad Request: message is too long", Map.of()))
                .isInstanceOf(SendFailure.MessageFault.class);
        assertThat(refusal(400, "upgraded", Map.of("migrate_to_chat_id", -1_009_876_543_210L)))
                .isEqualTo(new SendFailure.Moved("Telegram answered 400 upgraded", "-1009876543210"));
    }

    @Test
    void sendsFromManyThreadsArriveWhole() throws InterruptedException {
        List<String> texts =
                IntStream.range(0, 400).mapToObj(i -> "message " + i + " é😀").toList();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        texts.forEach(text -> threads.execute(() -> template.sendBody("direct:send", ChatMessage.plain("1", text))));
        threads.shutdown();
        assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(posts).extracting(ChatPost::text).containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void aSendThatStallsInMidReplyEnds() {
        assertThat(failure((method, request, exchange) -> {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().flush();
                    return World.stall(new CountDownLatch(1));
                }))
                .isEqualTo(DestinationFault.passing("Telegram: no answer within 3000 ms"));
    }
}
