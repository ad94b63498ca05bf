package io.sorobanrelay;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.cli.Session;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Pager;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Runs the examples of the README and the docs, as they are written. The guides have a test of their own, on the jar. */
class ManualTest {
    private static final String ID = "id: " + Market.TOKEN + "\n";
    private static final String TOKEN = ID + "extends: sep41-token\n";
    private static final String FIELDS = """
            {side: {type: u32, labels: {0: buy, 1: sell}}, asset: symbol, amount: {type: i128, decimals: 7}, from: address, to: address,
              fund: {fields: {asset: address}}, prices: {keys: address, values: {type: i128, decimals: 14}},
              quotes: {items: {tuple: {asset: any, price: {type: i128, decimals: 14}}}}}""";

    /** By its first key, the rest of the file that a fragment stands in. The fragment goes at the #, indented as that is. */
    private static final Map<String, String> AROUND = Map.of(
            "mint", ID + "events:\n  #",
            "types", ID + "events: {update: {fields: {all: quotes, of: fund}}}\n#",
            "when",
                    ID + "lists: {treasury: ./treasury.csv}\nevents:\n  trade:\n    fields: "
                            + FIELDS.replace("\n", " ") + "\n    #",
            "lookups", ID + "events: {market_created: {topics: {id: u64}, fields: {question: text}, subject: id}}\n#",
            "destinations", TOKEN + "#",
            "kafka", TOKEN + "destinations:\n  #",
            "sink", TOKEN + "#",
            "tables", TOKEN + "#");

    @TempDir
    Path dir;

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .sorted()
                    .toList();
        }
    }

    private static List<String> find(String regex, Path page) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(page))
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    /** With an address wherever the page has "G…" or "C…". */
    private static List<String> blocks(String language) throws IOException {
        List<String> blocks = new ArrayList<>();
        for (Path page : pages()) {
            if (!page.startsWith("docs/guides")) {
                blocks.addAll(find("(?s)```" + language + "\n(.*?)```", page));
            }
        }
        return blocks.stream()
                .map(block -> block.replace("G…", Market.PAYEE).replace("C…", Market.TOKEN))
                .toList();
    }

    private static List<String> lines(String start) throws IOException {
        return blocks("sh").stream()
                .flatMap(String::lines)
                .map(line -> line.replaceAll(" +[#>] .*", "").replaceFirst("^\\./", ""))
                .filter(line -> line.startsWith(start))
                .toList();
    }

    private static void copyExamples(World world, String... names) throws IOException {
        for (String name : names) {
            world.write("contracts/" + name, Files.readString(Path.of("data/examples", name)));
        }
    }

    @Test
    void everyDefinitionIsAccepted() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            copyExamples(rig, "treasury.csv", "soroswap-factory.yaml");
            rig.write(
                    "routes/archive.yaml",
                    "- route: {id: archive, from: {uri: 'direct:archive', steps: [{log: archived}]}}");
            rig.set(
                    "SLACK_URL=http://127.0.0.1:9/slack",
                    "DISCORD_URL=http://127.0.0.1:9/discord",
                    "HOOK_SECRET=" + Receiver.SECRET,
                    "PAGERDUTY_KEY=" + Pager.KEY,
                    "SMTP_URL=smtp://127.0.0.1:9",
                    "SMTP_FROM=relay@example.com",
                    "KAFKA_JAAS=org.apache.kafka.common.security.plain.PlainLoginModule required username=\"u\" password=\"p\";",
                    "SOROSWAP_FACTORY_ID=" + Market.FACTORY,
                    "SOROSWAP_START_LEDGER=" + World.START);
            rig.chain
                    .storage()
                    .deploy(
                            Market.TOKEN,
                            new byte[8],
                            Map.of(
                                    "total_supply",
                                    Vals.i128(1),
                                    "lastprice",
                                    Vals.struct(Map.of("price", Vals.i128(1)))));
            assertThat(blocks("yaml"))
                    .filteredOn(block -> !block.startsWith("- name:"))
                    .hasSizeGreaterThan(10)
                    .allSatisfy(block -> {
                        String around = AROUND.getOrDefault(block.split(":", 2)[0], "#");
                        int line = around.lastIndexOf('\n') + 1;
                        Path file = rig.write(
                                "contracts/example.yaml",
                                around.substring(0, line) + block.indent(around.length() - line - 1));
                        Cli.run(rig, "check", file.toString()).succeeded();
                    });
        }
    }

    @Test
    void everyCommandLineIsUnderstood() throws IOException {
        assertThat(lines("relay ")).hasSizeGreaterThan(10).allSatisfy(line -> {
            CommandLine relay = Main.commandLine(new Session(Main.ASSEMBLY, Configs::of, System.out, System.err));
            assertThat(relay.parseArgs(line.substring("relay ".length()).split(" +", -1))
                            .hasSubcommand())
                    .isTrue();
        });
    }

    @Test
    void theReadmesFileDoesWhatItSaysAndEveryQueryIsAnswered() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            String file = find("(?s)```yaml\n(.*?)```", Path.of("README.md")).get(0);

            String usdc = find("(?m)^id: (C\\w+)", Path.of("README.md")).get(0);
            rig.withoutMimir();
            rig.write("contracts/usdc.yaml", file);
            copyExamples(rig, "token-flows.yaml");
            rig.start("FLOWS_CONTRACT_ID=" + Market.TOKEN);
            rig.closeAt(
                    Instant.parse("2026-06-19T12:00:00Z"),
                    Stream.of(99_999L, 250_000L)
                            .map(whole -> TeamScenario.payment(usdc, Market.PAYEE, Vals.account("whale"), whole))
                            .toArray(MockEvent[]::new));
            rig.emit(TokenScenario.transfer(Market.TOKEN, 0));
            rig.settle();

            assertThat(rig.posts)
                    .extracting(ChatPost::text)
                    .singleElement()
                    .asString()
                    .startsWith(
                            find("(?s)```text\n(.*?)```", Path.of("README.md")).get(0));
            rig.until(() -> assertThat(rig.getJson("/tables/usdc/daily").path("rows"))
                    .hasToString("[{\"day\":\"2026-06-19\",\"volume\":\"3499990000000\"}]"));
            assertThat(lines("curl ")).isNotEmpty();
            for (String line : lines("curl ")) {
                rig.until(() -> assertThat(rig.get(line.replaceAll(".*localhost:8787|'| -H .*", ""))
                                .statusCode())
                        .as(line)
                        .isEqualTo(200));
            }
            assertThat(lines("relay export"))
                    .isNotEmpty()
                    .allSatisfy(line -> assertThat(Cli.run(
                                            rig,
                                            line.replaceAll("^relay | -o \\S+", "")
                                                    .split(" +", -1))
                                    .succeeded()
                                    .out()
                                    .lines())
                            .hasSizeGreaterThan(1));
            assertThat(lines("sqlite3 "))
                    .isNotEmpty()
                    .allSatisfy(
                            line -> assertThat(rig.rows(line.split("'", -1)[1])).hasSize(1));
        }
    }

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        for (Path page : pages()) {
            for (String link : find("]\\((?!https?:)([^)\\s]+)\\)", page)) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length > 1) {
                    assertThat(find("(?m)^#+ (.*)", target))
                            .map(heading -> heading.toLowerCase(Locale.ROOT)
                                    .replaceAll("[^\\w -]", "")
                                    .replace(' ', '-'))
                            .as("%s in %s", link, page)
                            .contains(parts[1]);
                }
            }
        }
    }
}
