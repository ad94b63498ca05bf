package io.sorobanrelay.definition.condition;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A test of a number as readers see it, with its decimals.
 *
 * @param words what follows the name of what is tested, as in "is at least 5 USDC"
 */
public record NumberTest(List<BigDecimal> bounds, Set<Integer> accepts, String words) {
    /** Each with the results of {@code compareTo} that it accepts. */
    static final Map<String, Set<Integer>> COMPARISONS =
            Map.of("atLeast", Set.of(0, 1), "atMost", Set.of(-1, 0), "above", Set.of(1), "below", Set.of(-1));

    /** From {@code atLeast: 5} and its like. */
    public static NumberTest comparison(YamlNode node, FieldType type) {
        BigDecimal bound = Literals.number(node, type);
        return new NumberTest(
                List.of(bound),
                requireNonNull(COMPARISONS.get(node.name())),
                "is " + node.name().replace("atLeast", "at least").replace("atMost", "at most") + " "
                        + describe(bound, type));
    }

    static NumberTest oneOf(YamlNode node, FieldType type) {
        Set<BigDecimal> seen = new TreeSet<>();
        List<BigDecimal> numbers = node.items().stream()
                .map(item -> Literals.number(item, type))
                .filter(seen::add)
                .toList();
        return new NumberTest(
                numbers,
                Set.of(0),
                numbers.stream().map(number -> describe(number, type)).collect(Collectors.joining(" or ", "is ", "")));
    }

    private static String describe(BigDecimal number, FieldType type) {
        if (type.isTokenAmount() || type.wire().equals(FieldType.CELL)) {
            return number.toPlainString();
        }
        return type.decimals() > 0
                ? (number.stripTrailingZeros().toPlainString() + " " + type.symbol()).strip()
                : type.show(number.toBigIntegerExact());
    }

    /** Without the symbols and labels of its {@code words}. */
    public String identity() {
        return new TreeSet<>(accepts)
                + bounds.stream().map(BigDecimal::stripTrailingZeros).toList().toString();
    }

    public boolean holds(BigDecimal number) {
        return bounds.stream().anyMatch(bound -> accepts.contains(number.compareTo(bound)));
    }

    /** How far a number is from passing, only to tell the nearest miss. */
    public double shortfall(BigDecimal number) {
        return holds(number)
                ? 0
                : bounds.stream()
                        .mapToDouble(bound -> number.subtract(bound).abs().doubleValue())
                        .min()
                        .orElseThrow();
    }
}
