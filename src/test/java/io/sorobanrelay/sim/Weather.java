package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

/** The faults of the RPC, Telegram and the webhook receiver in one run. The seed decides which call meets which. */
final class Weather {
    private static final long SHORT_FLOOR = Simulation.LIVE - 17_280;
    private static final String OUT_OF_RANGE = "startLedger must be within the ledger range: ";
    /** How many faults of each kind were dealt. */
    final Map<String, Integer> dealt = new ConcurrentHashMap<>();

    /** The blows and edits with the ledger of each, for whoever looks into a failed seed. */
    final List<String> timeline = new CopyOnWriteArrayList<>();

    /** The chats and the receiver's paths that take nothing for now. */
    final Set<String> stuck = ConcurrentHashMap.newKeySet();

    /** The receiver's calls that it answered with an error. */
    final Set<Receiver.Call> refused = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    /** By chat, the sends that arrived although the service was not told so. */
    final Map<String, Integer> unknownOutcomes = new ConcurrentHashMap<>();

    /** Released when a page is about to be answered, or a message has arrived: the worst moments to die. */
    final Semaphore pageServed = new Semaphore(0);

    final Semaphore messageArrived = new Semaphore(0);

    volatile boolean calm;

    /** Makes the mock Telegram acknowledge one of Mimir's messages and lose it. */
    final AtomicBoolean plantLoss = new AtomicBoolean();

    /** Makes the RPC fail every request. */
    volatile boolean rpcIsDown;

    private final World world;
    private final Random random;
    private volatile boolean hasServedAPage;

    Weather(World world, Receiver receiver, long seed) {
        this.world = world;
        this.random = new Random(seed);
        world.rpc.intercept(this::rpc);
        world.telegram.intercept(this::telegram);
        receiver.status = call -> {
            messageArrived.release();
            if (!stuck.contains(call.path()) && draw(100, "webhook 500").isEmpty()) {
                return 204;
            }
            refused.add(call);
            return 500;
        };
    }

    void count(String blow, String target) {
        dealt.merge(blow, 1, Integer::sum);
        note(target + ": " + blow);
    }

    void note(String what) {
        timeline.add(world.chain.window().latest() + " " + what);
    }

    private String draw(int oneIn, String... kinds) {
        String kind = calm || random.nextInt(oneIn) > 0 ? "" : kinds[random.nextInt(kinds.length)];
        if (!kind.isEmpty()) {
            dealt.merge(kind, 1, Integer::sum);
        }
        return kind;
    }

    private boolean rpc(String method, JsonNode params, HttpExchange exchange) throws IOException {
        if (rpcIsDown) {
            LoopbackServer.reply(exchange, 503, "");
            return true;
        }
        EventId cursor = EventId.parse(params.at("/pagination/cursor").asText());
        long from = cursor == null ? params.path("startLedger").asLong(Long.MAX_VALUE) : cursor.ledger();
        // Later on, the reader of history would believe such a floor for a minute, which a run cannot spare.
        if ((from < SHORT_FLOOR || (method.equals("getHealth") && !hasServedAPage))
                && !draw(2, "RPC with little history").isEmpty()) {
            LoopbackServer.reply(exchange, 200, withLittleHistory(method));
            return true;
        }
        // A poll is several requests, so most polls meet a fault.
        String kind = cursor == null
                ? draw(12, "RPC error", "RPC 429", "RPC HTML", "RPC truncated")
                : draw(
                        8,
                        "RPC error",
                        "RPC 429",
                        "RPC HTML",
                        "RPC truncated",
                        "RPC stall",
                        "RPC overlap",
                        "RPC overlap",
                        "RPC lag");
        switch (kind) {
            case "RPC error" ->
                LoopbackServer.reply(exchange, 200, refusal("db read failed at " + exchange.getRequestURI()));
            case "RPC 429" -> LoopbackServer.reply(exchange, 429, "slow down");
            case "RPC HTML" -> LoopbackServer.reply(exchange, 200, "<html>" + exchange.getRequestURI() + "</html>");
            case "RPC truncated" -> {
                String whole = world.rpc.reply(method, params).toString();
                LoopbackServer.reply(exchange, 200, whole.substring(0, random.nextInt(whole.length() - 20)));
            }
            case "RPC stall" -> {
                exchange.sendResponseHeaders(200, 0);
                World.stall(new CountDownLatch(1));
            }
            case "RPC overlap" -> {
                ObjectNode earlier = params.deepCopy();
                earlier.withObject("/pagination")
                        .put("cursor", EventId.endOf(cursor.ledger() - 5).toString());
                LoopbackServer.reply(exchange, 200, world.rpc.reply(method, earlier));
            }
            case "RPC lag" ->
                LoopbackServer.reply(exchange, 200, refusal(OUT_OF_RANGE + "80000 - " + (cursor.ledger() - 2)));
            default -> {
                hasServedAPage |= method.equals("getEvents");
                if (method.matches("getEvents|getLedgers")) {
                    pageServed.release();
                }
            }
        }
        return !kind.isEmpty();
    }

    private JsonNode withLittleHistory(String method) {
        ObjectNode health = world.rpc.reply("getHealth", Json.object());
        ObjectNode window = health.withObject("/result");
        // Retention tells the pace of the ledgers from the two ends of the window, so the floor's time moves with the
        // floor.
        long age = Traffic.PACE
                .multipliedBy(window.path("latestLedger").asLong() - SHORT_FLOOR)
                .toSeconds();
        window.put("oldestLedger", SHORT_FLOOR)
                .put(
                        "oldestLedgerCloseTime",
                        Long.toString(window.path("latestLedgerCloseTime").asLong() - age));
        return method.equals("getHealth")
                ? health
                : refusal(OUT_OF_RANGE + SHORT_FLOOR + " - "
                        + world.chain.window().latest());
    }

    private static JsonNode refusal(String message) {
        return Json.object().set("error", Json.object().put("code", -32600).put("message", message));
    }

    private boolean telegram(String method, JsonNode request, HttpExchange exchange) throws IOException {
        if (!method.equals("sendMessage")) {
            return false;
        }
        String chat = request.path("chat_id").asText();
        if (stuck.contains(chat)) {
            MockTelegram.refuse(exchange, 429, "Too Many Requests", Map.of("retry_after", 1));
            return true;
        }
        if (chat.equals(World.CHAT) && plantLoss.getAndSet(false)) {
            LoopbackServer.reply(exchange, 200, Json.object().put("ok", true));
            return true;
        }
        String kind = draw(
                20, "Telegram 429", "Telegram 5xx", "Telegram 5xx after posting", "Telegram stall", "Telegram kicked");
        if (kind.matches(".*(posting|stall)")) {
            unknownOutcomes.merge(chat, 1, Integer::sum);
            world.telegram.post(request);
        }
        switch (kind) {
            case "Telegram 429" -> MockTelegram.refuse(exchange, 429, "Too Many Requests", Map.of("retry_after", 1));
            case "Telegram kicked" ->
                MockTelegram.refuse(exchange, 403, "Forbidden: bot was kicked from the channel chat", Map.of());
            case "Telegram stall" -> World.stall(new CountDownLatch(1));
            case "" -> messageArrived.release();
            default -> LoopbackServer.reply(exchange, 502, "<html>" + exchange.getRequestURI() + "</html>");
        }
        return !kind.isEmpty();
    }
}
