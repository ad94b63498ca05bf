package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.JarProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard of the packaged jar's demo. */
@Tag("long")
class DemoPagesIT {
    private static void sees(Browser browser, String selector, String... words) {
        await().pollInSameThread()
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(browser.text(selector)).contains(words));
    }

    @Test
    void historyFillsInAndAFrozenServiceIsNotShownAsLive(@TempDir Path dir) throws Exception {
        try (Browser browser = new Browser();
                JarProcess demo =
                        JarProcess.java(dir, Map.of(), List.of("-Djava.io.tmpdir=" + dir), "demo", "--port", "0")) {
            String ui = demo.awaitOut("Try: (\\S+)");
            browser.open(ui);
            sees(browser, "#contracts", "ledgers missing");
            sees(browser, "#feed .state", "Live");

            demo.signal("STOP");
            sees(browser, "main", "Disconnected", "Not live: the relay does not answer");
            demo.signal("CONT");
            sees(browser, "#feed .state", "Live");

            browser.open(ui + "#/streams/3");
            sees(browser, "#story", "% of the way in", "USDC");
            browser.open(ui + "#/tables/usdc/hourly");
            sees(browser, "#page", "Complete from ledger " + TokenScenario.PAST_FROM, "volume by hour (UTC)");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void aFailingRpcIsAWarningWithItsError(@TempDir Path dir) throws Exception {
        try (Browser browser = new Browser();
                JarProcess demo = JarProcess.java(
                        dir, Map.of(), List.of("-Djava.io.tmpdir=" + dir), "demo", "--port", "0", "--fail-rpc")) {
            browser.open(demo.awaitOut("Try: (\\S+)"));
            sees(browser, "main", "polls fail", "cannot read the chain");
            assertThat(browser.text("#health")).contains("-32003");
            assertThat(browser.text("main")).doesNotContain("Healthy", "caught up");
        }
    }
}
