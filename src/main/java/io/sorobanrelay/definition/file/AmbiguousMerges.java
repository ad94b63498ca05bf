package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses a file that meant something else before release 0.3.0, when some built-in events were not merged with a file's
 * description of them. A file settles the question with {@code merge}. This check changes no file's meaning.
 */
final class AmbiguousMerges {
    /** A file could describe these from nothing, under any name. */
    private static final Pattern WHOLE_EVENTS = Pattern.compile("sep41-token/fee"
            + "|mimir-squad/(market_cancelled|market_resolution_expired|payout_parked)"
            + "|aquarius-pool/(pool_state|position_update|rewards_gauge_.*)");

    /** A file's own topics or fields replaced those of these. */
    private static final Pattern LAYOUTS = Pattern.compile("sep41-token/(mint|clawback)|mimir-market/fee_accrued");

    private AmbiguousMerges() {}

    static void refuse(String name, YamlNode builtIn, List<YamlNode> files) {
        for (YamlNode event : builtIn.children("events")) {
            String path = name + "/" + event.name();
            boolean whole = WHOLE_EVENTS.matcher(path).matches();
            if (!whole && !LAYOUTS.matcher(path).matches()) {
                continue;
            }
            List<YamlNode> described = files.stream()
                    .flatMap(file -> file.children("events").stream())
                    .filter(own -> whole
                            ? SchemaReader.isSameEvent(own, event)
                            : own.name().equals(event.name()))
                    .toList();
            if (!anyHas(described, "merge")) {
                boolean silenced = whole && event.find("announce").isPresent() && !anyHas(described, "announce");
                described.forEach(own -> refuse(name, event, own, silenced));
            }
        }
    }

    private static void refuse(String name, YamlNode event, YamlNode own, boolean silenced) {
        String cause;
        if (!own.name().equals(event.name())) {
            cause = "has the same match, and would take its events first";
        } else if (own.find("topics").isPresent() || own.find("fields").isPresent()) {
            cause = "has topics or fields of its own, which would be merged with these";
        } else if (silenced) {
            cause = "has `announce: false`, which would be merged with this";
        } else {
            return;
        }
        throw own.error(own.name() + " is ambiguous: " + name + "'s " + event.name() + " " + cause
                + ". Add `merge: true` to accept that, or `merge: false` to describe the event in this file alone."
                + " See 0.3.0 in CHANGELOG.md");
    }

    private static boolean anyHas(List<YamlNode> events, String key) {
        return events.stream().anyMatch(event -> event.find(key).isPresent());
    }
}
