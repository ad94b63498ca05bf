package io.sorobanrelay.definition.file;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.RuleReader;
import io.sorobanrelay.definition.ListUse;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.table.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        @Nullable Boolean isPublic,
        ListUse lists) {
    /** For a contract that has no file. */
    static DefinitionFile standingFor(Alerting alerting) {
        return new DefinitionFile(
                Path.of(alerting.schema().name()), null, null, alerting, List.of(), null, ListUse.NONE);
    }

    /** A definition's schema and rules, with no lists, alerts or destinations. */
    public static Alerting compile(String name, YamlNode file) {
        Schema schema = SchemaReader.read(name, file);
        Function<YamlNode, Predicate<String>> noLists = list -> {
            throw list.error("there are no lists here");
        };
        return new Alerting(schema, new RuleReader(file, schema, noLists).ofEvents());
    }

    /** With what the managed lists that it follows hold now. */
    public DefinitionFile following(ManagedLists managed) {
        if (lists.declared().isEmpty()) {
            return this;
        }
        // First, since the addresses may be newer than the version says, but never older.
        ListUse taken = lists.asOf(managed.version(), managed.version(lists.tested()));
        Scope own = scope;
        if (own == null || lists.followed().isEmpty()) {
            return new DefinitionFile(path, own, startLedger, alerting, tables, isPublic, taken);
        }
        Set<String> all = Stream.concat(
                        Stream.of(own.listed()), lists.followed().stream().map(managed::followed))
                .filter(some -> !some.isEmpty())
                .reduce((some, more) ->
                        Stream.concat(some.stream(), more.stream()).collect(Collectors.toUnmodifiableSet()))
                .orElse(Set.of());
        return own instanceof Scope.Movements
                ? new DefinitionFile(
                        path,
                        new Scope.Movements(all),
                        startLedger,
                        alerting.of(alerting.schema().following(all)),
                        tables,
                        isPublic,
                        taken)
                : new DefinitionFile(
                        path,
                        new Scope.Contracts(all, own.discovery()),
                        startLedger,
                        alerting,
                        tables,
                        isPublic,
                        taken);
    }

    public String name() {
        return alerting.schema().name();
    }
}
