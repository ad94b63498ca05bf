package io.sorobanrelay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.Main;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code check} and {@code doctor} find what would stop {@code run}, and nothing else. */
class CheckUpTest {
    private static final String OWN = Vals.contract("own");

    @TempDir
    Path dir;

    private Rig rig;

    @BeforeEach
    void open() {
        rig = new Rig(dir, Dialect.SQLITE);
        List.of(OWN, World.MARKET, World.SQUAD).forEach(rig.chain.storage()::deployEmpty);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private Cli check(Path file) {
        return Cli.run(rig, "check", file.toString(), "--show", "0");
    }

    @Test
    void anRpcOfAnotherNetworkIsAWarningAndTheFileIsStillDescribed() {
        Path file = rig.write("contracts/a.yaml", "id: " + OWN + "\nstartLedger: 5\nevents: {ping: {}}");
        rig.set("NETWORK=mainnet");
        Cli check = Cli.run(rig, "check", file.toString()).succeeded();
        assertThat(check.out()).contains("ping");
        assertThat(check.err()).contains("the RPC serves the testnet network");
    }

    private void assertBothFail(Path file, String... causes) {
        Cli check = check(file);
        assertThat(check.err()).contains(causes).doesNotContain("hunter2");
        assertThat(check.out()).doesNotContain("is valid");
        Cli doctor = Cli.run(rig, "doctor");
        assertThat(doctor.out()).contains(causes).doesNotContain("hunter2");
        assertThat(List.of(check.exitCode(), doctor.exitCode())).containsOnly(1);
    }

    @Test
    void twoFilesWithOneIdAreBothNamed() throws IOException {
        Path first = rig.write("contracts/a.yaml", "id: " + OWN);
        Path second = rig.write("contracts/b.yaml", "id: " + OWN);
        assertBothFail(first, "a.yaml", "b.yaml", "the same contract id");
        assertBothFail(second, "a.yaml", "b.yaml", "the same contract id");
        assertBothFail(rig.write("contracts/b.yaml", "id: " + World.MARKET), "b.yaml", "mimir-market");
        assertBothFail(rig.write("contracts/b.yaml", "name: a\nid: " + Vals.contract("b")), "both named a");
        rig.write("contracts/b.yaml", "broken: [");
        check(first).succeeded();
        assertThat(check(Files.copy(first, dir.resolve("a.yaml"))).succeeded().err())
                .isEmpty();
        assertThat(check(Files.copy(first, dir.resolve("draft.yaml")))
                        .succeeded()
                        .err())
                .contains("warning", "the same contract id");
    }

    @Test
    void aFileIsCheckedOverTheBuiltInAsTheFolderChangesIt() {
        rig.write("contracts/sep41-token.yaml", "types: {usd: {type: i128, decimals: 2}}");
        check(rig.write(
                        "contracts/a.yaml",
                        "extends: sep41-token\nid: " + OWN + "\nevents: {burn: {fields: {amount: usd}}}"))
                .succeeded();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "{id: other, from: {uri: 'direct:x', steps: [{to: 'log:x'}]}} | has no route with that id",
                "{id: keep, from: {uri: 'timer:x', steps: [{to: 'log:x'}]}} | a direct: endpoint as its start",
                "{id: keep, from: {uri: 'direct:x', steps: [{to: 'log:x?password=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaahunter2'}, {too: x}]}} | Unknown node id: too",
                "{id: keep, from: {uri: 'direct:x', steps: [ | keep.yaml cannot be loaded",
                "{id: keep, from: {uri: 'direct:x', steps: [{to: 'nope://host/hunter2'}]}} | No endpoint could be found",
                "{id: keep, from: {uri: 'direct:x', steps: [{to: 'file:x?nope=hunter2'}]}} | Unknown nope=",
                "{id: keep, from: {uri: 'direct:x', steps: [{log: '${nope}'}]}} | keep.yaml cannot be loaded",
                "{id: keep, from: {uri: 'direct:send', steps: [{to: 'log:x'}]}} | another route starts at direct:send",
                "{id: send, from: {uri: 'direct:x', steps: [{to: 'log:x'}]}} | the route id send is taken"
            })
    void aMissingOrBrokenRouteIsFound(String route, String cause) {
        Path file = rig.write("contracts/a.yaml", "id: " + OWN + "\ndestinations: {route: keep}");
        assertBothFail(file, "has no route with that id");
        rig.write("routes/keep.yaml", "- route: " + route);
        assertBothFail(file, cause);
    }

    @Test
    void soundRoutesPassAndNoneIsStarted() throws IOException {
        Path inbox = Files.createDirectory(dir.resolve("inbox"));
        Files.writeString(inbox.resolve("waiting"), "x");
        Path out = dir.resolve("out");
        String keep = "- route: {id: keep, from: {uri: 'direct:keep', steps: [{to: 'file:" + out + "'}]}}\n";
        rig.write(
                "routes/keep.yaml",
                keep + "- from: {uri: 'file:" + inbox + "?delete=true&initialDelay=0', steps: [{to: 'direct:keep'}]}\n"
                        + "- from: {uri: 'file:" + dir.resolve("made-at-start") + "', steps: [{to: 'jdbc:reader'}]}\n"
                        + "- from: {uri: 'platform-http:/mine', steps: [{to: 'log:x'}]}\n");
        Path file = rig.write("contracts/a.yaml", "id: " + OWN + "\ndestinations: {route: keep}");
        check(file).succeeded();
        assertThat(Cli.run(rig, "doctor").succeeded().out()).contains("ok    own routes");
        assertThat(inbox.resolve("waiting")).exists();
        assertThat(List.of(out, dir.resolve("made-at-start"))).noneMatch(Files::exists);
        rig.write("routes/more.yaml", keep);
        assertBothFail(file, "more.yaml: the route id keep is taken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--token", "--token --passphrase other", "--malformed", "--events saved.json"})
    void theDoctorPassesOnTheSettingsThatTheMockPrints(String flags) throws IOException {
        MockEvent saved = TokenScenario.transfer(OWN, 0);
        Files.write(
                dir.resolve("saved.json"),
                Json.bytes(Map.of("contractId", OWN, "topic", saved.topics(), "value", saved.value())));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                Main.class.getName()));
        command.addAll(List.of(("mock-rpc --port 0 " + flags).strip().split(" ", -1)));
        Path printed = dir.resolve("printed");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(dir.toFile()).redirectOutput(printed.toFile());
        builder.environment().clear();
        builder.environment().put("CLASSPATH", absoluteClassPath());
        Process mock = builder.start();
        try {
            Awaitility.await()
                    .atMost(World.PATIENCE)
                    .until(() -> Files.readString(printed, UTF_8).contains("_CONTRACT_ID"));
            rig.env.keySet().retainAll(List.of("DATA_DIR", "TELEGRAM_API_ROOT"));
            Files.readAllLines(printed).stream()
                    .filter(line -> !line.startsWith("#"))
                    .forEach(line -> rig.set(line.replace("\"", "")));
            Cli doctor = Cli.run(rig, "doctor");
            assertThat(doctor.out()).contains("ok    contract", "All is well");
        } finally {
            mock.destroyForcibly();
        }
    }

    private static String absoluteClassPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Test
    void aCursorFilesSyntaxErrorHasItsLine() {
        Path file = rig.write("edited.json", "{\n  \"version\": 1,\n  \"targets\": hunter2\n}\n");
        Cli restore = Cli.run(rig, "cursor", "restore", "--from", file.toString());
        restore.assertFailed(1, "not valid JSON at line 3");
        assertThat(restore.err()).doesNotContain("hunter2");
    }
}
