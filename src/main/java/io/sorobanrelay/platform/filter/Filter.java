package io.sorobanrelay.platform.filter;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One parameter that selects by a column or a field, such as {@code balance.atLeast=100}.
 *
 * @param subject the parameter's name without its operator
 * @param operator null if the name has none, which selects any of several values
 */
public record Filter(
        String parameter, String subject, @Nullable Operator operator) {
    public static final int MAX_VALUES = 50;
    private static final int MAX_FILTERS = 20;

    public enum Operator {
        EQUALS("equals", "="),
        AT_LEAST("atLeast", ">="),
        ABOVE("above", ">"),
        AT_MOST("atMost", "<="),
        BELOW("below", "<");

        public static final String WORDS =
                Stream.of(values()).map(Operator::word).collect(Collectors.joining(", "));

        private final String word;
        private final String sql;

        Operator(String word, String sql) {
            this.word = word;
            this.sql = sql;
        }

        public String word() {
            return word;
        }

        public String sql() {
            return sql;
        }

        /** @param comparison of a value with the filter's, as {@link Comparable} gives it */
        public boolean holds(int comparison) {
            return switch (this) {
                case EQUALS -> comparison == 0;
                case AT_LEAST -> comparison >= 0;
                case ABOVE -> comparison > 0;
                case AT_MOST -> comparison <= 0;
                case BELOW -> comparison < 0;
            };
        }
    }

    /** Those of the parameters that are meant as filters. */
    public static List<Filter> among(Parameters given, Predicate<Filter> meant) {
        List<Filter> filters =
                given.names().stream().sorted().map(Filter::named).filter(meant).toList();
        if (filters.size() > MAX_FILTERS) {
            throw new IllegalArgumentException("there can be at most " + MAX_FILTERS + " filters on columns or fields");
        }
        return filters;
    }

    private static Filter named(String parameter) {
        int dot = parameter.lastIndexOf('.');
        return Stream.of(Operator.values())
                .filter(operator -> dot > 0 && operator.word.equals(parameter.substring(dot + 1)))
                .findFirst()
                .map(operator -> new Filter(parameter, parameter.substring(0, dot), operator))
                .orElse(new Filter(parameter, parameter, null));
    }

    public Operator test() {
        return requireNonNullElse(operator, Operator.EQUALS);
    }

    /**
     * Empty if all are blank, which selects everything.
     *
     * @param isText whether a value can itself hold a comma. It is then also taken whole
     */
    public List<String> values(Parameters given, boolean isText) {
        List<String> values = given.all(parameter).stream()
                .flatMap(text -> operator != null
                        ? Stream.of(text)
                        : Stream.concat(Stream.of(text).filter(any -> isText), Stream.of(text.split(",", -1))))
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        if (values.size() > 1 && test() != Operator.EQUALS) {
            throw refusal("takes one value");
        }
        if (values.size() > MAX_VALUES + (isText ? 1 : 0)) {
            throw refusal("takes at most " + MAX_VALUES + " values");
        }
        return values;
    }

    public IllegalArgumentException refusal(String cause) {
        return new IllegalArgumentException(Text.brief(parameter, 100) + " " + cause);
    }

    public BigInteger integer(String text) {
        if (!text.matches("-?\\d{1,100}")) {
            throw refusal("must be a whole number, in base units");
        }
        return new BigInteger(text);
    }

    public String bool(String text) {
        if (!text.matches("(?i)true|false")) {
            throw refusal("must be true or false");
        }
        return text.toLowerCase(Locale.ROOT);
    }
}
