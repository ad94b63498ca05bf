package io.sorobanrelay.serve.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Token;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;

/** Lines of CSV for spreadsheets, in which text stays text and no number is rounded. */
final class Csv {
    /** A spreadsheet keeps no more of a number. */
    private static final int DIGITS = 15;

    /** Without it, Excel reads the file in the machine's own code page. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    /** What a spreadsheet takes for a number, a percentage, money, a date, a time or a truth value. It never backtracks, since a stranger writes the text. */
    private static final Pattern CONVERTED = Pattern.compile("(?i)\\h*+(true|false|(?="
            + "(?:[\\d\\h.,/:%()\\p{Sc}+-]|e|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+|(?<=[\\d\\h])[ap]m?+){1,80}+"
            + "\\h*+\\z)(?=.{0,70}\\d).*+)\\h*+");

    /** Of those, what it shows again just as it was. */
    private static final Pattern KEPT = Pattern.compile("0|[1-9]\\d{0,14}|\\d{19}-\\d{10}");

    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\h*[=+\\-@＝＋－＠]");

    /** With the other separators that a spreadsheet may be told to split at. */
    private static final String NEED_QUOTES = "\",;\t\r\n";

    private Csv() {}

    static String header(List<String> names) {
        return BYTE_ORDER_MARK + line(names);
    }

    static String line(List<String> cells) {
        return String.join(",", cells) + "\r\n";
    }

    static String text(String text) {
        boolean marked = FORMULA.matcher(text).lookingAt()
                || (!KEPT.matcher(text).matches() && CONVERTED.matcher(text).matches());
        String safe = (marked ? "'" : "") + text;
        for (int i = 0; i < NEED_QUOTES.length(); i++) {
            if (safe.indexOf(NEED_QUOTES.charAt(i)) >= 0) {
                return '"' + safe.replace("\"", "\"\"") + '"';
            }
        }
        return safe;
    }

    /** While its decimals are not known it is text, so that it is not summed with the others. */
    static String amount(JsonNode value, Token token) {
        return token.isAwaited() && value.isValueNode() && !value.isNull()
                ? text(value.asText() + " " + token.label())
                : value(value, true, token.decimals());
    }

    static String number(BigInteger units, int decimals) {
        return number(new BigDecimal(units, decimals));
    }

    static String number(BigDecimal number) {
        String shown = number.toPlainString();
        return isLong(shown) ? "'" + shown : shown;
    }

    /** Zeros at the end of a fraction are not counted, since nothing is lost with them. */
    private static boolean isLong(String number) {
        return number.length() > DIGITS
                && number.replaceFirst("(\\.\\d*?)0*$", "$1")
                                .replace(".", "")
                                .replaceFirst("^-?0*", "")
                                .length()
                        > DIGITS;
    }

    static String value(JsonNode value, boolean isInteger, int decimals) {
        if (value.isNull() || value.isMissingNode()) {
            return "";
        }
        if (value.isBoolean()) {
            return value.asText();
        }
        return isInteger || value.isNumber()
                ? number(new BigInteger(value.asText()), decimals)
                : text(value.isValueNode() ? value.asText() : value.toString());
    }
}
