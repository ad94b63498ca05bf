package io.sorobanrelay.cli.cases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Rule;
import io.sorobanrelay.alert.Trigger;
import io.sorobanrelay.alert.incident.FiringTable;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Where;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares what a case has led to with what it expects. */
final class Verdict {
    private static final int EVENTS_EXPLAINED = 5;

    private final Stage stage;
    private final Names names;
    private final YamlNode expect;
    private final Database database;
    private final Map<Long, Watch> watches = new HashMap<>();

    Verdict(Stage stage, Names names, Case played) {
        this.stage = stage;
        this.names = names;
        this.expect = played.expect();
        this.database = stage.database();
        WatchTable.ids(database)
                .forEach((key, id) -> stage.catalog().watch(key).ifPresent(watch -> watches.put(id, watch)));
    }

    /** Each is a line or a few, for a person. */
    List<String> differences() {
        List<String> found = new ArrayList<>(obstacles());
        List<FiringTable.Kept> firings = FiringTable.read(database, new Where(), Integer.MAX_VALUE);
        Stream<String> announced = Transcript.messages(database).stream()
                .filter(message -> message.text("alert").isEmpty() && counts(message))
                .map(message -> name(message.number("watch"), message.text("event_name")));
        Stream<String> fired = firings.stream().map(one -> name(one.watchId(), one.alert()));
        compare("alerts", "fire", Stream.concat(fired, announced), found);
        compare(
                "resolved",
                "resolve",
                firings.stream().filter(one -> isResolved(one, firings)).map(one -> name(one.watchId(), one.alert())),
                found);
        compareMessages(found);
        expect.children("tables").forEach(table -> found.addAll(new TableVerdict(stage, names, table).differences()));
        return found;
    }

    /** A window that moves further fires again, which ends its earlier firing and resolves nothing. */
    private static boolean isResolved(FiringTable.Kept firing, List<FiringTable.Kept> all) {
        return firing.endedAt() != null
                && all.stream()
                        .noneMatch(next -> next.watchId() == firing.watchId()
                                && next.alert().equals(firing.alert())
                                && !next.causes().isEmpty()
                                && next.at().equals(firing.endedAt()));
    }

    /** A file that has neither alerts nor destinations announces to nobody, so its events count only if the case asks about them. */
    private boolean counts(Row announcement) {
        Watch watch = requireNonNull(watches.get(announcement.number("watch")));
        return stage.catalog().alerting(watch.key()).configured().stream()
                        .anyMatch(to -> !(to.sender() instanceof Transcript))
                || Case.items(expect, "alerts").stream()
                        .anyMatch(
                                item -> checked(item).startsWith(watch.schema().name() + "/"));
    }

    private String name(long watchId, String part) {
        return requireNonNull(watches.get(watchId)).schema().name() + "/" + part;
    }

    /** What would make a case pass for the wrong reason. */
    private List<String> obstacles() {
        Stream<String> unfit = database.read(Query.of("select * from failed_events order by seq")).stream()
                .map(row -> "a step does not fit "
                        + requireNonNull(watches.get(row.number("watch")))
                                .schema()
                                .name() + ": " + row.text("reason"));
        Stream<String> waiting =
                database.read(Query.of("select * from alert_states where waiting is not null")).stream()
                        .map(row -> name(row.number("watch"), row.text("name")) + " did not run, because "
                                + row.text("waiting") + TableVerdict.failures(stage));
        return Stream.concat(unfit, waiting).toList();
    }

    private void compare(String key, String verb, Stream<String> happened, List<String> found) {
        if (expect.find(key).isEmpty()) {
            return;
        }
        Map<String, Long> actual = happened.collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        Map<String, Long> expected =
                Case.items(expect, key).stream().collect(Collectors.groupingBy(this::checked, Collectors.counting()));
        for (String name : new TreeSet<>(Stream.concat(actual.keySet().stream(), expected.keySet().stream())
                .toList())) {
            long wanted = expected.getOrDefault(name, 0L);
            long got = actual.getOrDefault(name, 0L);
            if (wanted != got) {
                found.add(name + " should " + (wanted == 0 ? "not " + verb : verb + " " + times(wanted)) + ", but "
                        + (got == 0 ? "it never did" : "it did " + times(got))
                        + (!key.equals("alerts") ? "" : got < wanted ? explanation(name) : occasions(name)));
            }
        }
    }

    /** When an alert fired, and for which row. */
    private String occasions(String name) {
        return FiringTable.read(database, new Where(), Integer.MAX_VALUE).stream()
                .filter(one -> name(one.watchId(), one.alert()).equals(name))
                .sorted(Comparator.comparing(FiringTable.Kept::id))
                .limit(EVENTS_EXPLAINED)
                .map(one -> {
                    JsonNode row =
                            Json.parseOrMissing(one.details().getBytes(UTF_8)).path("row");
                    int step = (int) Stage.stepOf(one.ledger());
                    return "\n  " + (step < 1 ? "before the first step" : "at step " + step)
                            + (row.isMissingNode() ? "" : ", for the row " + names.inText(row.toString()));
                })
                .collect(Collectors.joining());
    }

    /** A step that leaves no trace is often a mistyped name, and lets a case pass for the wrong reason. */
    List<String> notes(List<YamlNode> steps) {
        Set<Long> stored = watches.keySet().stream()
                .flatMap(id -> EventLog.after(database, id, 0, 10_000, Integer.MAX_VALUE).events().stream())
                .map(event -> (long) Stage.stepOf(event.raw().ledger()))
                .collect(Collectors.toSet());
        return IntStream.rangeClosed(1, steps.size())
                .filter(step -> steps.get(step - 1).find("event").isPresent() && !stored.contains((long) step))
                .mapToObj(step -> "note: step " + step + " stored no event")
                .toList();
    }

    private static String times(long count) {
        return count == 1 ? "once" : count == 2 ? "twice" : count + " times";
    }

    /** With its definition's own spelling. In a file with no alerts, an event that is announced goes by its own name. */
    private String checked(YamlNode item) {
        String[] parts = item.text().split("/", 2);
        Watch watch = Case.watch(stage.catalog(), item, parts[0]);
        List<Alert> alerts = stage.catalog().alerting(watch.key()).alerts();
        List<String> known = alerts.isEmpty()
                ? List.copyOf(watch.schema().events().keySet())
                : alerts.stream().map(Alert::name).toList();
        return watch.schema().name() + "/"
                + known.stream()
                        .filter(name -> parts.length == 2 && name.equalsIgnoreCase(parts[1]))
                        .findFirst()
                        .orElseThrow(() -> item.error("`" + item.text() + "` is not one of: "
                                + known.stream()
                                        .map(name -> watch.schema().name() + "/" + name)
                                        .collect(Collectors.joining(", "))));
    }

    /** What the alert watches for, and why it passed over each event that it did. */
    private String explanation(String name) {
        String[] parts = name.split("/", 2);
        Watch watch = stage.catalog().find(parts[0]).orElseThrow();
        Alerting alerting = stage.catalog().alerting(watch.key());
        Optional<Alert> alert = alerting.alerts().stream()
                .filter(one -> one.name().equals(parts[1]))
                .findFirst();
        List<String> lines = new ArrayList<>();
        alert.ifPresent(one -> lines.addAll(one.description()));
        long watchId = WatchTable.find(database, watch.key()).orElseThrow().id();
        List<DecodedEvent> events = EventLog.after(database, watchId, 0, 1000, Integer.MAX_VALUE).events().stream()
                .map(stored -> stored.decode(watch.schema()))
                .flatMap(event -> alert
                        .map(one -> one.occurrences(event))
                        .orElse(event.kind().equals(parts[1]) ? List.of(event) : List.of())
                        .stream())
                .toList();
        if (events.isEmpty()
                && alert.filter(one -> one.trigger() instanceof Trigger.Rows).isEmpty()) {
            lines.add(watch.schema().name() + " stored no event of that kind"
                    + (watch.schema().wallets() == null ? "" : "; is `from` or `to` one of its wallets?"));
        }
        events.stream().limit(EVENTS_EXPLAINED).forEach(event -> {
            Rule rule = alert.map(one -> one.rule(event))
                    .orElse(alerting.rule(event))
                    .orElseThrow();
            lines.add("step " + Stage.stepOf(event.raw().ledger())
                    + alert.filter(one -> one.trigger() instanceof Trigger.Over)
                            .map(one -> figures(one, event))
                            .orElse("")
                    + ": "
                    + fate(rule, event)
                            .orElse(
                                    alert.filter(one -> one.trigger() instanceof Trigger.Over)
                                                    .isPresent()
                                            ? "it is counted in the window"
                                            : "it meets the conditions"));
        });
        return lines.stream().map(line -> "\n  " + line).collect(Collectors.joining());
    }

    /** What decides whether a window fires: the event's time, its key and its amounts. */
    private String figures(Alert alert, DecodedEvent event) {
        EventValues values = EventValues.of(event);
        return Stream.concat(alert.by().stream(), alert.measured().stream())
                .map(path -> ", " + path.name() + " "
                        + names.inText(path.typeIn(values).show(path.in(values))))
                .collect(
                        Collectors.joining("", " (" + Text.isoOrNull(event.raw().closedAt()), ")"));
    }

    /** Why the rule passes over the event, if it does. */
    private static Optional<String> fate(Rule rule, DecodedEvent event) {
        EventValues values = EventValues.of(event);
        return rule.conditions().stream()
                .filter(condition -> !condition.holds(values))
                .map(condition -> "it fails `" + condition.description() + "`"
                        + condition
                                .miss(values)
                                .map(miss -> ", since " + miss.found())
                                .orElse(""))
                .findFirst()
                .or(() -> Optional.ofNullable(rule.reasonToSkip(event)));
    }

    /** Each text must be part of some message. An empty list asks for no message at all. */
    private void compareMessages(List<String> found) {
        if (expect.find("messages").isEmpty()) {
            return;
        }
        List<String> texts = Transcript.texts(database);
        List<String> wanted =
                Case.items(expect, "messages").stream().map(YamlNode::text).toList();
        List<String> absent = wanted.stream()
                .filter(part -> texts.stream()
                        .noneMatch(text ->
                                text.contains(part) || names.inText(text).contains(part)))
                .toList();
        if (wanted.isEmpty() ? !texts.isEmpty() : !absent.isEmpty()) {
            found.add((wanted.isEmpty()
                            ? "there should be no message"
                            : "no message has `" + String.join("` or `", absent) + "`")
                    + (texts.isEmpty() ? "; none was sent" : "; these were sent:")
                    + texts.stream()
                            .limit(10)
                            .map(text -> "\n  " + text.replace("\n", "\n    "))
                            .collect(Collectors.joining()));
        }
    }
}
