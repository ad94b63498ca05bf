package io.sorobanrelay.platform.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import java.net.URL;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes secrets from text on its way out: into a log, an error, a stored reason or a reply. */
public final class Redactor {
    /** Precedes the database's own words, which can name its host, user and tables, so that an exit can leave them out. */
    private static final String DATABASE_ERROR = "database error: ";

    private static final Pattern DATABASE_TEXT = Pattern.compile(DATABASE_ERROR + ".*");

    private static final String MARK = "[redacted]";

    /** Shorter secrets are removed only as whole words; otherwise a password of "a" would garble every line. */
    private static final int DISTINCTIVE_LENGTH = 8;

    private static final String ANY_BOT_TOKEN = "\\d{5,20}:[\\w-]{30,}";

    private static final Pattern SECRET_KEY = Pattern.compile("(?i)\\bS[A-Z2-7]{55}\\b");
    private static final String KEY_MARK = "[redacted:secret key]";

    /** What may be a secret by its form alone. They would garble ordinary lines, so only {@link #redactStrictly} uses them. */
    private static final List<Map.Entry<Pattern, String>> SUSPECT = List.of(
            Map.entry(SECRET_KEY, KEY_MARK),
            Map.entry(Pattern.compile("(?i)\\b[a-z]{2,12}://\\S+"), "[redacted:url]"),
            Map.entry(
                    Pattern.compile("(?i)(token|secret|password|authorization) ?[=:] ?(bearer )?\\S+"),
                    "$1=[redacted]"),
            Map.entry(
                    Pattern.compile("(?<!\\S)(?!(?:[GC][A-Z2-7]{55}|[MW][A-Z2-7]{68})[:,.;]?(?!\\S))\\S{40,}"),
                    "[redacted:long token]"));

    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern PART_OF_URL = Pattern.compile("[/@=&]|\\?.");

    /** A second @ would mean that what looks like the host is still part of the password. */
    private static final Pattern URL =
            Pattern.compile("([\\w+.-]+://)(?:[^/?#@]*@)?([\\w.-]*(?::\\d+)?)(?![\\w.:-])[^@]*");

    /** Its name is kept. Camel lists those that it does not know inside {@code parameters=[{…}]}. */
    private static final Pattern OPTION = Pattern.compile("(?:parameters=\\[\\{)?([A-Za-z.]+=)");

    private final List<String> known;
    private final Pattern secrets;

    public Redactor(Collection<String> secrets) {
        this.known = secrets.stream()
                .filter(secret -> !secret.isBlank())
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, UTF_8)))
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        this.secrets = Pattern.compile(Stream.concat(known.stream().map(Redactor::pattern), Stream.of(ANY_BOT_TOKEN))
                .collect(Collectors.joining("|")));
    }

    public static Redactor of(Config config) {
        return new Redactor(config.secrets());
    }

    private static String pattern(String secret) {
        String literal = Pattern.quote(secret);
        return secret.length() >= DISTINCTIVE_LENGTH ? literal : "(?<!\\p{Alnum})" + literal + "(?!\\p{Alnum})";
    }

    public String redact(String text) {
        // Every request's line passes here, and the pattern costs several times as much as these searches. A bot token
        // has a colon.
        boolean suspect = text.indexOf(':') >= 0 || known.stream().anyMatch(text::contains);
        return suspect ? secrets.matcher(text).replaceAll(MARK) : text;
    }

    /** One line that is fit to be kept for long and passed around. */
    String redactStrictly(String text) {
        String masked = redact(Text.oneLine(text));
        for (var mask : SUSPECT) {
            masked = mask.getKey().matcher(masked).replaceAll(mask.getValue());
        }
        return masked;
    }

    /** For errors about addresses that no setting names. Each URL keeps its scheme and host, and any other word that may be a piece of one goes. */
    public static String withoutAddresses(String text) {
        return WORD.matcher(text).replaceAll(word -> Matcher.quoteReplacement(withoutAddress(word.group())));
    }

    private static String withoutAddress(String word) {
        if (word.equals("I/O") || !PART_OF_URL.matcher(word).find()) {
            return word;
        }
        Matcher url = URL.matcher(word.replaceFirst("^\\W+", ""));
        Matcher option = OPTION.matcher(word);
        return url.matches() ? url.group(1) + url.group(2) : (option.lookingAt() ? option.group(1) : "") + MARK;
    }

    /** For a request, in which someone may have pasted one where an address belongs. */
    public static String withoutSecretKeys(String text) {
        return text.length() < 56 ? text : SECRET_KEY.matcher(text).replaceAll(KEY_MARK);
    }

    /** For anyone but the operator. */
    public static String withoutDatabaseText(String text) {
        return DATABASE_TEXT.matcher(text).replaceAll("database error (see the log)");
    }

    /** One bounded line. Redaction comes before the cut, so that no half of a secret is left. */
    public String brief(String text) {
        return Text.clip(redact(Text.oneLine(text)), Text.MAX_ERROR_CHARS);
    }

    public String describe(Throwable failure) {
        boolean database = Causes.find(failure, SQLException.class).isPresent();
        return brief((database ? DATABASE_ERROR : "") + Causes.describe(failure));
    }
}
