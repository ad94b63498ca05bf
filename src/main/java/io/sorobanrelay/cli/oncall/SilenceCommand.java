package io.sorobanrelay.cli.oncall;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.incident.Silence;
import io.sorobanrelay.alert.incident.Silences;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.store.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "silence",
        description = "Hold back the messages of a definition or an alert for a while. Firings are still recorded.")
public final class SilenceCommand extends RelayCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "CONTRACT[/ALERT]",
            description = "A definition's name, with or without one of its alerts.")
    private @Nullable String target;

    @Option(names = "--for", paramLabel = "SPAN", description = "How long from now, such as 2h. At most 30d.")
    private @Nullable String span;

    @Option(names = "--list", description = "List the silences in force.")
    private boolean list;

    @Option(names = "--end", description = "End it now.")
    private boolean end;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock.")
    private boolean mock;

    @Override
    public Integer call() {
        if (Stream.of(span != null, list, end).filter(given -> given).count() != 1) {
            throw badUsage("give one of --for SPAN, --end and --list; a silence always has an end");
        }
        if (list == (target != null)) {
            throw badUsage(list ? "--list takes no name" : "name what to silence: CONTRACT or CONTRACT/ALERT");
        }
        Duration length = span == null ? null : length(span);
        try (ToolContext tools = tools(mock)) {
            Map<Long, StoredWatch> watches = WatchTable.all(tools.database()).values().stream()
                    .collect(Collectors.toMap(StoredWatch::id, row -> row));
            Map<String, Silence> inForce = new LinkedHashMap<>();
            for (Silence silence :
                    Silences.inForce(tools.database(), tools.ops.now()).all()) {
                Optional.ofNullable(watches.get(silence.watchId()))
                        .ifPresent(row -> inForce.put(silence.target(row.name()), silence));
            }
            if (list) {
                out().println(inForce.isEmpty() ? "Nothing is silenced." : listing(inForce));
            } else if (length == null) {
                end(tools, inForce);
            } else {
                begin(tools, length);
            }
        }
        return DONE;
    }

    private Duration length(String text) {
        try {
            Duration length = Spans.parse(text);
            if (length.compareTo(Silence.LONGEST) <= 0) {
                return length;
            }
        } catch (IllegalArgumentException e) {
            // Its message names a longer limit.
        }
        throw badUsage("--for must be a span from 1s to " + Spans.show(Silence.LONGEST)
                + " with its unit, such as 15m, 2h or 7d");
    }

    private static String listing(Map<String, Silence> silences) {
        return silences.entrySet().stream()
                .map(one -> one.getKey() + " is silenced until "
                        + Text.readable(one.getValue().endsAt()) + ", and has held back "
                        + one.getValue().held())
                .collect(Collectors.joining("\n"));
    }

    private void begin(ToolContext tools, Duration length) {
        Target named = Target.of(requireNonNull(target), tools.catalog(), this);
        String alert = named.alert() == null ? "" : named.alert().name();
        long watchId = WatchTable.find(tools.database(), named.watch().key())
                .orElseThrow(() -> new OperatorError("the service has not begun to follow "
                        + named.watch().source() + " yet, so there is nothing to silence"))
                .id();
        Instant until = tools.ops.now().plus(length);
        set(
                tools,
                watchId,
                alert,
                until,
                named.watch().source() + (alert.isEmpty() ? "" : "/" + alert) + " is silenced until "
                        + Text.readable(until));
        named.destinations().stream()
                .filter(to -> !to.isChat())
                .forEach(
                        to -> err().println(
                                        "warning: the " + to
                                                + " is silenced too, and will not get what happens meanwhile. A program that must have every event belongs under `sink`"));
    }

    /** It goes by the stored names, so that a silence can be ended after its alert has left the file. */
    private void end(ToolContext tools, Map<String, Silence> inForce) {
        String[] names = requireNonNull(target).strip().split("/", 2);
        String wanted = tools.catalog().find(names[0]).map(Watch::source).orElse(names[0])
                + (names.length == 1 ? "" : "/" + names[1]);
        Map.Entry<String, Silence> found = inForce.entrySet().stream()
                .filter(one -> one.getKey().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new OperatorError(wanted + " has no silence of its own"
                        + (inForce.isEmpty() ? "" : "; these have: " + String.join(", ", inForce.keySet()))));
        set(
                tools,
                found.getValue().watchId(),
                found.getValue().alert(),
                tools.ops.now(),
                "The silence of " + found.getKey() + " has ended");
    }

    private void set(ToolContext tools, long watchId, String alert, Instant until, String words) {
        new Writer(tools.database(), null).run(sql -> sql.write(Silence.set(watchId, alert, tools.ops.now(), until)));
        tools.ops.audit().record(AuditKind.OPERATOR_ACTION, null, words);
        out().println(words + ".");
    }
}
