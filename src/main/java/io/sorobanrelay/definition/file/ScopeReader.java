package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.ListUse;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a definition file watches, and its lists of addresses. */
final class ScopeReader {
    private static final List<String> KEYS = List.of("id", "ids", "discover", "wallets");

    private static final String LIST_NAME = "[\\w-]{1,39}";

    private final Config config;
    private final Inputs inputs;
    private final ManagedLists managed;
    private final Map<String, Addresses> named = new HashMap<>();

    /** An alert's `when` is read for each of its events, and must not read a file each time. */
    private final IdentityHashMap<YamlNode, Addresses> read = new IdentityHashMap<>();

    private Set<String> followed = Set.of();
    private final Set<String> tested = new HashSet<>();

    /** @param managed the names of the managed lists that hold the rest */
    private record Addresses(Set<String> fixed, Set<String> managed) {}

    /** @param lists the entries of its {@code lists}, by name */
    ScopeReader(Definitions definitions, Inputs inputs, Map<String, YamlNode> lists) {
        this.config = definitions.config();
        this.managed = definitions.lists();
        this.inputs = inputs;
        lists.forEach((name, list) -> named.put(name, isManaged(list) ? managed(list) : addresses(list, Map.of())));
    }

    private static boolean isManaged(YamlNode list) {
        return list.isScalar() && !list.isBlank() && list.text().equalsIgnoreCase("managed");
    }

    private static Addresses managed(YamlNode list) {
        if (!list.name().matches(LIST_NAME)) {
            throw list.error("a managed list's name is part of a URL, so it is up to 39 letters, digits, - and _");
        }
        return new Addresses(Set.of(), Set.of(list.name().toLowerCase(Locale.ROOT)));
    }

    /** From addresses, a list's name or a file. */
    private Addresses addresses(YamlNode node) {
        return read.computeIfAbsent(node, any -> addresses(node, named));
    }

    /** For a condition of an alert or an event. A managed list counts as it is at each moment. */
    Predicate<String> test(YamlNode node) {
        Addresses given = addresses(node);
        tested.addAll(given.managed());
        return given.managed().isEmpty()
                ? given.fixed()::contains
                : address -> given.fixed().contains(address)
                        || given.managed().stream().anyMatch(list -> managed.has(list, address));
    }

    /** For a table's rule. */
    Set<String> fixed(YamlNode node) {
        if (!addresses(node).managed().isEmpty()) {
            throw node.error("a table's rule cannot name a managed list, since every change would rebuild the table."
                    + " Follow the list with `wallets`, and use `direction`");
        }
        return addresses(node).fixed();
    }

    private Set<String> follow(YamlNode node) {
        followed = addresses(node).managed();
        return addresses(node).fixed();
    }

    /** Once the whole file has been read. */
    ListUse use() {
        return new ListUse(
                named.values().stream()
                        .flatMap(list -> list.managed().stream())
                        .collect(Collectors.toUnmodifiableSet()),
                followed,
                Set.copyOf(tested),
                0,
                0);
    }

    static boolean namesAnything(YamlNode file) {
        return KEYS.stream().anyMatch(file.entries()::containsKey);
    }

    /** Null for a file that names nothing. */
    @Nullable
    Scope read(YamlNode file) {
        List<YamlNode> given =
                KEYS.stream().flatMap(key -> file.find(key).stream()).toList();
        for (YamlNode node : given) {
            if (given.size() > 1 && (node.name().equals("id") || node.name().equals("wallets"))) {
                throw node.error(
                        "a file has `id`, or `wallets`, or either or both of `ids` and `discover`; give each of the others a file of its own");
            }
        }
        if (given.isEmpty()) {
            return null;
        }
        YamlNode first = given.get(0);
        if (first.name().equals("id")) {
            if (first.items().size() > 1) {
                throw first.error("id is one contract; write `ids` for several");
            }
            return new Scope.Contract(first.setting(config, Parsers::contractId));
        }
        if (first.name().equals("wallets")) {
            return new Scope.Movements(follow(first));
        }
        Set<String> ids = file.find("ids").map(this::follow).orElse(Set.of());
        ids.stream().filter(id -> !id.startsWith("C")).findAny().ifPresent(account -> {
            throw first.error(account + " is not a contract; follow accounts with `wallets`");
        });
        return new Scope.Contracts(
                ids, file.find("discover").map(ScopeReader::discovery).orElse(null));
    }

    private static Scope.Discovery discovery(YamlNode node) {
        node.allowing("contract", "event", "field", "keep");
        return new Scope.Discovery(
                node.get("contract").text(),
                node.get("event").text(),
                node.get("field").text());
    }

    private Addresses addresses(YamlNode node, Map<String, Addresses> named) {
        List<Addresses> parts = node.items().stream()
                .filter(item -> !item.isBlank())
                .map(item -> part(item, named))
                .toList();
        Set<String> all = parts.size() == 1
                ? parts.get(0).fixed()
                : parts.stream().flatMap(part -> part.fixed().stream()).collect(Collectors.toUnmodifiableSet());
        if (all.size() > AddressFile.MAX_ADDRESSES) {
            throw node.error(node.name() + " can hold at most " + AddressFile.MAX_ADDRESSES + " addresses");
        }
        return new Addresses(
                all, parts.stream().flatMap(part -> part.managed().stream()).collect(Collectors.toUnmodifiableSet()));
    }

    /** Addresses, a list's name or a file. */
    private Addresses part(YamlNode item, Map<String, Addresses> named) {
        String text = item.setting(config, Parsers::text);
        Addresses list = named.get(text);
        if (list != null) {
            return list;
        }
        if (text.matches("(?s).*(/|\\.[A-Za-z]{2,4}$).*")) {
            Path path = item.beside(text);
            try {
                return new Addresses(inputs.addresses(path), Set.of());
            } catch (OperatorError e) {
                throw Files.isRegularFile(path) ? e : item.error(String.valueOf(e.getMessage()));
            }
        }
        if (text.matches(LIST_NAME)) {
            throw item.error(
                    item.name() + " takes addresses, a file such as ./wallets.txt, or the name of one of `lists`"
                            + (named.isEmpty() ? "" : ": " + String.join(", ", new TreeSet<>(named.keySet()))));
        }
        return new Addresses(Set.copyOf(item.setting(config, Parsers.listOf(Parsers::address))), Set.of());
    }
}
