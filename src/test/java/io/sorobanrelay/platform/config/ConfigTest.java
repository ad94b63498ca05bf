package io.sorobanrelay.platform.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.Main;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.store.DatabaseUrl;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.StorageSettings;
import io.sorobanrelay.plugin.mimir.MimirSettings;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private static Config config(String file, String... environment) {
        return Main.ASSEMBLY.config(Configs.map(environment), DotEnv.parse(file));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "A=x#y",
                "\uFEFFA=x#y\r\n",
                "\uFEFF# note\r\nexport A=x#y\r\n",
                "A='x#y'",
                "A=\"x#y\" # note",
                "  A = x#y   # note",
                "a=x#y",
                "A=x#y\nA=",
                "A=old\rA=x#y",
                "A=\u00A0x#y"
            })
    void readsADotEnvAsPeopleSaveIt(String text, @TempDir Path dir) throws IOException {
        assertThat(DotEnv.read(Files.writeString(dir.resolve(".env"), text)))
                .isEqualTo(new DotEnv(true, Map.of("A", "x#y"), List.of()));
    }

    @Test
    void aBrokenLineIsNamedButNotQuotedAndCostsNoOtherEntry() {
        DotEnv file = DotEnv.parse("A=\"secret\nB=2\nsecret\nC=“secret”\nD= # none");
        assertThat(file.values()).isEqualTo(Map.of("B", "2", "D", ""));
        assertThat(file.problems())
                .containsExactly(
                        ".env line 1 opens a quote that it does not close",
                        ".env line 3 is not NAME=value",
                        ".env line 4 has typographic quotes; use straight ones, or none");
    }

    @Test
    void aFileInAnotherEncodingIsRefusedWithTheCause(@TempDir Path dir) throws IOException {
        Path file = Files.writeString(dir.resolve(".env"), "A=1", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> DotEnv.read(file))
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining("save it as UTF-8");
    }

    @Test
    void theEnvironmentBeatsTheFileWhichBeatsTheProfileAndBlankIsUnset() {
        Config config = config(
                "MIMIR_PROFILE=mock\nINTER_SEND_DELAY_MS=1\nEVENT_DEDUP_WINDOW=2\nTELEGRAM_CHAT_ID=-5",
                "INTER_SEND_DELAY_MS=3",
                "EVENT_DEDUP_WINDOW= ");
        assertThat(config.get(TelegramSettings.SEND_DELAY)).hasMillis(3);
        assertThat(config.get(PollSettings.DEDUP_WINDOW)).isEqualTo(2);
        assertThat(config.get(TelegramSettings.CHATS)).containsExactly("-5");
        assertThat(config.get(RpcSettings.NETWORK)).isEqualTo(Network.MOCK);
        assertThat(config.get(PollSettings.POLL_INTERVAL)).hasSeconds(5);
        assertThat(new Provenance(config).warnings())
                .contains("EVENT_DEDUP_WINDOW is set but empty; .env supplies the value");
    }

    @Test
    void twoNamesForOneSettingAreSettledByLayerAndThenByRule() {
        assertThat(config("POLL_INTERVAL_MS=2000", "INDEXER_POLL_INTERVAL_MS=9000")
                        .get(PollSettings.POLL_INTERVAL))
                .hasSeconds(9);
        assertThat(config("POLL_INTERVAL_MS=9000\nINDEXER_POLL_INTERVAL_MS=2000")
                        .get(PollSettings.POLL_INTERVAL))
                .hasSeconds(2);
        assertThat(config("NOTIFY_CATEGORIES=Crypto politics\nCLAIM_CATEGORIES=art,")
                        .get(MimirSettings.CATEGORIES))
                .containsExactly("crypto", "politics", "art");
        assertThat(RpcSettings.rpcUrls(config("NETWORK=mainnet")).get(0)).hasHost("mainnet.sorobanrpc.com");
        assertThatThrownBy(() -> config("NETWORK=mainnet\nSTELLAR_NETWORK_PASSPHRASE=other")
                        .check())
                .hasMessageContaining("STELLAR_NETWORK_PASSPHRASE and NETWORK are one setting but disagree");
    }

    @Test
    void listsEveryProblemAtOnceAndShowsNoValue() {
        Config config = config(
                "oops",
                "BOT_TOKEN=hunter2 hunter2",
                "MARKET_CONTRACT_ID=" + World.MARKET.replace("CAP3", "CAP4"),
                "POLL_INTERVAL_MS=999",
                "NOTIFY_SQUAD=maybe",
                "DATABASE_URL=mysql://u:hunter2@db/x",
                "STELLAR_RPC_URL=ftp://rpc/hunter2",
                "MIMIR_PROFILE=live");
        assertThatThrownBy(() -> config.check(
                        config.settings(),
                        Alerts.definitions(config).forService().problems()))
                .hasMessageContainingAll(
                        "9 problems",
                        ".env line 1",
                        "BOT_TOKEN must be",
                        "MARKET_CONTRACT_ID has a wrong checksum",
                        "POLL_INTERVAL_MS must be a whole number from 1000",
                        "NOTIFY_SQUAD",
                        "DATABASE_URL",
                        "STELLAR_RPC_URL",
                        "MIMIR_PROFILE",
                        "TELEGRAM_CHAT_ID is required")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void readsDatabaseUrlsAsPrismaAndJdbcSpellThem() {
        DatabaseUrl prisma = DatabaseUrl.parse(
                "postgres://me:p%40ss+word@db_1:6543/app?schema=public&connection_limit=4&sslmode=require&pool_timeout=9");
        assertThat(prisma)
                .isEqualTo(new DatabaseUrl(
                        "jdbc:postgresql://db_1:6543/app",
                        Map.of("user", "me", "password", "p@ss+word", "sslmode", "require"),
                        4,
                        false));
        assertThat(DatabaseUrl.parse("jdbc:postgresql://[::1]/app?user=me&password=hunter2")
                        .toString())
                .isEqualTo("postgresql://[::1]/app");
        assertThatThrownBy(() -> DatabaseUrl.parse("postgresql://me:12/34@db/app"))
                .hasMessageContaining("percent-encoded");
    }

    @Test
    void aDrillIgnoresTheRealServicesState() {
        Config config = config(
                "DATABASE_URL=postgresql://db/real\nINSTANCE_LOCK_FILE=/real/poller.lock\nDATA_DIR=/real",
                "MIMIR_PROFILE=mock");
        assertThat(StorageSettings.postgres(config)).isEmpty();
        assertThat(RelayService.LOCK_FILE.in(config)).isEqualTo(Path.of("/real/mock/poller.lock"));
    }

    @Test
    void theTemplateServesAMimirOperatorAndSomeoneWhoCameForAnotherContract() throws IOException {
        String template = Files.readString(Path.of(".env.example"));
        assertThat(Alerts.definitions(config(template)).forService().problems())
                .hasSize(2)
                .allMatch(problem -> problem.matches("(BOT_TOKEN|TELEGRAM_CHAT_ID) is required.*"));

        Catalog mimir = Alerts.definitions(config(template, "BOT_TOKEN=" + World.TOKEN, "TELEGRAM_CHAT_ID=@mimir"))
                .forService();
        assertThat(mimir.problems()).isEmpty();
        assertThat(mimir.watches()).extracting(Watch::source).containsExactly("market", "squad");

        Catalog other = Alerts.definitions(config(template, "WATCH_CONTRACT_IDS=" + World.MARKET))
                .forService();
        assertThat(other.problems()).isEmpty();
        assertThat(other.watches()).extracting(Watch::key).containsExactly(World.MARKET);
        assertThat(other.notes()).singleElement().asString().startsWith("Mimir is off");

        assertThat(Alerts.definitions(config("")).forService().problems())
                .singleElement()
                .asString()
                .contains("nothing to watch");
    }

    @Test
    void twoRpcAddressesOnOneHostShareAGauge(@TempDir Path dir) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.start("STELLAR_RPC_URL=" + rig.rpc.url() + "/a," + rig.rpc.url() + "/b");
            assertThat(rig.log()).doesNotContain("already registered");
            assertThat(rig.get("/metrics").body()).containsOnlyOnce("relay_rpc_in_use{");
        }
    }
}
