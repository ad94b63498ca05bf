package io.sorobanrelay.cli.cases;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.state.LedgerKeys;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays a case: each step is one ledger, and the relay has dealt with it before the next closes. */
final class Script {
    private static final Duration A_LEDGER = Duration.ofSeconds(5);

    private final Stage stage;
    private final Case played;
    private final Names names;
    private final Contracts contracts;
    private final Values values;

    /** By the key of a definition, the contracts that its factory has named, each with the fields of that event. The latest is last. */
    private final Map<String, Map<String, YamlNode>> discovered = new HashMap<>();

    Script(Stage stage, Case played) {
        this.stage = stage;
        this.played = played;
        this.names = new Names(stage.catalog());
        this.contracts = new Contracts(stage, names);
        this.values = new Values(names, contracts::decimals);
    }

    Names names() {
        return names;
    }

    void play() {
        played.node().children("tokens").forEach(contracts::declare);
        for (Watch watch : stage.catalog().watches()) {
            Wallets wallets = watch.schema().wallets();
            if (wallets == null) {
                watch.scope().listed().forEach(contracts::deploy);
            } else {
                wallets.balances().forEach(contracts::units);
            }
        }
        for (YamlNode wallet : played.node().children("balances")) {
            for (YamlNode held : wallet.entries().values()) {
                String asset = contracts.asset(held.key());
                contracts.credit(held, names.address(wallet.key()), asset, Values.amount(held, contracts.units(asset)));
            }
        }
        stage.begin(played.node().children("lists").stream()
                .collect(Collectors.toMap(
                        list -> list.name().toLowerCase(Locale.ROOT), this::members, (first, again) -> first)));
        for (YamlNode step : played.steps()) {
            if (step.find("contract").isEmpty()) {
                step.allowing("after", "contract", "id", "event", "fields", "call", "removed", "expiresIn");
            }
            stage.clock.pass(
                    step.find("after").map(span -> span.as(Spans::parse)).orElse(A_LEDGER));
            if (Set.of("after").containsAll(step.entries().keySet())) {
                stage.chain.close(List.of());
            } else {
                play(
                        step,
                        Case.watch(stage.catalog(), step, step.get("contract").text()));
            }
            stage.settle();
        }
    }

    private Set<String> members(YamlNode list) {
        if (stage.catalog().declaring(list.name().toLowerCase(Locale.ROOT)).isEmpty()) {
            throw list.error("no definition has `lists: {" + list.name() + ": managed}`");
        }
        return list.items().stream()
                .map(item -> StrKeys.muxed(item.text()).isPresent() ? item.text() : names.address(item))
                .collect(Collectors.toSet());
    }

    private void play(YamlNode step, Watch watch) {
        YamlNode fields = step.find("fields").orElse(null);
        if (watch.schema().wallets() != null) {
            new Payment(stage, names, contracts, values).make(step);
            return;
        }
        String id = contractId(step, watch);
        if (step.find("expiresIn").isPresent()) {
            step.allowing("after", "contract", "id", "expiresIn");
            stage.chain.close(List.of());
            long ledgers = step.get("expiresIn").as(Spans::parse).dividedBy(A_LEDGER);
            stage.chain
                    .storage()
                    .entries()
                    .liveUntil(LedgerKeys.instance(id), stage.chain.window().latest() + ledgers);
            return;
        }
        EventSchema event = event(step.get("event"), watch.schema());
        if (fields != null) {
            fields.allowing(Stream.concat(event.topics().fields().stream(), event.fields().stream())
                    .map(Field::name)
                    .toArray(String[]::new));
        }
        Values.Tokens tokens = values.within(
                discovered.getOrDefault(watch.key(), Map.of()).get(id),
                path -> Optional.of(id).filter(any -> path.equals("event.contractId")));
        new Happening(stage, names, contracts, values, step, id, event, tokens).make();
        for (Watch group : stage.catalog().discoverers().getOrDefault(watch.key(), List.of())) {
            Scope.Discovery rule = requireNonNull(group.scope().discovery());
            if (fields != null && rule.event().equals(event.name())) {
                Case.items(fields, rule.field())
                        .forEach(named -> discovered
                                .computeIfAbsent(group.key(), any -> new LinkedHashMap<>())
                                .put(names.address(named), fields));
            }
        }
    }

    private static EventSchema event(YamlNode named, Schema schema) {
        String name = named.text();
        return Optional.ofNullable(schema.events().get(name))
                .or(() -> Optional.of(Upgrade.SCHEMA).filter(any -> name.equals(Upgrade.NAME)))
                .or(() -> Optional.ofNullable(schema.events().get(Observation.OTHER_CALLS))
                        .filter(any -> name.startsWith("call.")))
                .orElseThrow(() -> named.error(schema.name() + " has no event `" + name + "`; it has "
                        + (schema.events().isEmpty()
                                ? "none"
                                : String.join(", ", schema.events().keySet()))));
    }

    /** By default the contract that was discovered last, or else the listed one that sorts first. */
    private String contractId(YamlNode step, Watch watch) {
        List<String> followed = Stream.concat(
                        watch.scope().listed().stream().sorted(Comparator.reverseOrder()),
                        discovered.getOrDefault(watch.key(), Map.of()).keySet().stream())
                .toList();
        String id =
                step.find("id").map(names::address).orElse(followed.isEmpty() ? "" : followed.get(followed.size() - 1));
        if (!followed.contains(id)) {
            Scope.Discovery rule = watch.scope().discovery();
            throw step.error(
                    watch.schema().name() + " does not follow " + (id.isEmpty() ? "any contract" : names.show(id))
                            + (rule == null
                                    ? ""
                                    : " yet; give the event " + rule.event() + " of " + rule.contract()
                                            + " first, with `" + rule.field() + "`"));
        }
        return id;
    }
}
