package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.Main;
import io.sorobanrelay.app.RelayService;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.LiveCatalog;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest {
    private static final String ID = Vals.contract("own");

    @TempDir
    Path dir;

    private static String definition(String chat) {
        return "id: " + ID + "\nextends: ./base.yaml\ndestinations: {chat: '" + chat + "'}";
    }

    private static String base(String words) {
        return "events: {ping: {value: bare, fields: {n: u32}, template: '" + words + " claim #{{n}}'}}";
    }

    private static void ping(Rig rig, int n) {
        rig.emit(MockEvent.of(ID, "ping", List.of(), Vals.u32(n)));
        rig.until(() -> assertThat(rig.posts).anyMatch(post -> post.text().contains("claim #" + n)));
    }

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.write("contracts/base.yaml", base("First"));
        rig.write("contracts/own.yaml", definition("-1001"));
        return rig;
    }

    @Test
    void anEditToAFileOrItsBaseTakesEffectAndARemovedFileIsNoLongerFollowed() throws IOException {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            ping(rig, 1);
            rig.edit("base.yaml", base("Second"), "own");
            ping(rig, 2);
            rig.edit("own.yaml", definition("-1002"), "own");
            ping(rig, 3);
            assertThat(rig.posts)
                    .extracting(post -> post.chat() + " " + post.text().substring(0, 6))
                    .containsExactly("-1001 First ", "-1001 Second", "-1002 Second");

            rig.edit("other.yaml", "id: " + Vals.contract("other"), "other");
            Files.delete(dir.resolve("data/contracts/own.yaml"));
            Files.delete(dir.resolve("data/contracts/base.yaml"));
            rig.until(() -> assertThat(rig.contract("own")).isEmpty());
            rig.untilHealth(200);
            assertThat(rig.get("/metrics").body()).doesNotContain("\"own\"");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void definitionsStayInForceWhenTheirFolderBecomesEmptyOrVanishes(boolean vanishes) throws IOException {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            Path folder = dir.resolve("data/contracts");
            Path away = Files.move(folder, dir.resolve("away"));
            if (!vanishes) {
                Files.createDirectory(folder);
            }
            rig.untilHealth(503, "has no definition any more");
            ping(rig, 1);

            Files.move(away, folder, StandardCopyOption.REPLACE_EXISTING);
            rig.untilHealth(200);
            rig.edit("base.yaml", base("Second"), "own");
            ping(rig, 2);
            assertThat(rig.posts)
                    .extracting(post -> post.text().substring(0, 6))
                    .containsExactly("First ", "Second");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            own.yaml  | id: [                    | own.yaml:1: this is not valid YAML
            base.yaml | events: {ping: {oops: 1}} | base.yaml:1: unknown key `oops`
            own.yaml  | ''                       | the file is empty
            own.yaml  | wallets: ./absent.txt    | absent.txt
            """)
    void aBadEditIsRefusedEverywhereThatAnOperatorLooksUntilItIsMended(String file, String text, String cause)
            throws IOException {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            String good = Files.readString(dir.resolve("data/contracts").resolve(file));
            rig.write("contracts/" + file, text);
            rig.untilHealth(503, cause);
            assertThat(rig.log()).contains(cause);
            assertThat(rig.contract("own").path("definitionError").asText()).contains(cause);
            ping(rig, 1);
            rig.edit(file, good, "own");
            rig.untilHealth(200);
            assertThat(rig.contract("own").has("definitionError")).isFalse();
        }
    }

    @Test
    void aNewFileThatClashesIsRefusedWhileAnotherEditBesideItPasses() {
        try (Rig rig = rig(Dialect.SQLITE).start()) {
            rig.write("contracts/twin.yaml", "id: " + ID);
            rig.edit("third.yaml", "id: " + Vals.contract("third"), "third");
            rig.untilHealth(503, "the same contract id");
            assertThat(rig.getJson("/contracts").findValuesAsText("name"))
                    .contains("own", "third")
                    .doesNotContain("twin");
        }
    }

    @Test
    void editsThatPassOneByOneComeIntoForceTogether() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            LiveCatalog live = new LiveCatalog(Alerts.definitions(rig.config()));
            Catalog before = live.get();
            rig.write("contracts/twin.yaml", "id: " + ID);
            rig.write("contracts/third.yaml", "id: " + Vals.contract("third"));
            rig.write("contracts/fourth.yaml", "id: " + Vals.contract("fourth"));
            List<Catalog> meanwhile = new ArrayList<>();
            Ops ops = Ops.of(rig.config(), rig.clock);
            await().until(() -> live.reload(
                    edited -> {
                        meanwhile.add(live.get());
                        return List.of();
                    },
                    ops));
            assertThat(meanwhile).containsExactly(before, before);
            assertThat(live.get().watches()).hasSize(before.watches().size() + 2);
        }
    }

    @Test
    void aStandbyFollowsEditsAndLeadsByThem() {
        try (Rig rig = rig(Dialect.POSTGRESQL).start();
                RelayService standby = RelayService.start(Main.ASSEMBLY, rig.config(), rig.clock)) {
            rig.write("contracts/own.yaml", "name: renamed\n" + definition("-1002"));
            for (String url : List.of(rig.url(), standby.url().orElseThrow())) {
                rig.until(
                        () -> assertThat(rig.request("GET", url + "/contracts").body())
                                .contains("\"renamed\""));
            }
            rig.stop();
            ping(rig, 1);
            assertThat(rig.claims("-1002")).containsExactly(1L);
        }
    }
}
