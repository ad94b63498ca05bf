package io.sorobanrelay.definition.file;

import io.sorobanrelay.alert.AlertReader;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.RowAlertReader;
import io.sorobanrelay.alert.RuleReader;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.formula.DerivationReader;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.SchemaReader;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compiles one definition file, over whatever it extends.
 *
 * @param overlays by a built-in's name, the file that changes it
 */
record FileReader(Definitions definitions, Inputs inputs, Map<String, Path> overlays) {
    private static final int MAX_BASES = 8;

    /** @param own the file's text, parsed */
    DefinitionFile read(Path path, YamlNode own) {
        Config config = definitions.config();
        Optional<BuiltIn> overridden = definitions.overridden(path, own);
        List<YamlNode> layers = overridden.isPresent() ? List.of(checked(own)) : layers(path, own);
        String name = overridden
                .map(BuiltIn::name)
                .or(() -> own.find("name").map(YamlNode::text))
                .orElse(Definitions.stem(path));
        if (!name.matches(Parsers.NAME)) {
            throw own.find("name")
                    .orElse(own)
                    .error("a contract's name is up to 64 letters, digits, dots, - and _; give one with `name`");
        }
        boolean ofWallets = own.find("wallets").isPresent();
        YamlNode whole = whole(own, overridden, layers);
        Map<String, YamlNode> lists = whole.find("lists").map(YamlNode::entries).orElse(Map.of());
        ScopeReader addresses = new ScopeReader(definitions, inputs, lists);
        Scope scope = addresses.read(own);
        if (scope != null && !ofWallets && whole.find("tokens").isPresent()) {
            throw whole.get("tokens").error("tokens go with `wallets`; a contract's decimals go in its `types`");
        }
        if (!ofWallets && whole.find("balances").isPresent()) {
            throw whole.get("balances").error("balances go with `wallets`");
        }
        Schema schema = DerivationReader.read(
                scope instanceof Scope.Movements wallets
                        ? movements(name, wallets, whole)
                        : SchemaReader.read(name, whole),
                whole,
                own.find("discover")
                        .filter(rule -> rule.find("keep").isPresent())
                        .map(this::kept)
                        .orElse(List.of()),
                definitions.facts());
        List<Table> tables = new TableReader(schema, scope instanceof Scope.Contracts, addresses::fixed).read(whole);
        RuleReader rules = new RuleReader(whole, schema, addresses::test);
        Alerting alerting = new Alerting(
                schema,
                rules.ofEvents(),
                new AlertReader(
                                rules,
                                this::destinations,
                                tables.stream().map(FileReader::watched).toList())
                        .read(),
                nearest(layers, "destinations").map(this::destinations).orElse(List.of()),
                nearest(layers, "sink").map(this::sinks).orElse(List.of()));
        Optional<Long> start =
                nearest(layers, "startLedger").map(node -> node.setting(config, Parsers.number(1, Integer.MAX_VALUE)));
        return new DefinitionFile(
                path,
                scope,
                start.orElse(null),
                alerting,
                tables,
                nearest(layers, "public").map(YamlNode::flag).orElse(null),
                addresses.use());
    }

    /** The file over all that it extends. */
    private YamlNode whole(YamlNode own, Optional<BuiltIn> overridden, List<YamlNode> layers) {
        Optional<BuiltIn> base =
                overridden.or(() -> layers.get(0).find("extends").map(this::builtIn));
        boolean ofWallets = own.find("wallets").isPresent();
        if (ofWallets && base.isPresent()) {
            throw own.get("wallets")
                    .error("wallets have their own events, on every token, so they cannot stand on "
                            + base.get().name());
        }
        return overridden
                .or(() -> Optional.of(BuiltIn.WALLETS).filter(any -> ofWallets))
                .map(builtIn -> builtIn.under(layers))
                .orElseGet(() -> merged(base, layers));
    }

    /** The factory's file becomes one of this file's inputs. */
    private List<Field> kept(YamlNode discover) {
        YamlNode named = discover.get("contract");
        for (BuiltIn builtIn : definitions.builtIns()) {
            if (builtIn.id() != null
                    && Stream.of(builtIn.name(), builtIn.source()).anyMatch(named.text()::equalsIgnoreCase)) {
                return KeptFields.read(
                        discover,
                        SchemaReader.read(builtIn.name(), merged(Optional.of(builtIn), List.of())),
                        builtIn.name());
            }
        }
        Path path = definitions
                .fileNamed(named.text())
                .orElseThrow(() -> named.error(
                        "`keep` needs the factory's file, but no file in CONTRACTS_DIR is named " + named.text()));
        YamlNode factory = inputs.yaml(path);
        if (factory.find("wallets").isPresent()) {
            throw named.error("`keep` needs a factory's own event, but " + named.text() + " follows wallets");
        }
        return KeptFields.read(
                discover,
                SchemaReader.read(named.text(), whole(factory, Optional.empty(), layers(path, factory))),
                factory.find("id")
                        .map(id -> id.setting(definitions.config(), Parsers::contractId))
                        .orElse(named.text().toLowerCase(Locale.ROOT)));
    }

    private static RowAlertReader.Watched watched(Table table) {
        return new RowAlertReader.Watched(
                table.name(),
                table.layout().keys().stream().map(Column::name).toList(),
                table.query() == null ? table.fields() : null);
    }

    private List<Destination> destinations(YamlNode node) {
        return node.items().stream()
                .flatMap(one -> definitions.senders().parse(one).stream())
                .toList();
    }

    private List<Destination> sinks(YamlNode node) {
        List<Destination> sinks = destinations(node);
        if (sinks.stream().anyMatch(Destination::isChat)) {
            throw node.error("a sink is a webhook, a route or Kafka. A chat goes under `destinations`");
        }
        return sinks;
    }

    /** The files that it extends, the furthest first, and then itself. */
    List<YamlNode> layers(Path path, YamlNode own) {
        Deque<YamlNode> layers = new ArrayDeque<>(List.of(checked(own)));
        Set<Path> seen = new HashSet<>(Set.of(Stamp.canonical(path)));
        for (YamlNode next = own.find("extends").orElse(null); next != null && isFile(next); ) {
            Path base = next.beside(next.text());
            if (!seen.add(Stamp.canonical(base)) || layers.size() > MAX_BASES) {
                throw next.error("files extend each other in a circle, or more than " + MAX_BASES + " deep");
            }
            try {
                layers.push(checked(inputs.yaml(base)));
            } catch (OperatorError e) {
                throw Files.isRegularFile(base) ? e : next.error(String.valueOf(e.getMessage()));
            }
            next = layers.element().find("extends").orElse(null);
        }
        return List.copyOf(layers);
    }

    private static YamlNode checked(YamlNode file) {
        return file.allowing(
                "name",
                "extends",
                "id",
                "ids",
                "discover",
                "wallets",
                "tokens",
                "lists",
                "public",
                "startLedger",
                "destinations",
                "sink",
                "limits",
                "types",
                "lookups",
                "events",
                "storage",
                "calls",
                "reads",
                "balances",
                "alerts",
                "tables");
    }

    private static boolean isFile(YamlNode base) {
        return base.text().matches("(?is).*(/|\\.ya?ml$).*");
    }

    private BuiltIn builtIn(YamlNode node) {
        return definitions
                .builtIn(node.text())
                .orElseThrow(() -> node.error("extends must be one of: "
                        + definitions.builtIns().stream().map(BuiltIn::name).collect(Collectors.joining(", "))
                        + "; or a file, such as ./base.yaml"));
    }

    private YamlNode merged(Optional<BuiltIn> base, List<YamlNode> layers) {
        if (base.isEmpty()) {
            return layers.stream().reduce(SchemaReader::merge).orElseThrow();
        }
        Stream<YamlNode> overlay =
                Stream.ofNullable(overlays.get(base.get().name())).map(inputs::yaml);
        return base.get().under(Stream.concat(overlay, layers.stream()).toList());
    }

    /** These replace a base's, where maps of events and types are merged. */
    private static Optional<YamlNode> nearest(List<YamlNode> layers, String key) {
        return layers.stream().flatMap(layer -> layer.find(key).stream()).reduce((base, own) -> own);
    }

    private Schema movements(String name, Scope.Movements scope, YamlNode file) {
        for (String key : List.of("storage", "calls", "reads")) {
            if (file.find(key).isPresent()) {
                throw file.get(key).error(key + " is for contracts. Wallets have `balances`");
            }
        }
        for (String key : List.of("types", "limits", "lookups")) {
            if (file.find(key).isPresent()) {
                throw file.get(key)
                        .error(key + " do not go with `wallets`; give a token's decimals and symbol under `tokens`");
            }
        }
        file.get("events")
                .allowing(Stream.concat(Selection.MOVEMENTS.stream(), Stream.of(Selection.FEE))
                        .toArray(String[]::new));
        file.children("events").forEach(event -> event.allowing("announce", "silent", "when", "template", "computed"));
        Map<String, Token> tokens = new HashMap<>();
        for (YamlNode token : file.children("tokens")) {
            try {
                String id = Parsers.contractId(token.name().strip());
                token.allowing("decimals", "symbol");
                tokens.put(
                        id,
                        Token.known(
                                id,
                                token.get("decimals").count(FieldTypes.MAX_DECIMALS),
                                token.find("symbol").map(YamlNode::text).orElse("")));
            } catch (IllegalArgumentException e) {
                throw token.error("each key of tokens " + e.getMessage());
            }
        }
        List<String> balances = file.find("balances")
                .map(given -> Polled.assets(given, definitions.config().get(RpcSettings.NETWORK)))
                .orElse(List.of());
        return Schema.of(
                name,
                new Wallets(
                        scope.listed(),
                        tokens,
                        definitions.config().get(RpcSettings.NETWORK),
                        namesFees(file) || balances.contains(Asset.NATIVE.name()),
                        balances));
    }

    /** Fees are as many as transactions, so they are read only for a file that has a use for them. */
    private static boolean namesFees(YamlNode file) {
        Stream<YamlNode> heard = file.children("alerts").stream().flatMap(alert -> alert.find("events").stream());
        Stream<YamlNode> counted = file.children("tables").stream()
                .flatMap(table -> table.items().stream())
                .flatMap(rule -> rule.find("event").stream());
        return file.get("events").get(Selection.FEE).get("announce").flag()
                || Stream.concat(heard, counted)
                        .flatMap(names -> names.items().stream())
                        .anyMatch(name -> name.text().equals(Selection.FEE));
    }
}
