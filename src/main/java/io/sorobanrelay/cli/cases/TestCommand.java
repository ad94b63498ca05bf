package io.sorobanrelay.cli.cases;

import io.sorobanrelay.cli.Offline;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.log.upgrade.LogUpgrade;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.ops.Logs;
import io.sorobanrelay.platform.ops.OpsSettings;
import io.sorobanrelay.platform.store.Databases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description =
                "Run the cases in CONTRACTS_DIR/tests through the real steps. It needs no network and no secrets.")
public final class TestCommand extends RelayCommand {
    private static final int MAX_FILE_BYTES = 256 << 10;

    @Parameters(paramLabel = "FILE", description = "Files of cases (default: every one in the folder).")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--messages", description = "Print the messages of each case too.")
    private boolean messages;

    @Override
    public Integer call() throws IOException {
        Config given = Offline.of(session().assembly(), session().config(), List.of());
        Path folder = WatchSettings.CONTRACTS_DIR.in(given);
        Offline.catalog(session().assembly().definitions(given, ServiceClock.system()));
        List<Case> cases = read(folder.resolve("tests"));
        Path scratch = Files.createTempDirectory("soroban-relay-test");
        try {
            Config config = given.with(WatchSettings.CONTRACTS_DIR.setting(), folder.toString())
                    .with(Config.DATA_DIR, scratch.toString())
                    .with(WatchSettings.LOOKBACK_LEDGERS, "0");
            // What a case has not given, such as a getter's answer, would fill the log with warnings.
            Logs.forService(config.with(OpsSettings.LOG_LEVEL, "silent"), err());
            Databases.migrate(config, new LogUpgrade(ServiceClock.system())).close();
            int failed = 0;
            for (int i = 0; i < cases.size(); i++) {
                Config own = config.with(
                        Config.DATA_DIR, scratch.resolve("case-" + i).toString());
                TextFiles.createParent(Databases.sqliteFile(own));
                Files.copy(Databases.sqliteFile(config), Databases.sqliteFile(own));
                failed += passes(cases.get(i), own) ? 0 : 1;
                TextFiles.deleteFolder(own.dataDir());
            }
            out().println("\n" + (cases.size() - failed) + " of " + Text.count(cases.size(), "case") + " passed.");
            return failed == 0 ? DONE : FAILED;
        } finally {
            TextFiles.deleteFolder(scratch);
        }
    }

    private List<Case> read(Path folder) {
        List<Path> paths = files.isEmpty()
                ? TextFiles.list(folder, null).stream()
                        .filter(TextFiles::isYaml)
                        .toList()
                : files;
        List<Case> cases = paths.stream()
                .flatMap(path -> YamlNode.parse(path.toString(), TextFiles.read(path, MAX_FILE_BYTES)).items().stream())
                .map(Case::read)
                .toList();
        if (cases.isEmpty()) {
            throw new OperatorError("there are no cases; put them in a file such as " + folder.resolve("alerts.yaml"));
        }
        return cases;
    }

    private boolean passes(Case played, Config config) {
        List<String> differences;
        List<String> said = List.of();
        List<String> notes = List.of();
        try (Stage stage = new Stage(session().assembly(), config, played)) {
            Script script = new Script(stage, played);
            script.play();
            said = Transcript.texts(stage.database());
            Verdict verdict = new Verdict(stage, script.names(), played);
            differences = verdict.differences();
            notes = verdict.notes(played.steps());
        } catch (OperatorError e) {
            differences = List.of(String.valueOf(e.getMessage()));
        }
        out().println(
                        differences.isEmpty()
                                ? "ok    " + played.name()
                                : "FAIL  " + played.name() + " ("
                                        + played.node().place() + ")");
        Stream.concat(differences.stream(), notes.stream()).forEach(line -> out().print(line.indent(6)));
        if (messages) {
            said.forEach(text -> out().print("\n" + text.indent(6)));
            out().print(said.isEmpty() ? "" : "\n");
        }
        return differences.isEmpty();
    }
}
