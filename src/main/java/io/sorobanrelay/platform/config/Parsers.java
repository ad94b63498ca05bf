package io.sorobanrelay.platform.config;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Setting.Parser;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types that settings have. */
public final class Parsers {
    /** Of a contract or a route. */
    public static final String NAME = "[A-Za-z0-9][\\w.-]{0,63}";

    private static final Pattern HEADER = Pattern.compile("([\\w-]+) *: *([!-~][ -~]*)");

    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    private Parsers() {}

    public static String text(String text) {
        return text;
    }

    public static Parser<Long> number(long min, long max) {
        return text -> {
            if (!DIGITS.matcher(text).matches() || Long.parseLong(text) < min || Long.parseLong(text) > max) {
                throw new IllegalArgumentException("must be a whole number from " + min + " to " + max);
            }
            return Long.parseLong(text);
        };
    }

    public static Parser<Integer> count(int min) {
        return text -> number(min, Integer.MAX_VALUE).parse(text).intValue();
    }

    public static Parser<Duration> millis(int min) {
        return text -> Duration.ofMillis(count(min).parse(text));
    }

    public static Integer port(String text) {
        return number(0, 65535).parse(text).intValue();
    }

    public static Boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw new IllegalArgumentException("must be true or false (or 1/0, yes/no, on/off)");
        };
    }

    public static Parser<String> oneOf(String... choices) {
        return text -> matching(String.join("|", choices), "must be one of: " + String.join(", ", choices))
                .parse(text.toLowerCase(Locale.ROOT));
    }

    public static Parser<String> matching(String pattern, String expectation) {
        Pattern form = Pattern.compile(pattern);
        return text -> {
            if (!form.matcher(text).matches()) {
                throw new IllegalArgumentException(expectation);
            }
            return text;
        };
    }

    public static String host(String text) {
        return matching("[^\\s/]+", "must be a host name or an IP address").parse(text);
    }

    public static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("must be a path that this system and locale can open");
        }
    }

    public static URI url(String text) {
        try {
            URI url = new URI(text);
            if (Urls.isHttp(url)) {
                return new URI(url.getScheme().toLowerCase(Locale.ROOT)
                        + text.substring(url.getScheme().length()));
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("must be an http or https URL (" + e.getReason() + ")");
        }
        throw new IllegalArgumentException("must be an http or https URL with a valid host and port");
    }

    public static Map<String, String> headers(String text) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String header : text.split(";", -1)) {
            Matcher parts = HEADER.matcher(header.strip());
            if (parts.matches()) {
                headers.put(parts.group(1), parts.group(2));
            } else if (!header.isBlank()) {
                throw new IllegalArgumentException("must be `Name: value; Name: value`, in ASCII");
            }
        }
        return headers;
    }

    public static String contractId(String text) {
        String id = text.toUpperCase(Locale.ROOT);
        if (!id.matches("C[A-Z2-7]{55}")) {
            throw new IllegalArgumentException("must be a contract id: 56 characters, starting with C");
        }
        if (!StrKeys.isContract(id)) {
            throw new IllegalArgumentException("has a wrong checksum, so the contract id is mistyped");
        }
        return id;
    }

    /** Of an account or a contract, muxed or not. */
    public static String address(String text) {
        String address = text.toUpperCase(Locale.ROOT);
        if (address.matches("S[A-Z2-7]{55}")) {
            throw new IllegalArgumentException("is a secret key; take it out of the file, and give its G address");
        }
        if (!address.matches("[GC][A-Z0-9]{55}|[MW][A-Z0-9]{68}")) {
            throw new IllegalArgumentException(
                    "must be an address: 56 characters starting with G or C, or 69 starting with M or W");
        }
        if (!StrKeys.isAddress(address)) {
            throw new IllegalArgumentException("has a wrong checksum, so the address is mistyped");
        }
        return address;
    }

    public static String chat(String text) {
        return matching(
                        "-?\\d{1,19}|@[A-Za-z0-9_]{4,64}",
                        "must be a numeric chat id such as -1001234567890, or an @channelname of at least four characters")
                .parse(text);
    }

    public static String user(String text) {
        if (Set.of("1087968824", "136817688", "777000").contains(text)) {
            throw new IllegalArgumentException("is an id that Telegram shares among anonymous senders; use your own");
        }
        return matching("[1-9]\\d{0,15}", "must be a numeric user id, as @userinfobot gives it")
                .parse(text);
    }

    /** Entries between commas or spaces; a repeated one counts once. */
    public static <T> Parser<List<T>> listOf(Parser<T> entry) {
        return text -> {
            List<String> texts = Pattern.compile("[,\\s]+")
                    .splitAsStream(text)
                    .filter(t -> !t.isEmpty())
                    .toList();
            Set<T> entries = new LinkedHashSet<>();
            for (int i = 0; i < texts.size(); i++) {
                try {
                    entries.add(entry.parse(texts.get(i)));
                } catch (IllegalArgumentException e) {
                    throw texts.size() == 1
                            ? e
                            : new IllegalArgumentException("entry " + (i + 1) + " " + e.getMessage());
                }
            }
            return List.copyOf(entries);
        };
    }
}
