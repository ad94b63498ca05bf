package io.sorobanrelay;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.platform.common.ServiceClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final Path ROOT = Path.of("src/main/java/io/sorobanrelay");
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.sorobanrelay");

    /** From the bottom up. A package may use those on earlier lines, and none on its own. */
    private static final List<List<String>> LAYERS = Stream.of(
                    "platform.common",
                    "platform.filter chain",
                    "platform.config chain.spec",
                    "platform.net platform.ops platform.store definition.schema",
                    "chain.rpc chain.lake definition.condition definition.polled log ingest.missing ingest.projection delivery",
                    "chain.state",
                    "alert table mock ingest.facts definition.formula",
                    "definition",
                    "definition.file ingest.watch",
                    "log.search",
                    "definition.draft ingest.batch ingest.schedule log.retention table.view delivery.sink",
                    "ingest.lists ingest.placement ingest.reread ingest.state log.upgrade serve.export table.query alert.rows alert.upkeep",
                    "ingest.poll ingest.history",
                    "serve.status",
                    "serve.http serve.bot",
                    "app",
                    "cli",
                    "plugin.mimir plugin.tricklepay")
            .map(line -> List.of(line.split(" ", -1)))
            .toList();

    /** Who writes each table. One count of the log's is kept in a watch's row. */
    private static final Map<String, String> OWNERS = Map.ofEntries(
            Map.entry("table_versions(?! set standing)|removed_rows|changed_rows|row_changes|waiting_rows", "table"),
            Map.entry("table_versions set standing", "table/extent"),
            Map.entry("due_balances", "table/source"),
            Map.entry("search_segments|search_parts", "log/search"),
            Map.entry("control|lease", "platform/store"),
            Map.entry(
                    "events|addresses|readers|failed_events|pruned_events|tokens|kept_fields|wanted_facts|known_values|waits|watches set failed_count",
                    "log"),
            Map.entry("outbox|chat_moves|follows|follower_mail", "delivery/outbox"),
            Map.entry("alert_states|alert_buckets|alert_entries|alert_values|alert_rows", "alert/firing"),
            Map.entry("alert_firings|alert_incidents|alert_silences", "alert/incident"),
            Map.entry("lists|list_entries", "ingest/lists"),
            Map.entry("missing|stretches|history", "ingest/missing"),
            Map.entry("watches(?! set failed_count)|members|gaps|observed_parts|list_promises", "ingest/watch"),
            Map.entry("mimir_adoption|mimir_contracts", "plugin/mimir"),
            Map.entry("streams|stream_mirrors", "plugin/tricklepay/mirror"));

    /** The longest name among the layers that its package is or lies in. */
    private static String roomOf(JavaClass type) {
        return LAYERS.stream()
                .flatMap(List::stream)
                .filter(name -> (type.getPackageName() + ".").startsWith("io.sorobanrelay." + name + "."))
                .max(Comparator.comparing(String::length))
                .orElse("");
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.walk(ROOT)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void eachPackageUsesOnlyTheLayersBeneathIt() {
        var rule = Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        rule.layer("root").definedBy("io.sorobanrelay");
        List<String> beneath = new ArrayList<>();
        for (List<String> layer : LAYERS) {
            for (String name : layer) {
                var defined = rule.layer(name)
                        .definedBy(describe(name, (JavaClass type) -> name.equals(roomOf(type))))
                        .whereLayer(name);
                rule = beneath.isEmpty()
                        ? defined.mayNotAccessAnyLayer()
                        : defined.mayOnlyAccessLayers(beneath.toArray(String[]::new));
            }
            beneath.addAll(layer);
        }
        rule.check(SOURCE);
        slices().matching("io.sorobanrelay.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    /** By their text, since a constant that is copied in leaves no trace in a class file. */
    @Test
    void onlyMainImportsAPluginAndNoCoreClassIsNamedForOne() throws IOException {
        assertThat(sources())
                .filteredOn(file -> !file.startsWith(ROOT.resolve("plugin")) && !file.endsWith("Main.java"))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain("sorobanrelay.plugin"));
        noClasses()
                .that()
                .resideOutsideOfPackage("..plugin..")
                .should()
                .haveNameMatching("(?i).*(mimir|tricklepay|stream|mirror).*")
                .check(SOURCE);
    }

    @Test
    void packagesAreSmallAndTheRootIsNearlyEmpty() throws IOException {
        Map<Path, Long> files =
                sources().stream().collect(Collectors.groupingBy(Path::getParent, Collectors.counting()));
        assertThat(files)
                .allSatisfy(
                        (folder, count) -> assertThat(count).as("%s", folder).isLessThanOrEqualTo(20));
        assertThat(files.get(ROOT)).as("two classes and package-info").isLessThanOrEqualTo(3);
    }

    @Test
    void aTableIsWrittenOnlyByThePackageThatOwnsIt() throws IOException {
        for (var owned : OWNERS.entrySet()) {
            Pattern write = Pattern.compile(
                    "(insert into |update |delete from |BulkWrite<\\w+>\\(\")(" + owned.getKey() + ")\\b");
            Set<Path> writers = new HashSet<>();
            for (Path file : sources()) {
                if (write.matcher(Files.readString(file)).find()) {
                    writers.add(ROOT.relativize(file.getParent()));
                }
            }
            assertThat(writers).as(owned.getKey()).containsExactly(Path.of(owned.getValue()));
        }
    }

    @Test
    void decisionsAreMadeWithoutCamel() {
        noClasses()
                .that()
                .resideInAnyPackage(Stream.of(
                                "platform.common",
                                "platform.config",
                                "platform.net",
                                "platform.ops",
                                "chain..",
                                "definition..",
                                "log..",
                                "table..",
                                "alert..",
                                "ingest.watch",
                                "ingest.lists",
                                "ingest.missing",
                                "ingest.projection",
                                "ingest.placement",
                                "ingest.reread",
                                "ingest.schedule",
                                "serve.status",
                                "plugin.tricklepay.mirror")
                        .map(name -> "io.sorobanrelay." + name)
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(SOURCE);
    }

    @Test
    void onlyTheCommandLineReadsTheSystemClock() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli..")
                .and()
                .areNotAssignableTo(RelayCommand.class)
                .and()
                .areNotAssignableTo(ServiceClock.class)
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(Clock.class, "systemUTC")
                .orShould()
                .callMethod(ServiceClock.class, "system")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(SOURCE);
    }

    @Test
    void theNullCheckerCoversEveryPackage() {
        assertThat(SOURCE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    @Test
    void everyRouteHasAnIdAndADescriptionAndNoDynamicEndpoint() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("routes"))) {
            for (Path file : files.toList()) {
                String yaml = Files.readString(file);
                assertThat(yaml)
                        .as("%s", file)
                        .contains("- route:")
                        .doesNotContain("toD:", "recipientList:", "routingSlip:")
                        // That component waits by the time of day, so it stops when the clock is set back.
                        .doesNotContain("timer:")
                        // Camel keeps a thousand of the objects on which the simple language has called a method, whole
                        // pages too.
                        .doesNotContainPattern("\\$\\{\\w+\\.")
                        .doesNotContainPattern("- route:\n(?!    id: \\S+\n    description: \\S)");
            }
        }
    }
}
