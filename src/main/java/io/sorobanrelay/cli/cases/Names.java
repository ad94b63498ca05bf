package io.sorobanrelay.cli.cases;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The addresses of a case. One that no definition spells out can be given a name, such as {@code alice}, and gets a made-up address. */
final class Names {
    private static final String NAME = "[A-Za-z][\\w.-]{0,38}";

    private final Map<String, String> addresses = new HashMap<>();

    /** A definition of one contract lends that contract its name. */
    Names(Catalog catalog) {
        catalog.watches()
                .forEach(watch -> Optional.ofNullable(watch.contractId())
                        .ifPresent(id -> addresses.put(watch.schema().name(), id)));
    }

    /** @param account whether a name that is new must stand for an account. Otherwise it is a contract, which can be anything */
    String address(YamlNode where, String text, boolean account) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (StrKeys.isAccountOrContract(upper)) {
            return upper;
        }
        if (!text.matches(NAME)) {
            throw where.error(
                    where.name() + " must be a G or C address with a right checksum, or a short name such as alice"
                            + (StrKeys.muxed(upper).isPresent()
                                    ? ". Write a muxed address as its account and `to_muxed_id`"
                                    : ""));
        }
        return addresses.computeIfAbsent(text, account ? Vals::account : Vals::contract);
    }

    String address(YamlNode node) {
        return address(node, node.text(), false);
    }

    boolean has(String name) {
        return addresses.containsKey(name);
    }

    /** A message, with a name in the place of each address that has one, whether that is whole or shortened. */
    String inText(String message) {
        String text = message;
        for (String address : addresses.values()) {
            text = text.replace(address, show(address)).replace(StrKeys.shorten(address), show(address));
        }
        return text;
    }

    /** Its name, if it has one. */
    String show(String address) {
        return addresses.keySet().stream()
                .filter(name -> address.equals(addresses.get(name)))
                .min(Comparator.naturalOrder())
                .orElse(address);
    }
}
