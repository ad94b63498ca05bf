package io.sorobanrelay.definition.formula;

import com.ezylang.evalex.Expression;
import com.ezylang.evalex.config.ExpressionConfiguration;
import com.ezylang.evalex.parser.ASTNode;
import com.ezylang.evalex.parser.ParseException;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.condition.FieldPath;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on an event's fields. EvalEx parses it, but would round each division, so it is worked out here in fractions. With no
 * powers and few parts, no value grows past some thousands of digits.
 */
final class Formula {
    private static final int MAX_CHARS = 1000;
    private static final int MAX_PARTS = 100;
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})([eE][+-]?\\d{1,2})?");
    private static final String ALLOWED = "a formula has numbers, fields, + - * /, comparisons, min, max, abs and if";
    private static final ExpressionConfiguration GRAMMAR = ExpressionConfiguration.builder()
            .implicitMultiplicationAllowed(false)
            .arraysAllowed(false)
            .build();

    private final YamlNode node;
    private final Map<String, Field> fields;

    /** Its parts, each before its operands. */
    private final List<String> parts = new ArrayList<>();

    /** For each field that it reads, the path that names its token, or nothing. */
    private final List<Optional<String>> tokens = new ArrayList<>();

    private boolean dividesByAField;

    private final Term whole;

    private interface Term {
        /** Null when it has no value. */
        @Nullable
        Fraction in(EventValues event);
    }

    private interface Operation {
        @Nullable
        Fraction of(Fraction left, Fraction right);
    }

    Formula(YamlNode node, Map<String, Field> fields) {
        this.node = node;
        this.fields = fields;
        this.whole = term(parse(node));
    }

    private static ASTNode parse(YamlNode node) {
        String text = node.text();
        if (text.length() > MAX_CHARS) {
            throw node.error("a formula has at most " + MAX_CHARS + " characters");
        }
        try {
            return new Expression(text, GRAMMAR).getAbstractSyntaxTree();
        } catch (ParseException | NoSuchElementException e) {
            boolean cut = text.lastIndexOf('(') > text.lastIndexOf(')');
            throw node.error("the formula `" + text + "` cannot be read"
                    + (e instanceof ParseException ? ": " + e.getMessage() : "")
                    + (cut ? ". Inside { }, put a formula that has a comma in quotes" : ""));
        }
    }

    @Nullable
    Fraction in(EventValues event) {
        return whole.in(event);
    }

    /** The path that names the token which its result is an amount of. Another field or a ratio could make it anything. */
    Optional<String> token() {
        return !dividesByAField && tokens.stream().distinct().count() == 1 ? tokens.get(0) : Optional.empty();
    }

    /** The same for as long as it gives the same results, however it is spaced. */
    String identity() {
        return parts.toString();
    }

    private Term term(ASTNode part) {
        if (parts.size() == MAX_PARTS) {
            throw node.error("a formula has at most " + MAX_PARTS
                    + " numbers, fields and operations; split it into two computed fields");
        }
        String word = part.getToken().getValue();
        return switch (part.getToken().getType()) {
            case NUMBER_LITERAL -> number(word);
            case VARIABLE_OR_CONSTANT, STRUCTURE_SEPARATOR -> field(path(part));
            case PREFIX_OPERATOR, INFIX_OPERATOR, FUNCTION -> {
                String name = word.toLowerCase(Locale.ROOT);
                parts.add(name + " of " + part.getParameters().size());
                List<Term> operands = new ArrayList<>();
                for (ASTNode operand : part.getParameters()) {
                    int read = tokens.size();
                    operands.add(term(operand));
                    dividesByAField |= name.equals("/") && operands.size() > 1 && tokens.size() > read;
                }
                yield operation(name, operands);
            }
            default -> throw notAllowed(word);
        };
    }

    private Term number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw node.error(
                    text + " is not a number such as 2.5 or 1e7, with at most 40 digits on either side of the point");
        }
        Fraction value = Fraction.of(new BigDecimal(text));
        parts.add(new BigDecimal(text).stripTrailingZeros().toString());
        return event -> value;
    }

    private String path(ASTNode part) {
        return switch (part.getToken().getType()) {
            case VARIABLE_OR_CONSTANT -> part.getToken().getValue();
            case STRUCTURE_SEPARATOR ->
                part.getParameters().stream().map(this::path).collect(Collectors.joining("."));
            default -> throw notAllowed(part.getToken().getValue());
        };
    }

    private Term field(String name) {
        FieldPath path = FieldPath.find(name, fields).orElseThrow(() -> FieldPath.unknown(node, name, List.of(fields)));
        tokens.add(Optional.ofNullable(path.token()).map(FieldPath::name));
        parts.add(path.identity() + "/" + path.type().decimals());
        if (path.type().wire().equals("bool")) {
            return event -> path.in(event) instanceof ScVal.ScBool truth ? Fraction.of(truth.value()) : null;
        }
        if (!path.type().isInteger()) {
            throw node.error("a formula needs integer fields, but " + name + " is "
                    + path.type().wire());
        }
        return event -> {
            Token unit = path.tokenIn(event);
            BigDecimal number = unit == null || unit.isKnown() ? path.number(event) : null;
            return number == null ? null : Fraction.of(number);
        };
    }

    private Term operation(String name, List<Term> operands) {
        if (operands.isEmpty()) {
            throw notAllowed(name + "()");
        }
        Term first = operands.get(0);
        if (name.equals("if")) {
            return event -> {
                Fraction test = first.in(event);
                return test == null ? null : operands.get(test.isZero() ? 2 : 1).in(event);
            };
        }
        if (operands.size() == 1) {
            UnaryOperator<Fraction> change = switch (name) {
                case "-" -> Fraction::negate;
                case "abs" -> Fraction::abs;
                case "+", "min", "max" -> UnaryOperator.identity();
                default -> throw notAllowed(name);
            };
            return event -> Optional.ofNullable(first.in(event)).map(change).orElse(null);
        }
        Operation step = binary(name);
        return event -> {
            Fraction result = first.in(event);
            for (int i = 1; i < operands.size() && result != null; i++) {
                Fraction next = operands.get(i).in(event);
                result = next == null ? null : step.of(result, next);
            }
            return result;
        };
    }

    private Operation binary(String name) {
        return switch (name) {
            case "+" -> Fraction::plus;
            case "-" -> (left, right) -> left.plus(right.negate());
            case "*" -> Fraction::times;
            case "/" -> Fraction::dividedBy;
            case "min" -> (left, right) -> left.compareTo(right) <= 0 ? left : right;
            case "max" -> (left, right) -> left.compareTo(right) >= 0 ? left : right;
            case "<" -> comparison(order -> order < 0);
            case "<=" -> comparison(order -> order <= 0);
            case ">" -> comparison(order -> order > 0);
            case ">=" -> comparison(order -> order >= 0);
            case "=", "==" -> comparison(order -> order == 0);
            case "!=", "<>" -> comparison(order -> order != 0);
            default -> throw notAllowed(name);
        };
    }

    private static Operation comparison(IntPredicate holds) {
        return (left, right) -> Fraction.of(holds.test(left.compareTo(right)));
    }

    private OperatorError notAllowed(String word) {
        return node.error("`" + word + "` is not allowed here; " + ALLOWED);
    }
}
