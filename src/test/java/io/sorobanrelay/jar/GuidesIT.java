package io.sorobanrelay.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.Tools;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows each guide as a reader would, on the packaged jar. The sentence before a block says which file it goes in. A `text` block is what
 * must then be printed, in which … stands for anything. After "something like", its numbers may differ too.
 */
@Tag("long")
class GuidesIT {
    private static final Pattern BLOCK = Pattern.compile("(?s)(.*?)```(\\w+)\n(.*?)```");
    private static final Pattern FILE =
            Pattern.compile("(?i)(save this as|add th\\w+ lines? to(?: the end of)?) `([^`]+)`");
    private static final Pattern PAGE = Pattern.compile("Open <(\\S+)>");

    /** By how they begin, the commands that a reader leaves running, each with what it prints once it is ready. */
    private static final Map<String, String> LASTING =
            Map.of("./relay practice", "printed here", "./relay run", "listening on", "python3 ", "", "caddy ", "");

    @TempDir
    Path dir;

    private final Map<String, JarProcess> running = new HashMap<>();
    private String port = "";

    /** Gives what the last command printed. One that only asks something is run again, since its answer may not be there yet. */
    private Callable<String> printed = () -> "";

    static Stream<String> guides() {
        return TextFiles.list(Path.of("docs/guides"), null).stream()
                .map(guide -> guide.getFileName().toString());
    }

    @AfterEach
    void stop() {
        running.values().forEach(JarProcess::close);
    }

    @ParameterizedTest
    @MethodSource("guides")
    void aGuideDoesWhatItSays(String name) throws Exception {
        Files.createSymbolicLink(dir.resolve("relay"), Path.of("relay").toAbsolutePath());
        Files.createSymbolicLink(
                Files.createDirectory(dir.resolve("data")).resolve("examples"),
                Path.of("data/examples").toAbsolutePath());
        String guide = onThisMachine(Files.readString(Path.of("docs/guides", name)));
        List<MatchResult> blocks = BLOCK.matcher(guide).results().toList();
        assertThat(blocks).anyMatch(block -> block.group(2).equals("text"));
        for (int i = 0; i < blocks.size(); i++) {
            MatchResult block = blocks.get(i);
            String after = i + 1 < blocks.size() ? blocks.get(i + 1).group(1) : "";
            switch (block.group(2)) {
                case "sh" -> {
                    for (String command : block.group(3).lines().toList()) {
                        run(command, after.contains("The command exits 1") ? 1 : 0);
                    }
                }
                case "text" -> expect(block.group(1), block.group(3));
                default -> save(block.group(1), block.group(3));
            }
        }
        assertThat(running.values())
                .allSatisfy(process -> assertThat(process.out()).doesNotContain("may be wrong", "STALLED"));
    }

    @Test
    void practiceKeepsWhatTheReaderHasAddedToItsSettingsAndLeavesOtherSettingsAlone() throws Exception {
        Path settings = Files.writeString(dir.resolve(".env"), "BOT_TOKEN=mine\n");
        try (JarProcess refused = JarProcess.jar(dir, Map.of(), "practice")) {
            assertThat(refused.exitCode()).isOne();
            assertThat(settings).hasContent("BOT_TOKEN=mine");
        }
        Files.delete(settings);
        for (String added : List.of("FIRST=1\n", "SECOND=2\n")) {
            try (JarProcess practice = JarProcess.java(dir, Map.of(), List.of("-Djava.io.tmpdir=" + dir), "practice")) {
                practice.awaitOut("printed here");
                Files.writeString(settings, added, StandardOpenOption.APPEND);
            }
        }
        assertThat(settings).content().containsOnlyOnce("STELLAR_RPC_URL").endsWith("FIRST=1\nSECOND=2\n");
    }

    /** With free ports, a database of its own, and the installed copy of what npx would download. */
    private String onThisMachine(String guide) throws IOException {
        port = Integer.toString(World.freePort());
        String text = guide.replace("8787", port)
                .replace("8080", Integer.toString(World.freePort()))
                .replace("9000", Integer.toString(World.freePort()))
                .replace("npx ", "");
        if (!text.contains("postgresql://")) {
            return text;
        }
        String url = TestPostgres.newDatabase().replaceFirst("\\?.*", "");
        return text.replace("postgresql://relay:relay-password@localhost:5432/relay", url)
                .replace("localhost:5432/relay", url.substring(url.indexOf('@') + 1));
    }

    private void save(String sentence, String text) throws IOException {
        Matcher file = FILE.matcher(sentence);
        assertThat(file.find()).as("a file is named before%n%s", text).isTrue();
        Path path = dir.resolve(file.group(2));
        if (file.group(1).equalsIgnoreCase("save this as")) {
            TextFiles.replace(path, text);
        } else {
            Files.writeString(path, text, StandardOpenOption.APPEND);
        }
    }

    private JarProcess start(String command) throws IOException {
        return JarProcess.script(
                Path.of("/bin/sh"),
                dir,
                Configs.map(
                        "HEALTH_PORT=" + port,
                        "HOME=" + dir,
                        "JAVA_OPTS=-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + dir),
                "-c",
                "exec " + command);
    }

    private void run(String command, int exitCode) throws Exception {
        if (!command.startsWith("./")) {
            Tools.need(command.substring(0, command.indexOf(' ')));
        }
        String ready = LASTING.keySet().stream()
                .filter(command::startsWith)
                .map(LASTING::get)
                .findAny()
                .orElse(null);
        if (ready != null) {
            Optional.ofNullable(running.remove(command)).ifPresent(JarProcess::close);
            running.put(command, start(command));
            running.get(command).awaitOut(ready);
            return;
        }
        Callable<String> once = () -> {
            try (JarProcess process = start(command)) {
                assertThat(process.exitCode())
                        .as("%s:%n%s%s", command, process.out(), process.err())
                        .isEqualTo(exitCode);
                assertThat(process.err()).as(command).doesNotContain("ERROR");
                return process.out();
            }
        };
        String output = command.matches("curl .*|psql .* panel.sql") ? null : once.call();
        printed = output == null ? once : () -> output;
    }

    private void expect(String sentence, String text) throws IOException {
        Matcher page = PAGE.matcher(sentence);
        if (!page.find()) {
            untilShown(
                    sentence,
                    text,
                    () -> printed.call() + "\n"
                            + running.values().stream().map(JarProcess::out).collect(Collectors.joining("\n")));
            return;
        }
        try (Browser browser = new Browser()) {
            await().pollInSameThread().atMost(World.PATIENCE).ignoreExceptions().until(() -> {
                browser.open(page.group(1));
                return !browser.text("#state").isEmpty();
            });
            untilShown(sentence, text, () -> browser.text("body"));
        }
    }

    private static String pattern(String line, boolean anyNumbers) {
        return Pattern.compile("\\d+| +|.")
                .matcher(line)
                .results()
                .map(MatchResult::group)
                .map(part -> part.equals("…")
                        ? ".*"
                        : part.isBlank() ? " +" : anyNumbers && part.matches("\\d+") ? "\\d+" : Pattern.quote(part))
                .collect(Collectors.joining("", "(?m)^ *", " *$"));
    }

    private static void untilShown(String sentence, String expected, Callable<String> output) {
        await().pollInSameThread().atMost(World.PATIENCE).untilAsserted(() -> {
            // A reader sees neither a byte order mark nor the word joiners that keep text from becoming a link.
            String seen = output.call().replaceAll("[\\uFEFF\\u2060\\r]", "");
            for (String line : expected.lines().filter(one -> !one.isEmpty()).toList()) {
                assertThat(seen).containsPattern(pattern(line.strip(), sentence.contains("something like")));
            }
        });
    }
}
