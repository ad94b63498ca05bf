package io.sorobanrelay.definition.condition;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.util.Locale;

/** Reads the values that conditions compare fields with. */
public final class Literals {
    /** A leading zero is most often the tail of "10,000" in a list. */
    private static final String NUMBER = "-?(0|[1-9][\\d_]{0,100})(\\.\\d{1,80})?";

    private Literals() {}

    /** As {@link ScJson#text} would give it. */
    public static String text(YamlNode node, FieldType type) {
        return switch (type.wire()) {
            case FieldType.DIRECTION -> node.as(Parsers.oneOf(Movement.DIRECTIONS.toArray(String[]::new)));
            case FieldType.ASSET -> asset(node);
            case FieldType.CELL -> cell(node.text());
            case "bool" -> Boolean.toString(node.flag());
            case "bytes" -> node.text().toLowerCase(Locale.ROOT);
            case "address" -> {
                String address = node.text().toUpperCase(Locale.ROOT);
                if (!StrKeys.isAddress(address)) {
                    throw node.error("this is not an address, or its checksum is wrong");
                }
                yield address;
            }
            default -> node.text();
        };
    }

    private static String cell(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        return text.matches(NUMBER)
                ? new BigDecimal(text.replace("_", "")).stripTrailingZeros().toPlainString()
                : StrKeys.isAddress(upper) ? upper : text;
    }

    private static String asset(YamlNode node) {
        String upper = node.text().toUpperCase(Locale.ROOT);
        int issuer = node.text().indexOf(':') + 1;
        // The letter case of a code counts: usdc and USDC are two assets.
        String name = issuer == 0
                ? node.text().toLowerCase(Locale.ROOT)
                : node.text().substring(0, issuer)
                        + node.text().substring(issuer).toUpperCase(Locale.ROOT);
        if (Asset.parse(name).isEmpty() && !StrKeys.isContract(upper)) {
            throw node.error(
                    "an asset is `native` for XLM, CODE:ISSUER with the issuer's whole address, or a token's contract id");
        }
        return StrKeys.isContract(upper) ? upper : name;
    }

    /** A label, or a number written as readers see it: with the type's decimals. */
    public static BigDecimal number(YamlNode node, FieldType type) {
        for (var label : type.labels().entrySet()) {
            if (label.getValue().equalsIgnoreCase(node.text())) {
                return new BigDecimal(label.getKey(), type.decimals());
            }
        }
        if (!node.text().matches(NUMBER)) {
            throw node.error(node.name() + " must be a plain number such as 10000 or 2.5, without commas or spaces"
                    + (type.labels().isEmpty()
                            ? ""
                            : ", or one of: " + String.join(", ", type.labels().values())));
        }
        BigDecimal number = new BigDecimal(node.text().replace("_", ""));
        if (number.stripTrailingZeros().scale() > type.decimals()
                && !type.isTokenAmount()
                && !type.wire().equals(FieldType.CELL)) {
            throw node.error(node.name() + " has more decimal places than the field's " + type.decimals());
        }
        return number;
    }
}
