package io.sorobanrelay.definition.condition;

import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A test of how far a value has come from an earlier one.
 *
 * @param bound a percentage of the earlier value, or an amount
 * @param inclusive whether a move of exactly that much passes
 */
public record Move(Direction direction, FieldPath path, BigDecimal bound, boolean isPercent, boolean inclusive) {
    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** As a file names them, in lower case. */
    public enum Direction {
        CHANGE,
        RISE,
        FALL;

        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param node the field's entry, such as {@code price: {atLeast: 5%}} or {@code price: 5%} */
    public static Move read(Direction direction, FieldPath path, YamlNode node) {
        if (node.isMap() && node.allowing("atLeast", "above").entries().size() != 1) {
            throw node.error(node.name() + " needs one of atLeast and above, as in {atLeast: 5%}");
        }
        YamlNode given = node.isMap() ? node.entries().values().iterator().next() : node;
        Matcher number =
                Pattern.compile("(\\d[\\d_]{0,100}(?:\\.\\d{1,80})?)\\h*(%?)").matcher(given.text());
        if (!number.matches()) {
            throw given.error(
                    direction.key() + " takes a percentage such as 5%, or an amount such as 0.25, with no sign");
        }
        return new Move(
                direction,
                path,
                new BigDecimal(number.group(1).replace("_", "")),
                !number.group(2).isEmpty(),
                !(node.isMap() && given.name().equals("above")));
    }

    /** It is negative for a move the other way. */
    private BigDecimal distance(BigDecimal from, BigDecimal to) {
        return switch (direction) {
            case CHANGE -> to.subtract(from).abs();
            case RISE -> to.subtract(from);
            case FALL -> from.subtract(to);
        };
    }

    /** Any move away from zero passes any percentage. */
    public boolean holds(BigDecimal from, BigDecimal to) {
        BigDecimal distance = distance(from, to);
        int order = isPercent
                ? distance.multiply(HUNDRED).compareTo(bound.multiply(from.abs()))
                : distance.compareTo(bound);
        return distance.signum() > 0 && (order > 0 || (order == 0 && inclusive));
    }

    /** Orders earlier values by how far this one has come from each. */
    public Comparator<BigDecimal> byDistanceTo(BigDecimal to) {
        Comparator<BigDecimal> plain = Comparator.comparing(from -> distance(from, to));
        Comparator<BigDecimal> relative = (one, other) -> distance(one, to)
                .multiply(other.abs())
                .compareTo(distance(other, to).multiply(one.abs()));
        return isPercent
                ? Comparator.<BigDecimal>comparingInt(from -> distance(from, to).signum())
                        .thenComparing(relative)
                : plain;
    }

    /** To two decimals. It has a minus only for a `change` that is a fall. Null for a move from zero. */
    public @Nullable BigDecimal percent(BigDecimal from, BigDecimal to) {
        BigDecimal moved = direction == Direction.CHANGE ? to.subtract(from) : distance(from, to);
        return from.signum() == 0
                ? null
                : moved.multiply(HUNDRED)
                        .divide(from.abs(), 2, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros();
    }

    /** How far it is from passing, only to tell the nearest miss. */
    public double shortfall(BigDecimal from, BigDecimal to) {
        double distance = distance(from, to).doubleValue();
        return holds(from, to)
                ? 0
                : bound.doubleValue()
                        - (isPercent && from.signum() != 0
                                ? 100 * distance / from.abs().doubleValue()
                                : distance);
    }

    public String description() {
        return "a " + direction.key() + " in " + path.name() + " of " + (inclusive ? "at least " : "more than ")
                + bound.toPlainString() + (isPercent ? "%" : "");
    }

    public String identity() {
        return direction + path.identity() + "/" + path.type().decimals() + bound.stripTrailingZeros() + isPercent
                + inclusive;
    }
}
