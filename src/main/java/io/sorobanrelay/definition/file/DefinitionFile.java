package io.sorobanrelay.definition.file;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.RuleReader;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.table.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one file of CONTRACTS_DIR compiles to: what to watch, and what to announce, with its schema.
 *
 * @param scope null in a file that only changes a built-in definition, and in a base
 * @param isPublic null when the file does not say
 */
public record DefinitionFile(
        Path path,
        @Nullable Scope scope,
        @Nullable Long startLedger,
        Alerting alerting,
        List<Table> tables,
        @Nullable Boolean isPublic) {
    /** For a contract that has no file. */
    static DefinitionFile standingFor(Alerting alerting) {
        return new DefinitionFile(Path.of(alerting.schema().name()), null, null, alerting, List.of(), null);
    }

    /** A definition's schema and rules, with no lists, alerts or destinations. */
    public static Alerting compile(String name, YamlNode file) {
        Schema schema = SchemaReader.read(name, file);
        Function<YamlNode, Set<String>> noLists = list -> {
            throw list.error("there are no lists here");
        };
        return new Alerting(schema, new RuleReader(file, schema, noLists).ofEvents());
    }

    public String name() {
        return alerting.schema().name();
    }
}
