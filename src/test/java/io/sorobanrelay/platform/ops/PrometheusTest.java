package io.sorobanrelay.platform.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prometheus's own linter judges what the relay gives it. */
class PrometheusTest {
    private static final Path RULES = Path.of("data/examples/prometheus/alerts.yml");

    @TempDir
    Path dir;

    @Test
    void aBusyServicesScrapeHasNoFaultButOneReleasedName() throws IOException {
        Tools.need("promtool");
        String scrape = busyScrape();
        assertThat(scrape)
                .contains("relay_alerts_fired_total{", "relay_sink_", "tricklepay_indexer_events_applied_total{")
                .contains("tricklepay_http_requests_total{", "relay_delivery_seconds_count");
        // TricklePay's dashboards read it under this name.
        assertThat(Tools.run(scrape, "promtool", "check", "metrics").output().lines())
                .containsExactlyInAnyOrder(
                        "tricklepay_http_request_duration_ms metric names should not contain abbreviated units",
                        "tricklepay_http_request_duration_ms_max metric names should not contain abbreviated units");
        assertThat(Pattern.compile("relay_\\w+")
                        .matcher(Files.readString(RULES))
                        .results()
                        .map(MatchResult::group))
                .as("what the example rules read")
                .isNotEmpty()
                .allSatisfy(name -> assertThat(scrape).containsPattern("(?m)^" + name + "[{ ]"));
    }

    @Test
    void theExampleRulesAreValid() throws IOException {
        Tools.Result checked = Tools.run("", "promtool", "check", "rules", RULES.toString());
        assertThat(checked.exitCode()).as(checked.output()).isZero();
        assertThat(checked.output()).containsPattern("SUCCESS: [1-9]\\d* rules found");
    }

    /** With every part on, so that each kind of series is there. */
    private String busyScrape() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Receiver receiver = new Receiver()) {
            rig.write(
                    "contracts/mimir-market.yaml",
                    "alerts: {opened: {events: claim_created}}\nsink: {webhook: '" + receiver.url() + "'}");
            rig.start("STREAM_CONTRACT_ID=" + Vals.contract("streams"), "WEBHOOK_SECRET=" + Receiver.SECRET);
            rig.emitClaims(1, 30);
            rig.settle();
            rig.get("/events");
            rig.get("/no-such-page");
            rig.rpc.close();
            rig.until(() -> assertThat(rig.get("/metrics").body())
                    .containsPattern("tricklepay_indexer_poll_errors_total [1-9]"));
            return rig.get("/metrics").body();
        }
    }
}
