package io.sorobanrelay.definition.file;

import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a definition file watches, and its lists of addresses. */
final class ScopeReader {
    private static final List<String> KEYS = List.of("id", "ids", "discover", "wallets");

    private final Config config;
    private final Inputs inputs;
    private final Map<String, Set<String>> named = new HashMap<>();

    /** An alert's `when` is read for each of its events, and must not read a file each time. */
    private final IdentityHashMap<YamlNode, Set<String>> read = new IdentityHashMap<>();

    /** @param lists the entries of its {@code lists}, by name */
    ScopeReader(Config config, Inputs inputs, Map<String, YamlNode> lists) {
        this.config = config;
        this.inputs = inputs;
        lists.forEach((name, list) -> named.put(name, addresses(list, Map.of())));
    }

    /** From addresses, a list's name or a file. */
    Set<String> addresses(YamlNode node) {
        return read.computeIfAbsent(node, any -> addresses(node, named));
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
            return new Scope.Movements(addresses(first));
        }
        Set<String> ids = file.find("ids").map(this::addresses).orElse(Set.of());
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

    private Set<String> addresses(YamlNode node, Map<String, Set<String>> named) {
        List<Set<String>> parts = node.items().stream()
                .filter(item -> !item.isBlank())
                .map(item -> part(item, named))
                .toList();
        Set<String> all = parts.size() == 1
                ? parts.get(0)
                : parts.stream().flatMap(Set::stream).collect(Collectors.toUnmodifiableSet());
        if (all.size() > AddressFile.MAX_ADDRESSES) {
            throw node.error(node.name() + " can hold at most " + AddressFile.MAX_ADDRESSES + " addresses");
        }
        return all;
    }

    /** Addresses, a list's name or a file. */
    private Set<String> part(YamlNode item, Map<String, Set<String>> named) {
        String text = item.setting(config, Parsers::text);
        Set<String> list = named.get(text);
        if (list != null) {
            return list;
        }
        if (text.matches("(?s).*(/|\\.[A-Za-z]{2,4}$).*")) {
            Path path = item.beside(text);
            try {
                return inputs.addresses(path);
            } catch (OperatorError e) {
                throw Files.isRegularFile(path) ? e : item.error(String.valueOf(e.getMessage()));
            }
        }
        if (text.matches("[\\w-]{1,39}")) {
            throw item.error(
                    item.name() + " takes addresses, a file such as ./wallets.txt, or the name of one of `lists`"
                            + (named.isEmpty() ? "" : ": " + String.join(", ", new TreeSet<>(named.keySet()))));
        }
        return Set.copyOf(item.setting(config, Parsers.listOf(Parsers::address)));
    }
}
