package io.sorobanrelay.plugin.tricklepay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StreamsApiTest {
    private static final String SENDER = StreamHistory.ACCOUNTS.get(0);

    private Rig rig;

    @BeforeAll
    void start(@TempDir Path dir) {
        rig = new Rig(dir, Dialect.POSTGRESQL);
        StreamHistory history = new StreamHistory(rig.chain, 1);
        rig.withoutMimir();
        rig.start(
                "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                "TRUSTED_PROXIES=127.0.0.0/8, 10.0.0.1",
                "BODY_LIMIT=10");
        rig.chain.run(time -> history.calls(700, time));
        rig.untilCaughtUp();
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    @Test
    void everyDocumentedAnswerMatchesTheDocument() {
        OpenApi api = new OpenApi(rig);
        List.of(
                        "/",
                        "/health",
                        "/livez",
                        "/ready",
                        "/status",
                        "/streams/summary",
                        "/events",
                        "/events/activity",
                        "/alerts",
                        "/contracts")
                .forEach(path -> api.check(path, path, 200));
        assertThat(api.check("/streams", "/streams?includeTotal=true", 200).fieldNames())
                .toIterable()
                .containsExactly("streams", "total", "nextCursor", "limit", "offset");
        api.check("/streams", "/streams?sender=x", 400);
        api.check("/streams/{id}", "/streams/%201", 200);
        api.check("/streams/{id}", "/streams/18446744073709551615", 404);
        assertThat(api.check("/streams/{id}/events", "/streams/0/events", 200)).hasSizeGreaterThan(3);
        api.check("/streams/{id}/events", "/streams/9999/events", 404);
        api.check("/accounts/{address}/summary", "/accounts/" + SENDER.toLowerCase(Locale.ROOT) + "/summary", 200);
        api.check("/tables", "/tables", 200);
        api.check("/events/failed", "/events/failed?contract=tricklepay-stream", 200);
        api.check("/destinations", "/destinations", 200);
        assertThat(api.check("/events/names", "/events/names", 200).path("names"))
                .map(JsonNode::asText)
                .contains("created", "withdrawn")
                .isSorted()
                .doesNotHaveDuplicates();
        api.check("/tokens/{address}", "/tokens/" + StreamHistory.CONTRACT, 404);
        api.check("/alerts/firings", "/alerts/firings", 200);
        api.check("/alerts/firings/{id}", "/alerts/firings/1", 404);
        api.check("/lists/{list}", "/lists/none", 404);
        api.checkExamples();
        api.check("/tables/{contract}/{table}", "/tables/stream/none", 404);
        assertThat(api.check("/streams", "/streams?sendr=x&offset=1", 200).path("ignoredParameters"))
                .hasToString("[\"sendr\"]");
        assertThat(api.unchecked()).isEmpty();

        assertThat(rig.get("/docs/yaml").body()).startsWith("openapi: 3.1.0");
        Pattern.compile("\"(/docs/[^\"]+)\"")
                .matcher(rig.get("/docs").body())
                .results()
                .forEach(file -> assertThat(rig.get(file.group(1)).statusCode()).isEqualTo(200));
    }

    @ParameterizedTest
    @CsvSource({
        "limit=,50,0",
        "limit=x,50,0",
        "limit=-3,50,0",
        "limit=2.9,2,0",
        "limit=1e1,10,0",
        "limit=0x10,16,0",
        "limit=0.5,0,0",
        "limit=999,100,0",
        "limit=1&limit=3&other=1,3,0",
        "offset=-1,50,0",
        "offset=2.5,50,2",
        "sender=&offset=x,50,0",
        "offset=7&cursor=eyJzdHJlYW1JZCI6Ijk5In0,50,0"
    })
    void limitAndOffsetAreReadAsJavaScriptReadsThem(String query, int limit, int offset) {
        JsonNode page = rig.getJson("/streams?" + query);
        assertThat(List.of(
                        page.path("limit").asInt(),
                        page.path("streams").size(),
                        page.path("offset").asInt()))
                .containsExactly(limit, limit, offset);
        assertThat(page.has("total")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "/streams?offset=10001,400,offset must not exceed 10000.",
        "/streams?token=MA7QYNF7,400,invalid token address",
        "/streams?cancelled=1,400,allowed values",
        "/streams?status=done,400,allowed values",
        "/streams?cursor=e30,400,invalid cursor",
        "/streams?cursor=*,400,invalid cursor",
        "/streams?ids=1;2,400,ids must be",
        "/streams?minAmount=-1,400,minAmount",
        "/streams/18446744073709551616,400,invalid stream id",
        "/streams/-1,400,invalid stream id",
        "/streams/1?at=-1,400,at must be",
        "/streams/1?at=1.5,400,at must be",
        "/streams/1?at=18446744073709551616,400,at must be",
        "/accounts/x/summary,400,invalid address",
        "/streams/99999,404,stream not found",
        "/nope?a=1,404,Route GET /nope?a=1 not found"
    })
    void aBadRequestGetsTheEnvelope(String url, int status, String error) {
        HttpResponse<String> response = rig.get(url, "X-Request-Id", "mine.1");
        JsonNode body = World.json(response.body());
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(body.path("code").asText()).isEqualTo(status == 400 ? "VALIDATION_ERROR" : "NOT_FOUND");
        assertThat(body.path("error").asText()).contains(error);
        assertThat(body.path("requestId").asText()).isEqualTo("mine.1");
    }

    @Test
    void aStreamIsWorkedOutForTheSecondAskedFor() {
        JsonNode today = rig.getJson("/streams?cancelled=false&limit=100")
                .path("streams")
                .valueStream()
                .filter(stream -> stream.path("withdrawn").asLong() > 0
                        && stream.path("startTime").asLong() > 5)
                .findFirst()
                .orElseThrow();
        String url = "/streams/" + today.path("id").asText() + "?at=";
        JsonNode early = rig.getJson(url + 5);
        assertThat(List.of("vested", "withdrawable", "progress", "status"))
                .map(key -> early.path(key).asText())
                .containsExactly("0", "0", "0", "pending");
        assertThat(early.path("withdrawn")).isEqualTo(today.path("withdrawn"));
        JsonNode late = rig.getJson(url + StreamHistory.MAX_U64);
        assertThat(late.path("vested")).isEqualTo(today.path("totalAmount"));
        assertThat(late.path("status").asText()).isEqualTo("completed");
    }

    @Test
    void theDocumentHasTricklePaysNamesAndDeclaresAnUnknownStream() {
        JsonNode document = rig.getJson("/docs/json");
        JsonNode schemas = document.at("/components/schemas");
        assertThat(schemas.fieldNames())
                .toIterable()
                .contains("StreamView", "StreamListResponse", "StreamSummaryResponse", "IndexerStatus", "ApiError");
        assertThat(schemas).as("a schema has one name").noneMatch(schema -> schema.has("$ref"));
        assertThat(document.findValuesAsText("$ref"))
                .allMatch(reference -> document.at(reference.substring(1)).isObject());
        assertThat(List.of("/streams/{id}", "/streams/{id}/events"))
                .allMatch(path ->
                        document.path("paths").path(path).at("/get/responses").has("404"));
    }

    @Test
    void oversizedAndBrokenRequestsAreRefused() {
        assertThat(rig.get("/streams?a=" + "x".repeat(2047)).body()).contains("query string too long");
        assertThat(rig.get("/streams?a=" + "x".repeat(20_000)).body()).contains("query string too long");
        assertThat(rig.request("POST", rig.url() + "/streams").body()).contains("Route POST /streams not found");
        assertThat(World.rawRequest(rig.url(), "POST /streams HTTP/1.1\r\nHost: x\r\nContent-Length: 11\r\n\r\n"))
                .contains(" 413 ", "REQUEST_ERROR");
        assertThat(World.rawRequest(rig.url(), "GET /streams?a=%zz HTTP/1.1\r\nHost: x\r\n\r\n"))
                .contains(" 400 ", "VALIDATION_ERROR");
        assertThat(World.rawRequest(rig.url(), "GET /streams/%zz HTTP/1.1\r\nHost: x\r\n\r\n"))
                .contains(" 400 ", "VALIDATION_ERROR");
    }

    @Test
    void headersAreNeitherEchoedNorObeyedButTheIdAndOriginAreHonoured() {
        String url = "/streams?sender=%20" + SENDER.toLowerCase(Locale.ROOT) + "&CamelHttpResponseCode=500&id=1";
        HttpResponse<String> response = rig.get(
                url,
                "CamelJdbcParameters",
                "x",
                "CamelBeanMethodName",
                "toString",
                "id",
                "5",
                "Content-Type",
                "text/plain; charset=utf-16",
                "X-Request-Id",
                "no spaces",
                "Origin",
                "https://app.test",
                "X-Forwarded-For",
                "6.6.6.6, 203.0.113.9, 10.0.0.1");

        assertThat(World.json(response.body()).findValuesAsText("sender"))
                .isNotEmpty()
                .containsOnly(SENDER);
        assertThat(response.headers().map())
                .containsOnlyKeys(
                        "access-control-allow-origin",
                        "cache-control",
                        "content-length",
                        "content-type",
                        "vary",
                        "x-content-type-options",
                        "x-ignored-parameters",
                        "x-request-id")
                .containsEntry("x-ignored-parameters", List.of("CamelHttpResponseCode, id"))
                .containsEntry("access-control-allow-origin", List.of("https://app.test"))
                .containsEntry("cache-control", List.of("no-store"));
        String id = UUID.fromString(
                        response.headers().firstValue("x-request-id").orElseThrow())
                .toString();
        rig.untilStill(
                () -> assertThat(rig.log()).contains("\"reqId\":\"" + id + "\",\"remoteAddress\":\"203.0.113.9\""));
        assertThat(rig.request("OPTIONS", rig.url() + "/streams", "Origin", "https://app.test")
                        .statusCode())
                .isEqualTo(204);
    }

    @Test
    void metricsHaveTricklePaysNames() {
        List.of("/streams/1", "/streams/summary", "/nowhere").forEach(rig::get);
        rig.until(() -> assertThat(rig.get("/metrics").body())
                .contains(
                        "tricklepay_http_requests_total{method=\"GET\",route=\"/streams/:id\",status=\"200\"}",
                        "route=\"unknown\",status=\"404\"",
                        "tricklepay_http_request_duration_ms_bucket{method=\"GET\",route=\"/streams/summary\",status=\"200\",le=\"2500.0\"}",
                        "tricklepay_indexer_events_failed_total{kind=\"created\"} 0",
                        "tricklepay_rpc_errors_total{operation=\"getContractEvents\"} 0",
                        "tricklepay_indexer_poll_errors_total ")
                .containsPattern("tricklepay_indexer_pages_fetched_total [1-9]")
                .containsPattern("tricklepay_indexer_poll_success_total [1-9]")
                .containsPattern("tricklepay_indexer_poll_last_success_timestamp_seconds 1\\.78")
                .contains("tricklepay_indexer_lag_ledgers 0"));
    }

    @Test
    void aDatabaseOutageIsA503AndPasses() {
        Runnable restore = TestPostgres.cutOff(rig.env.get("DATABASE_URL"));
        try {
            assertThat(rig.get("/streams").statusCode()).isEqualTo(503);
            assertThat(new OpenApi(rig)
                            .check("/ready", "/ready", 503)
                            .path("database")
                            .asText())
                    .isEqualTo("down");
            assertThat(rig.get("/health").statusCode()).isEqualTo(200);
        } finally {
            restore.run();
        }
        rig.until(() -> assertThat(rig.get("/streams").statusCode()).isEqualTo(200));
        rig.emit();
        rig.until(() -> assertThat(
                        rig.getJson("/status").at("/chain/latestLedger").asLong())
                .isEqualTo(rig.chain.window().latest()));
        assertThat(rig.getJson("/status").path("failedEventCount").asInt()).isZero();
    }
}
