package io.sorobanrelay.ops;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** For errors about addresses that no setting names, whose secrets the redactor therefore cannot know. */
public final class UrlMask {
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern PART_OF_ONE = Pattern.compile("[/@=&]|\\?.");

    /** A second @ would mean that what looks like the host is still part of the password. */
    private static final Pattern URL =
            Pattern.compile("([\\w+.-]+://)(?:[^/?#@]*@)?([\\w.-]*(?::\\d+)?)(?![\\w.:-])[^@]*");

    /** Its name is kept. Camel lists those that it does not know inside {@code parameters=[{…}]}. */
    private static final Pattern OPTION = Pattern.compile("(?:parameters=\\[\\{)?([A-Za-z.]+=)");

    private UrlMask() {}

    /** Cuts each URL down to its scheme and host, and takes out every other word that may be a piece of one. */
    public static String hide(String text) {
        return WORD.matcher(text).replaceAll(word -> Matcher.quoteReplacement(hideWord(word.group())));
    }

    private static String hideWord(String word) {
        if (word.equals("I/O") || !PART_OF_ONE.matcher(word).find()) {
            return word;
        }
        Matcher url = URL.matcher(word.replaceFirst("^\\W+", ""));
        if (url.matches()) {
            return url.group(1) + url.group(2);
        }
        Matcher option = OPTION.matcher(word);
        return (option.lookingAt() ? option.group(1) : "") + "[redacted]";
    }
}
