package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class TokenTest {
    private static final String OPS = "the-operators-token";
    private static final String WALLET = Vals.account("wallet");

    @TempDir
    Path dir;

    private static MockEvent payment(long stroops) {
        return MockEvent.of(
                Asset.NATIVE.contractId(Network.TESTNET),
                "transfer",
                List.of(Vals.address(Vals.account("payer")), Vals.address(WALLET), Vals.text("native")),
                Vals.i128(stroops));
    }

    @Test
    void theDashboardAsksForATokenAndSendsItWithPagesTheFeedAndDownloadsButInNoAddress() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.write("contracts/purse.yaml", "wallets: " + WALLET);
            rig.start("OPS_TOKEN=" + OPS, "LOG_LEVEL=debug").emit(payment(71));
            rig.settle();
            visitor.opens("");
            visitor.sees("#contracts", "mimir-market");
            visitor.sees("#sign", "Sign in");
            assertThat(visitor.value("document.body.innerText")).doesNotContain("purse", "Enter OPS_TOKEN");

            visitor.presses("nav a[href=\"#/alerts\"]");
            visitor.sees("#token", "Enter OPS_TOKEN");
            visitor.looksRight("token");
            visitor.enters("#token input", "wrong");
            visitor.sees("#token", "does not know that token");
            visitor.enters("#token input", OPS);
            visitor.sees("#page", "outgoing", "incoming");

            visitor.presses("nav a[href=\"#/events\"]");
            visitor.sees("#feed", "Live", "0.0000071");
            rig.emit(payment(72));
            visitor.sees("#feed", "0.0000072");
            visitor.value("URL.createObjectURL = blob => (window.saved = blob, '#')");
            visitor.presses("#feed a[download]");
            rig.until(() ->
                    assertThat(visitor.value("window.saved?.text() ?? ''")).contains("purse", "0.0000072"));
            // The log would show a token in an address as redacted.
            assertThat(rig.log() + visitor.value("location.href"))
                    .doesNotContain(OPS)
                    .doesNotContainPattern("GET \\S*redacted");

            visitor.presses("#sign");
            visitor.sees("#sign", "Sign in");
            visitor.sees("#feed", "No events");
        }
    }
}
