package io.sorobanrelay.cli;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.practice.PracticeChain;
import io.sorobanrelay.mock.practice.PrintedPager;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

@Command(
        name = "practice",
        description =
                "Serve the made-up chain that the guides use, print what Telegram and PagerDuty would get, and point .env at them.")
public final class PracticeCommand extends RelayCommand {
    private static final Duration LEDGER = Duration.ofSeconds(2);
    private static final String FIRST_LINE =
            "# For `relay practice`, which writes these lines again each time that it starts.\n";
    private static final String LAST_LINE = "# Your own settings go below.\n";

    @Override
    public Integer call() throws IOException {
        Path settings = Path.of(".env");
        String own = ownSettings(settings);
        CompletableFuture<String> stop = Signals.stopRequested();
        MockChain chain = new MockChain(Network.MOCK, ServiceClock.system());
        PracticeChain story = new PracticeChain(chain);
        IntStream.range(0, PracticeChain.CYCLE).forEach(any -> story.closeLedger());
        // The chain begins again at each start, so no database may outlast it.
        Path data = Files.createTempDirectory("soroban-relay-practice");
        try (MockRpc rpc = new MockRpc(chain, 0);
                MockTelegram telegram =
                        new MockTelegram(post -> out().println("[" + post.chat() + "]\n" + post.text() + "\n"));
                PrintedPager pager = new PrintedPager(out())) {
            Files.createDirectories(Path.of("data/contracts/tests"));
            TextFiles.replace(
                    settings,
                    FIRST_LINE
                            + String.join(
                                    "\n",
                                    "STELLAR_RPC_URL=" + rpc.url(),
                                    "STELLAR_NETWORK_PASSPHRASE=\"" + Network.MOCK.passphrase() + "\"",
                                    "TELEGRAM_API_ROOT=" + telegram.url(),
                                    "BOT_TOKEN=" + TelegramSettings.MOCK_TOKEN,
                                    "INTER_SEND_DELAY_MS=0",
                                    "PAGERDUTY_URL=" + pager.url(),
                                    "PAGERDUTY_KEY=" + "0".repeat(32),
                                    "DATA_DIR='" + data + "'",
                                    "CONTRACTS_DIR=data/contracts",
                                    LAST_LINE)
                            + own);
            out().println("A practice chain is running, and .env points at it. Ctrl-C stops it.");
            story.addresses().forEach((name, address) -> out().printf("  %-13s %s%n", name, address));
            out().println("Messages for Telegram and PagerDuty are printed here.\n");
            while (!stop.copy()
                    .thenApply(done -> true)
                    .completeOnTimeout(false, LEDGER.toMillis(), TimeUnit.MILLISECONDS)
                    .join()) {
                story.closeLedger();
            }
        } finally {
            TextFiles.deleteFolder(data);
        }
        return DONE;
    }

    /** What the user has added to a file that an earlier start wrote. */
    private static String ownSettings(Path file) {
        if (!Files.exists(file)) {
            return "";
        }
        String text = TextFiles.read(file, 1 << 20).replace("\r\n", "\n");
        if (!text.startsWith(FIRST_LINE) || !text.contains(LAST_LINE)) {
            throw new OperatorError(
                    "this folder has a .env of your own, which is left as it is. Move it aside, or practise in another folder");
        }
        return text.substring(text.indexOf(LAST_LINE) + LAST_LINE.length());
    }
}
