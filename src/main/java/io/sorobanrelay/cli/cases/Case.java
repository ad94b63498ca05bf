package io.sorobanrelay.cli.cases;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.QueryInputs;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One entry of a file of cases. Its values are read as it is played, since their types come from the definitions. */
record Case(YamlNode node, String name, List<YamlNode> steps, YamlNode expect) {
    private static final int MOST_STEPS = 1000;

    static Case read(YamlNode node) {
        if (!node.isMap()) {
            throw node.error("a file of cases is a list, and each case has `name`, `given` and `expect`");
        }
        node.allowing("name", "tokens", "lists", "balances", "given", "expect");
        YamlNode expect = node.get("expect").allowing("alerts", "resolved", "messages", "tables");
        if (expect.children("tables").isEmpty()
                && Set.of("tables").containsAll(expect.entries().keySet())) {
            throw expect.error("expect is empty, so the case could not fail; for no alerts, write `alerts: []`");
        }
        List<YamlNode> steps = items(node, "given");
        if (steps.size() > MOST_STEPS) {
            throw node.get("given").error("a case has at most " + MOST_STEPS + " steps");
        }
        return new Case(node, Text.brief(node.get("name").text(), 200), steps, expect);
    }

    /** A key that is absent, or has nothing after it, has none. */
    static List<YamlNode> items(YamlNode parent, String key) {
        return parent.find(key)
                .filter(given -> !given.isBlank())
                .map(YamlNode::items)
                .orElse(List.of());
    }

    /** The keys of the definitions that take part: those that it names, their factories, and what their queries use. */
    Set<String> cast(Catalog catalog) {
        Deque<Watch> open = new ArrayDeque<>();
        steps.forEach(step -> step.find("contract").ifPresent(named -> open.add(watch(catalog, named, named.text()))));
        Stream.of("alerts", "resolved")
                .flatMap(key -> items(expect, key).stream())
                .forEach(named -> open.add(watch(catalog, named, named.text().split("/", 2)[0])));
        expect.children("tables")
                .forEach(named -> open.add(watch(catalog, named, named.name().split("/", 2)[0])));
        node.children("lists")
                .forEach(list -> open.addAll(catalog.declaring(list.name().toLowerCase(Locale.ROOT))));
        Set<String> keys = new HashSet<>();
        while (!open.isEmpty()) {
            Watch next = open.remove();
            if (keys.add(next.key())) {
                open.addAll(catalog.factories(next));
                next.tables().stream()
                        .filter(table -> table.query() != null)
                        .flatMap(table -> new QueryInputs(catalog).definitionsBehind(next, table))
                        .forEach(open::add);
            }
        }
        if (keys.isEmpty()) {
            throw node.error("the case names no definition; give a step its `contract`");
        }
        return keys;
    }

    static Watch watch(Catalog catalog, YamlNode where, String name) {
        return catalog.find(name)
                .orElseThrow(() -> where.error("there is no definition `" + name + "`; there are "
                        + catalog.watches().stream()
                                .map(watch -> watch.schema().name())
                                .collect(Collectors.joining(", "))));
    }
}
