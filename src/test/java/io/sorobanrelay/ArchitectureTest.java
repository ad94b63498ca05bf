package io.sorobanrelay;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.sorobanrelay.common.ServiceClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.sorobanrelay");

    @Test
    void onlyTheCommandLineReadsTheSystemClock() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli..")
                .and()
                .haveSimpleNameNotEndingWith("Command")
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
                        .doesNotContainPattern("- route:\n(?!    id: \\S+\n    description: \\S)");
            }
        }
    }
}
