package io.sorobanrelay.definition.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Reads the values that a file spells out as {@code {type: value}}. */
final class Arguments {
    static final List<String> TYPES = Stream.concat(
                    Stream.of("symbol", "string", "address", "bytes", "bool", "void", "vec", "map"),
                    Stream.of(IntType.values()).map(IntType::label))
            .toList();

    private Arguments() {}

    static Observation.Literal read(YamlNode node) {
        return literal(value(node));
    }

    static Observation.Literal literal(SCVal value) {
        try {
            return new Observation.Literal(value, XdrReader.read(ScEncoder.base64(value)));
        } catch (XdrException e) {
            throw new OperatorError("a value in a definition cannot be used: " + e.getMessage());
        }
    }

    private static SCVal value(YamlNode node) {
        if (!node.isMap() || node.entries().size() != 1) {
            throw node.error(
                    "a value is written with its type, as in {symbol: BTC}, {u32: 7} or {vec: [{symbol: Other}]}");
        }
        YamlNode given = node.allowing(TYPES.toArray(String[]::new))
                .entries()
                .values()
                .iterator()
                .next();
        return switch (given.name()) {
            case "symbol" ->
                Scv.toSymbol(given.as(Parsers.matching("\\w{0,32}", "must be up to 32 letters, digits and _")));
            case "string" -> Scv.toString(given.text().getBytes(UTF_8));
            case "address" -> StrKeys.toValue(address(given));
            case "bytes" ->
                Scv.toBytes(
                        HexFormat.of().parseHex(given.as(Parsers.matching("(\\p{XDigit}{2})*+", "must be in hex"))));
            case "bool" -> Scv.toBoolean(given.flag());
            case "void" -> Scv.toVoid();
            case "vec" -> Scv.toVec(given.items().stream().map(Arguments::value).toList());
            case "map" -> {
                // The host takes a map only with its keys in order.
                LinkedHashMap<SCVal, SCVal> entries = new LinkedHashMap<>();
                new TreeMap<>(given.entries()).forEach((name, part) -> entries.put(Scv.toSymbol(name), value(part)));
                yield Scv.toMap(entries);
            }
            default -> integer(given);
        };
    }

    private static String address(YamlNode given) {
        String address = given.text().toUpperCase(Locale.ROOT);
        if (!StrKeys.isAccountOrContract(address)) {
            throw given.error("address must be a G or C address with a right checksum");
        }
        return address;
    }

    private static SCVal integer(YamlNode given) {
        try {
            return ScEncoder.encode(new ScInt(IntType.valueOf(given.name().toUpperCase(Locale.ROOT)), given.integer()))
                    .orElseThrow();
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw given.error(given.text() + " is out of the range of " + given.name());
        }
    }
}
