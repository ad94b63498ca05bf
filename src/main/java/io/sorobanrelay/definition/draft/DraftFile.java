package io.sorobanrelay.definition.draft;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A draft as YAML. Text from the chain is quoted in a value and cut down to plain words in a comment. */
public record DraftFile(
        String id,
        Network network,
        long oldest,
        @Nullable Fit fit,
        Map<String, Units> units,
        List<EventDraft> events,
        StateDraft state,
        List<String> warnings,
        boolean muted) {
    /** Beside the definitions, where its dot keeps it from being taken for one. */
    public static final String JSON_SCHEMA = ".definition.schema.json";

    static final int WIDTH = 110;

    /** What the file would read. */
    Schema schema() {
        YamlNode file = YamlNode.parse("the draft", text());
        return fit == null ? SchemaReader.read(id, file) : fit.builtIn().schemaUnder(file);
    }

    String text() {
        StringBuilder out = new StringBuilder("# yaml-language-server: $schema=./" + JSON_SCHEMA + "\n");
        warnings.forEach(warning -> out.append(comment("", warning)));
        out.append("id: " + id + " # on the " + network.label() + " network\n");
        if (fit != null) {
            out.append(comment(
                    "",
                    (fit.known() ? "This" : "A guess from its recent events alone. This") + " brings "
                            + String.join(", ", fit.schema().events().keySet()) + "."));
            out.append("extends: " + fit.builtIn().name() + "\n");
        }
        out.append(
                        "\n# To store its past events too, set startLedger. You can do that at any time. An earlier ledger needs HISTORY_URL.\n")
                .append("# startLedger: " + oldest + "\n\n")
                .append(
                        muted && state.guards()
                                ? "# The settings give every file a destination, which gets the alerts below. To add another:\n"
                                : muted
                                        ? "# The settings give every file a destination, so nothing is announced until you remove an `announce: false`.\n"
                                        : "# Nothing is announced until you give a destination.\n")
                .append("# destinations: {chat: \"@your_channel\"}\n");

        TypeList types = new TypeList(fit == null ? List.of() : fit.builtIn().typeNames());
        Names keys = new Names(fit == null ? Set.of() : fit.schema().events().keySet());
        String described = eventLines(types, keys);
        String observed = new StateLines(state, types, keys).text();
        StringBuilder typeLines = new StringBuilder();
        units.forEach((name, its) -> typeLines
                .append(comment("  ", its.source()))
                .append("  " + name + ": {decimals: " + its.decimals()
                        + (its.symbol().isEmpty() ? "" : ", symbol: " + scalar(its.symbol())) + "}\n"));
        typeLines.append(types.lines);
        out.append(typeLines.isEmpty() ? "" : "\ntypes:\n" + typeLines);
        if (!events.isEmpty()) {
            out.append(
                    "\n# Integers are in base units until their type has decimals: {type: i128, decimals: 7, symbol: XLM}.");
        }
        return out.append(described.isEmpty() ? "" : "\nevents:\n" + described.stripTrailing() + "\n")
                .append(observed)
                .toString();
    }

    private String eventLines(TypeList types, Names keys) {
        Set<String> inherited = fit == null ? Set.of() : fit.schema().events().keySet();
        StringBuilder out = new StringBuilder();
        if (muted && !state.guards()) {
            // A file with no events would announce them all.
            (inherited.isEmpty() && events.isEmpty() ? Set.of(Upgrade.NAME) : inherited)
                    .forEach(name -> out.append("  " + name + ": {announce: false}\n"));
        }

        for (EventDraft event : events) {
            String key = keys.take(event.wishes().toArray(String[]::new));
            out.append(comment("  ", event.comment())).append("  " + scalar(key) + ":\n");
            if (!event.match().equals(List.of(key))) {
                out.append(event.match().stream()
                        .map(DraftFile::scalar)
                        .collect(Collectors.joining(", ", "    match: [", "]\n")));
            }
            if (fit != null && fit.hasMatch(event.match())) {
                out.append("    merge: true # the built-in's event of this match is tried first\n");
            }
            out.append(types.map("    ", "topics", event.topics()));
            if (event.value() != EventSchema.Shape.MAP && !event.fields().isEmpty()) {
                out.append("    value: " + event.value().name().toLowerCase(Locale.ROOT) + "\n");
            }
            out.append(types.map("    ", "fields", event.fields()));
            event.subject().ifPresent(subject -> out.append("    subject: " + subject + "\n"));
            out.append(muted && !state.guards() ? "    announce: false\n\n" : "\n");
        }
        return out.toString();
    }

    static String map(String indent, String key, List<String> entries) {
        String line = indent + key + ": {" + String.join(", ", entries) + "}\n";
        if (line.length() > WIDTH) {
            return entries.stream()
                    .map(entry -> indent + "  " + entry + "\n")
                    .collect(Collectors.joining("", indent + key + ":\n", ""));
        }
        return entries.isEmpty() ? "" : line;
    }

    /** Bare if every YAML reader takes it for text. Otherwise quoted, with all but plain ASCII as escapes. */
    static String scalar(String text) {
        if (text.matches("(?!(?i:true|false|null|yes|no|on|off)$)[A-Za-z_]\\w*")) {
            return text;
        }
        return text.codePoints()
                .mapToObj(c -> c >= ' ' && c <= '~' && "\"\\$".indexOf(c) < 0
                        ? Character.toString(c)
                        : String.format(Locale.ROOT, c > 0xFFFF ? "\\U%08X" : "\\u%04X", c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    static String comment(String indent, String text) {
        return Pattern.compile("\\S.{0," + (WIDTH - 6) + "}(?= |$)|\\S+")
                .matcher(text.replaceAll("[^\\w ,.:()`-]", "?"))
                .results()
                .map(line -> indent + "# " + line.group() + "\n")
                .collect(Collectors.joining());
    }
}
