package io.sorobanrelay.mock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A Stellar RPC on loopback, over a {@link MockChain}. It refuses what the real one refuses, in the same way. */
public final class MockRpc implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 512 << 10;

    private static final String LAKE = "/lake/";

    private final MockChain chain;
    private final LoopbackServer server;
    private final Map<String, Failing> failing = new ConcurrentHashMap<>();
    private volatile Interceptor interceptor = Interceptor.NONE;
    private volatile Duration lakeLatency = Duration.ZERO;

    private volatile boolean keepsOldLedgers;

    private record Failing(RpcFault fault, AtomicInteger left) {}

    public MockRpc(MockChain chain, int port) {
        this.chain = chain;
        this.server = new LoopbackServer(port, this::handle);
    }

    public String url() {
        return server.url();
    }

    /** Of a lake with all of the chain's ledgers, those that the RPC has dropped too. */
    public String lakeUrl() {
        return url() + LAKE;
    }

    /** As a node with a lake behind it, getLedgers then serves those below its oldest too. */
    public void keepOldLedgers() {
        keepsOldLedgers = true;
    }

    public void delayLake(Duration latency) {
        lakeLatency = latency;
    }

    /** Fails the method's next calls. */
    public void fail(String method, RpcFault fault, int times) {
        failing.put(method, new Failing(fault, new AtomicInteger(times)));
    }

    public void intercept(Interceptor interceptor) {
        this.interceptor = interceptor;
    }

    /** The JSON-RPC reply that a healthy node gives, for an interceptor to alter. */
    public ObjectNode reply(String method, JsonNode params) {
        try {
            if (params.isArray()) {
                throw RpcRefusal.badParameters("parameters must be an object");
            }
            return envelope().set("result", result(method, params));
        } catch (RpcRefusal refusal) {
            return envelope().set("error", refusal.toJson());
        }
    }

    private JsonNode result(String method, JsonNode params) {
        LedgerWindow window = chain.window();
        return switch (method) {
            case "getHealth" -> health();
            case "getNetwork" ->
                Json.object().put("passphrase", chain.network().passphrase()).put("protocolVersion", chain.protocol());
            case "getLedgers" -> new MockLake(chain).getLedgers(params, keepsOldLedgers);
            case "getEvents" -> GetEvents.answer(chain, params);
            case "getTransaction" -> transaction(params.path("hash").asText(""), window);
            case "getLedgerEntries", "simulateTransaction" -> state(method, params);
            default -> throw new RpcRefusal(-32601, "method not found");
        };
    }

    /** It has had close times since v27.1. */
    private JsonNode health() {
        ObjectNode health = chain.withWindow(Json.object().put("status", "healthy"))
                .put("ledgerRetentionWindow", MockChain.RETENTION_LEDGERS);
        return chain.protocol() > 27
                ? health
                : health.remove(List.of("latestLedgerCloseTime", "oldestLedgerCloseTime"));
    }

    /** Without its XDR, which the mock does not have. */
    private JsonNode transaction(String hash, LedgerWindow window) {
        if (!hash.matches("\\p{XDigit}{64}")) {
            throw RpcRefusal.badParameters("unexpected hash length (" + hash.length() + ")");
        }
        long ledger = chain.ledgerOf(hash).filter(window::contains).orElse(0L);
        return chain.withWindow(Json.object())
                .put("status", ledger == 0 ? "NOT_FOUND" : "SUCCESS")
                .put("txHash", hash)
                .put("ledger", ledger);
    }

    private JsonNode state(String method, JsonNode params) {
        try {
            synchronized (chain) {
                long tip = chain.window().latest();
                return method.equals("getLedgerEntries")
                        ? chain.storage().ledgerEntries(params, tip)
                        : chain.storage().simulate(params, tip);
            }
        } catch (IOException | IllegalArgumentException e) {
            throw RpcRefusal.badParameters("cannot unmarshal XDR");
        }
    }

    private void handle(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("GET")
                && exchange.getRequestURI().getPath().startsWith(LAKE)) {
            LockSupport.parkNanos(lakeLatency.toNanos());
            new MockLake(chain).serve(exchange, LAKE);
            return;
        }
        if (!exchange.getRequestMethod().equals("POST")) {
            LoopbackServer.reply(exchange, 405, "");
            return;
        }
        if (!String.valueOf(exchange.getRequestHeaders().getFirst("Content-Type"))
                .matches("application/json(; ?charset=utf-?8)?")) {
            LoopbackServer.reply(exchange, 415, "content-type must be application/json");
            return;
        }
        byte[] body = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
        JsonNode request = Json.parseOrMissing(body);
        if (body.length > MAX_REQUEST_BYTES || !request.isObject()) {
            LoopbackServer.reply(exchange, 500, "the request is too large or is not JSON");
            return;
        }
        String method = request.path("method").asText();
        JsonNode params = request.path("params");
        if (interceptor.answers(method, params, exchange)) {
            return;
        }
        RpcFault fault = takeFault(method, params);
        if (fault == RpcFault.HTTP_500) {
            LoopbackServer.reply(exchange, 500, "Internal Server Error");
        } else if (fault == RpcFault.RATE_LIMIT) {
            exchange.getResponseHeaders().set("Retry-After", "1");
            LoopbackServer.reply(exchange, 429, "Too Many Requests");
        } else {
            ObjectNode reply = fault == null
                    ? reply(method, params)
                    : envelope().set("error", refusal(fault).toJson());
            LoopbackServer.reply(exchange, 200, reply.set("id", request.get("id")));
        }
    }

    private @Nullable RpcFault takeFault(String method, JsonNode params) {
        Failing plan = failing.get(method);
        if (plan == null || (plan.fault() == RpcFault.STALE_CURSOR && params.has("startLedger"))) {
            return null;
        }
        return plan.left().getAndUpdate(left -> Math.max(0, left - 1)) > 0 ? plan.fault() : null;
    }

    private RpcRefusal refusal(RpcFault fault) {
        return fault == RpcFault.STALE_CURSOR
                ? RpcRefusal.outOfRange(chain.window())
                : new RpcRefusal(-32003, "[-32003] request failed to process due to internal issue");
    }

    private static ObjectNode envelope() {
        return Json.object().put("jsonrpc", "2.0").put("id", 1);
    }

    @Override
    public void close() {
        server.close();
    }
}
