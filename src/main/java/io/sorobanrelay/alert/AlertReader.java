package io.sorobanrelay.alert;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.Each;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.condition.Move;
import io.sorobanrelay.definition.condition.NumberTest;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a definition's {@code alerts}, or says at which line one is wrong. */
public record AlertReader(
        RuleReader rules, Function<YamlNode, List<Destination>> destinations, List<RowAlertReader.Watched> tables) {
    private static final int MAX_ALERTS = 100;
    private static final List<String> TRIGGERS = List.of("over", "absent", "digest");
    static final String[] COMPARISONS = {"atLeast", "above", "atMost", "below"};

    public List<Alert> read() {
        Optional<YamlNode> all = rules.file().find("alerts");
        all.filter(given -> given.entries().isEmpty() || given.entries().size() > MAX_ALERTS)
                .ifPresent(given -> {
                    throw given.error("alerts holds from 1 to " + MAX_ALERTS + " alerts, each under its name");
                });
        if (all.isEmpty() && rules.schema().wallets() != null) {
            // Two, so that in a chat a flood of small payments, which anyone can send, cannot hold back a withdrawal.
            return Stream.of(ofMovements("outgoing", "out", "internal"), ofMovements("incoming", "in"))
                    .filter(alert -> !alert.rules().isEmpty())
                    .toList();
        }
        return rules.file().children("alerts").stream().map(this::alert).toList();
    }

    /** It announces what each event's own entry would, in these directions. */
    private Alert ofMovements(String name, String... directions) {
        Map<String, Rule> heard = new LinkedHashMap<>();
        rules.ofEvents().forEach((event, rule) -> {
            if (rule.announced()) {
                heard.put(
                        event,
                        rule.and(new Condition.Value(
                                FieldPath.find("direction", rules.fields(event)).orElseThrow(),
                                (value, tested) -> List.of(directions).contains(ScJson.text(value)),
                                "is " + String.join(" or ", directions))));
            }
        });
        return new Alert(
                name,
                heard,
                new Trigger.Each(),
                List.of(),
                List.of(),
                Duration.ZERO,
                null,
                false,
                false,
                Notice.Severity.WARNING,
                true,
                null);
    }

    private Alert alert(YamlNode node) {
        if (!node.name().matches("[A-Za-z0-9][\\w-]{0,63}")) {
            throw node.error("an alert's name is up to 64 letters, digits, - and _");
        }
        node.allowing(
                "events",
                "expires",
                "table",
                "each",
                "when",
                "over",
                "absent",
                "digest",
                "sum",
                "cooldown",
                "by",
                "template",
                "silent",
                "severity",
                "destinations");
        if (node.find("table").isPresent() || node.find("expires").isPresent()) {
            return new RowAlertReader(node, rules.lists())
                    .read(tables, node.find("destinations").map(destinations).orElse(null));
        }
        refuseClashes(node);
        Map<String, Map<String, Field>> events = events(node);
        Optional<YamlNode> over = node.find("over")
                .map(given -> given.allowing("window", "by", "count", "sum", "change", "rise", "fall"));
        over.flatMap(given -> given.find("sum")).filter(sum -> !sum.isMap()).ifPresent(sum -> {
            throw sum.error("inside over, sum gives each field a comparison, as in sum: {amount: {atLeast: 1000}}");
        });
        List<FieldPath> by = items(over.orElse(node), "by").stream()
                .map(item -> FieldPath.shared(paths(item, item.text(), events)))
                .toList();
        List<FieldPath> sums = over.isPresent()
                ? over.get().children("sum").stream()
                        .map(sum -> summed(sum, sum.name(), events))
                        .toList()
                : items(node, "sum").stream()
                        .map(sum -> summed(sum, sum.text(), events))
                        .distinct()
                        .toList();
        Trigger trigger = over.<Trigger>map(given -> over(given, sums, events))
                .or(() -> node.find("absent").map(span -> new Trigger.Absent(span.as(Spans::parse))))
                .or(() -> node.find("digest").map(period -> new Trigger.Digest(period.as(Spans::parse))))
                .orElseGet(Trigger.Each::new);

        boolean timed = trigger instanceof Trigger.Absent || trigger instanceof Trigger.Digest;
        List<String> variables = variables(trigger, sums, by);
        Optional<YamlNode> template = node.find("template");
        Map<String, Rule> heard = new LinkedHashMap<>();
        events.keySet()
                .forEach(event -> heard.put(
                        event, rules.forAlert(node, event, events, template.filter(own -> !timed), variables)));
        return new Alert(
                node.name(),
                heard,
                trigger,
                by,
                sums,
                node.find("cooldown").map(span -> span.as(Spans::parse)).orElse(Duration.ZERO),
                template.filter(own -> timed)
                        .map(own -> MessageTemplate.read(own, List.of(), variables))
                        .orElse(null),
                template.isPresent(),
                node.find("silent").map(YamlNode::flag).orElse(false),
                Notice.Severity.of(node),
                false,
                node.find("destinations").map(destinations).orElse(null));
    }

    private static List<YamlNode> items(YamlNode node, String key) {
        return node.find(key).map(YamlNode::items).orElse(List.of());
    }

    private static void refuseClashes(YamlNode node) {
        Predicate<String> has = node.entries()::containsKey;
        List<String> triggers = TRIGGERS.stream().filter(has).toList();
        if (triggers.size() > 1) {
            throw node.get(triggers.get(1))
                    .error("an alert has one of over, absent and digest; give each an alert of its own");
        }
        if (has.test("sum") && !has.test("digest")) {
            throw node.get("sum").error("sum goes with `digest`, or inside `over`");
        }
        if (has.test("by") && (!triggers.isEmpty() || !has.test("cooldown"))) {
            throw node.get("by").error("by goes inside `over`, or beside the `cooldown` of an alert on single events");
        }
        if (has.test("cooldown") && has.test("digest")) {
            throw node.get("cooldown").error("a cooldown would drop digests; lengthen the period instead");
        }
    }

    /** By event name, the fields of each event that the alert looks at. If the file defines no events, the alert can name any first topic. */
    private Map<String, Map<String, Field>> events(YamlNode node) {
        Map<String, EventSchema> defined = rules.schema().events();
        Map<String, Map<String, Field>> events = new LinkedHashMap<>();
        for (YamlNode named : items(node, "events")) {
            for (String name : rules.schema().named(named.text())) {
                if (rules.event(name).isEmpty()
                        && (rules.schema().describesEvents() || (!defined.isEmpty() && name.contains(".")))) {
                    throw named.error(
                            "there is no event `" + name + "`; this file has " + String.join(", ", defined.keySet()));
                }
                events.put(name, rules.fields(name));
            }
        }
        if (node.find("events").isEmpty()) {
            Stream.concat(
                            Stream.of(Alert.ANY_EVENT)
                                    .filter(any -> !rules.schema().describesEvents()),
                            defined.keySet().stream())
                    .filter(name -> !name.equals(Upgrade.NAME)
                            && !(name.equals(Selection.FEE) && rules.schema().wallets() != null))
                    .forEach(name -> events.put(name, rules.fields(name)));
        }
        if (events.isEmpty()) {
            throw node.error(node.name() + " has no event to look at; name one in its `events`");
        }
        return node.find("each").map(path -> withItems(path, events)).orElse(events);
    }

    /** Keeps the events that have the list or the map, and gives each the item as one more field. */
    private static Map<String, Map<String, Field>> withItems(YamlNode path, Map<String, Map<String, Field>> events) {
        Map<String, Map<String, Field>> having = new LinkedHashMap<>();
        events.forEach(
                (event, fields) -> Each.find(path, fields).ifPresent(each -> having.put(event, each.addedTo(fields))));
        if (having.isEmpty()) {
            throw FieldPath.unknown(path, path.text(), events.values());
        }
        return having;
    }

    /** The field's path in each event that has the field. At least one event must have it. */
    private static List<FieldPath> paths(YamlNode where, String name, Map<String, Map<String, Field>> events) {
        List<FieldPath> found = events.values().stream()
                .flatMap(fields -> FieldPath.find(name, fields).stream())
                .toList();
        if (found.isEmpty()) {
            throw FieldPath.unknown(where, name, events.values());
        }
        return found;
    }

    private static FieldPath summed(YamlNode where, String name, Map<String, Map<String, Field>> events) {
        List<FieldPath> paths = paths(where, name, events);
        FieldType first = paths.get(0).type();
        for (FieldPath path : paths) {
            FieldType type = path.type();
            if (!type.isInteger()) {
                throw where.error("a sum or a change needs an integer field, but " + name + " is " + type.wire());
            }
            if (type.decimals() != first.decimals()
                    || !type.symbol().equals(first.symbol())
                    || !Objects.equals(counted(type), counted(first))) {
                throw where.error(
                        name + " has other decimals or another symbol in one of these events, so it cannot be summed");
            }
        }
        return FieldPath.shared(paths);
    }

    private static FieldType.@Nullable TokenField counted(FieldType type) {
        return type.isTokenAmount() ? type.token() : null;
    }

    private static Trigger over(YamlNode node, List<FieldPath> sums, Map<String, Map<String, Field>> events) {
        List<Move> moves = new ArrayList<>();
        for (Move.Direction direction : Move.Direction.values()) {
            node.find(direction.key()).filter(given -> !given.isMap()).ifPresent(given -> {
                throw given.error(given.name() + " gives each field a threshold, as in " + given.name()
                        + ": {price: {atLeast: 5%}}");
            });
            node.children(direction.key())
                    .forEach(given -> moves.add(Move.read(direction, summed(given, given.name(), events), given)));
        }
        List<Trigger.Threshold> thresholds = new ArrayList<>();
        node.find("count").ifPresent(count -> thresholds.addAll(thresholds(count, null, FieldType.plain("u64"))));
        for (int i = 0; i < sums.size(); i++) {
            FieldPath sum = sums.get(i);
            thresholds.addAll(thresholds(node.get("sum").get(sum.name()), i, sum.type()));
        }
        if (thresholds.isEmpty() && moves.isEmpty()) {
            throw node.error(
                    "over needs `count` or `sum`, or one of `change`, `rise` and `fall`, as in count: {atLeast: 20} or change: {price: {atLeast: 5%}}");
        }
        if (moves.isEmpty()
                && thresholds.stream().allMatch(threshold -> threshold.test().holds(BigDecimal.ZERO))) {
            throw node.error("this holds for an empty window, so it would fire once and never be armed again."
                    + " To hear of too few events, use `absent`");
        }
        return new Trigger.Over(node.get("window").as(Spans::parse), thresholds, moves);
    }

    private static List<Trigger.Threshold> thresholds(YamlNode node, @Nullable Integer sum, FieldType type) {
        if (!node.isMap() || node.entries().isEmpty()) {
            throw node.error(node.name() + " needs a comparison, such as {atLeast: 20}");
        }
        return node.allowing(COMPARISONS).entries().values().stream()
                .map(bound -> new Trigger.Threshold(sum, NumberTest.comparison(bound, type)))
                .toList();
    }

    /** What its template may show of the alert itself. */
    private static List<String> variables(Trigger trigger, List<FieldPath> sums, List<FieldPath> by) {
        String own = switch (trigger.kind()) {
            case "over" ->
                "count window held" + (((Trigger.Over) trigger).moves().isEmpty() ? "" : " from to percent");
            case "absent" -> "since for resumed held";
            case "digest" -> "count from to missing";
            default -> "held";
        };
        return Stream.of(
                        Stream.of(("name " + own + (by.isEmpty() ? "" : " by")).split(" ", -1)),
                        sums.stream().map(sum -> "sum." + sum.name()))
                .flatMap(names -> names)
                .map(name -> "alert." + name)
                .toList();
    }
}
