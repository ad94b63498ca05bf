package io.sorobanrelay.common;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** The parts of an http URL. {@link URI} gives none of them for a host name with an underscore, which containers often have. */
public final class Urls {
    private static final Pattern AUTHORITY = Pattern.compile("(?:([^@]*)@)?(\\[[^]]*]|[^:]*)(?::(\\d*))?");

    private Urls() {}

    /** Whether it can be called. */
    public static boolean isHttp(URI url) {
        return url.getRawAuthority() != null
                && AUTHORITY.matcher(url.getRawAuthority()).matches()
                && HttpUrl.parse(url.toString()) != null;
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

    private static String part(URI url, int group) {
        Matcher authority = AUTHORITY.matcher(String.valueOf(url.getRawAuthority()));
        return authority.matches() ? requireNonNullElse(authority.group(group), "") : "";
    }
}
