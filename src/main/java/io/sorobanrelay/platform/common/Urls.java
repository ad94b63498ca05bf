package io.sorobanrelay.platform.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The parts of an http URL. {@link URI} gives none of them for a host name with an underscore, which containers often have. */
public final class Urls {
    private static final Pattern AUTHORITY = Pattern.compile("(?:([^@]*)@)?(\\[[^]]*]|[^:]*)(?::(\\d*))?");

    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[?::1]?");

    private Urls() {}

    /** Whether it can be called. */
    public static boolean isHttp(URI url) {
        return url.getRawAuthority() != null
                && AUTHORITY.matcher(url.getRawAuthority()).matches()
                && HttpUrl.parse(url.toString()) != null;
    }

    public static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }

    public static String host(URI url) {
        return part(url, 2);
    }

    /** As it is written, percent-encoded; empty when there is none. */
    public static String userInfo(URI url) {
        return part(url, 1);
    }

    /** Scheme, host and port alone, since providers put keys in the rest. */
    public static String origin(URI url) {
        return url.getScheme() + "://" + host(url) + (part(url, 3).isEmpty() ? "" : ":" + part(url, 3));
    }

    /** Everything but the scheme and host, as written and decoded. */
    public static List<String> secretParts(URI url) {
        String user = URLDecoder.decode(userInfo(url).replace("+", "%2B"), UTF_8);
        return Stream.of(url.getRawPath(), url.getPath(), url.getRawQuery(), url.getQuery(), userInfo(url), user)
                .filter(part -> part != null && part.length() > 1)
                .flatMap(Urls::withPieces)
                .toList();
    }

    /** A key, and those of its pieces that are long enough to be one, since a provider's error may echo just that. */
    public static Stream<String> withPieces(String key) {
        return Stream.concat(
                Stream.of(key), Pattern.compile("[/=&: ]").splitAsStream(key).filter(piece -> piece.length() >= 8));
    }

    private static String part(URI url, int group) {
        Matcher authority = AUTHORITY.matcher(String.valueOf(url.getRawAuthority()));
        return authority.matches() ? requireNonNullElse(authority.group(group), "") : "";
    }
}
