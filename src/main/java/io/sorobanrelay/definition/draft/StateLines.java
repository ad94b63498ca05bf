package io.sorobanrelay.definition.draft;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The YAML of a draft's {@code storage}, {@code calls} and {@code alerts}.
 *
 * @param names has those of the file's events. An entry's table would otherwise have the same SQL view as one of them
 */
record StateLines(StateDraft state, TypeList types, Names names) {
    private static final int MAX_NAME_CHARS = 36;

    private static final String CHANGED = """
    template: |
      🚨 <b>{{event.name}}</b> was {{entry.change}} on {{event.contract}}
      Now: {{#value.full}}<code>{{value.full}}</code>{{/value.full}}{{^value.full}}nothing{{/value.full}}
      Before: {{#previous.value.full}}<code>{{previous.value.full}}</code>{{/previous.value.full}}{{^previous.value.full}}nothing{{/previous.value.full}}
""";

    String text() {
        StringBuilder out = new StringBuilder(
                state.isEmpty()
                        ? ""
                        : "\n"
                                + DraftFile.comment(
                                        "",
                                        "With `storage` or `calls` the relay reads whole ledgers, which is "
                                                + Pages.A_DAY_OF_LEDGERS + ". Without them it reads events alone."));
        List<String> keys = new ArrayList<>();
        List<String> roles = new ArrayList<>();
        out.append(state.entries().isEmpty() ? "" : "storage:\n");
        for (EntryDraft entry : state.entries()) {
            String word = Names.snake(entry.word().isEmpty() ? "entry" : entry.word());
            word = Text.clip(word.matches("[a-z].*") ? word : "key_" + word, MAX_NAME_CHARS - "_entry".length());
            String name = names.take(word, word + "_entry");
            boolean guarded = state.guards() && Guard.watches(entry);
            if (guarded) {
                (entry.varies() ? roles : keys).add("storage." + name);
            }
            // A guarded entry takes any value, so that one of another type cannot keep a change from being told.
            out.append(lines(name, guarded ? entry.holding(null) : entry));
        }
        out.append(
                state.calls().isEmpty()
                        ? ""
                        : "\n# Functions whose names say that they only read are left out. Add `\"*\": {}` to store the calls of all others.\ncalls:\n");
        for (StateDraft.Function call : state.calls()) {
            String name = DraftFile.scalar(call.name());
            out.append(call.arguments().isEmpty() ? "  " + name + ": {}\n" : types.map("  ", name, call.arguments()));
        }
        return out + (state.guards() ? alerts(keys, roles) : "");
    }

    private String lines(String name, EntryDraft entry) {
        Shape value = requireNonNullElse(entry.value(), Shape.Plain.ANY);
        String fields = !entry.columns().isEmpty()
                ? types.map("    ", "fields", entry.columns())
                : value.equals(Shape.Plain.ANY)
                        ? ""
                        : "    value: bare\n" + types.map("    ", "fields", List.of(new Shape.Part("value", value)));
        String key = entry.durability().word() + ": " + entry.key();
        return DraftFile.comment("  ", entry.comment()) + "  " + DraftFile.scalar(name)
                + (fields.isEmpty() ? ": {" + key + "}\n" : ":\n    " + key + "\n" + fields);
    }

    private String alerts(List<String> keys, List<String> roles) {
        List<String> privileged = state.calls().stream()
                .filter(StateDraft.Function::isPrivileged)
                .map(call -> "call." + call.name())
                .toList();
        return "\n# These were chosen by their names. Check that they have all that controls this contract.\nalerts:\n  upgraded: {events: "
                + Upgrade.NAME + "}\n" + alert("control", keys) + (keys.isEmpty() ? "" : CHANGED)
                + alert("roles", roles) + alert("privileged", privileged) + "  archival: {expires: 14d}\n";
    }

    private static String alert(String name, List<String> events) {
        String line = "    events: [" + String.join(", ", events) + "]\n";
        return events.isEmpty()
                ? ""
                : "  " + name + ":\n"
                        + (line.length() <= DraftFile.WIDTH
                                ? line
                                : events.stream()
                                        .collect(Collectors.joining("\n      - ", "    events:\n      - ", "\n")));
    }
}
