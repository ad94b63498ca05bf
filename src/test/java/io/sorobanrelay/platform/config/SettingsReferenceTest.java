package io.sorobanrelay.platform.config;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.Main;
import io.sorobanrelay.support.Configs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Holds the reference page and the template to the declared settings. {@code -Drelay.rewriteDocs} rewrites both. */
class SettingsReferenceTest {
    @Test
    void theReferencePageListsEverySetting() throws IOException {
        StringBuilder page = new StringBuilder();
        Map<String, List<Setting<?>>> sections = new LinkedHashMap<>();
        Main.ASSEMBLY
                .settings()
                .forEach(group -> sections.computeIfAbsent(group.title(), title -> new ArrayList<>())
                        .addAll(group.settings()));
        for (var section : sections.entrySet()) {
            page.append("\n### ")
                    .append(section.getKey())
                    .append("\n\n| Setting | Default | Meaning |\n|---|---|---|\n");
            for (Setting<?> setting : section.getValue()) {
                page.append("| `")
                        .append(String.join("`, `", setting.names()))
                        .append("` | ")
                        .append(setting.defaultText() == null ? "" : "`" + setting.defaultText() + "`")
                        .append(" | ")
                        .append(setting.description())
                        .append(" |\n");
            }
        }
        holdTail(Path.of("docs/reference/configuration.md"), "## Settings\n", head -> page.toString());
    }

    @Test
    void theTemplateListsEverySetting() throws IOException {
        holdTail(
                Path.of(".env.example"),
                "a value shown is the default ----------------------------------------------------\n",
                head -> {
                    StringBuilder text = new StringBuilder();
                    for (Setting<?> setting : Configs.of().settings()) {
                        if (!DotEnv.parse(head).values().containsKey(setting.name())) {
                            String value = requireNonNullElse(setting.defaultText(), "");
                            text.append("\n# ")
                                    .append(setting.description().replace("`", ""))
                                    .append("\n# ")
                                    .append(setting.name())
                                    .append('=')
                                    .append(value.contains(" ") ? '"' + value + '"' : value)
                                    .append('\n');
                        }
                    }
                    return text.toString();
                });
    }

    private static void holdTail(Path file, String marker, UnaryOperator<String> tailFor) throws IOException {
        String text = Files.readString(file);
        assertThat(text).contains(marker);
        String head = text.substring(0, text.indexOf(marker) + marker.length());
        if (System.getProperty("relay.rewriteDocs") != null) {
            Files.writeString(file, head + tailFor.apply(head));
        }
        assertThat(Files.readString(file))
                .as("run ./mvnw test -Dtest=SettingsReferenceTest -Drelay.rewriteDocs")
                .isEqualTo(head + tailFor.apply(head));
    }
}
