package io.sorobanrelay.plugin.mimir;

import io.sorobanrelay.delivery.telegram.Inert;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Pattern;

/** Converts the part of MarkdownV2 that the Mimir bot wrote, for the unsent messages that it leaves behind. */
public final class MarkdownV2 {
    private static final Map<String, String> TAGS = Map.of("*", "b", "_", "i", "`", "code", "~", "s");
    private static final Pattern PIECE = Pattern.compile("(?s)\\\\(.)|\\[([^\\[\\]]{1,200})]\\(([^)]{1,2000})\\)|.");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private MarkdownV2() {}

    public static String toHtml(String markdown) {
        StringBuilder html = new StringBuilder();
        Deque<String> open = new ArrayDeque<>();
        PIECE.matcher(markdown).results().forEach(piece -> {
            String tag = TAGS.get(piece.group());
            if (piece.group(2) != null) {
                html.append("<a href=\"")
                        .append(text(piece.group(3)))
                        .append("\">")
                        .append(text(piece.group(2)))
                        .append("</a>");
            } else if (tag != null && tag.equals(open.peek())) {
                html.append("</").append(open.pop()).append('>');
            } else if (tag != null && !"code".equals(open.peek())) {
                open.push(tag);
                html.append('<').append(tag).append('>');
            } else {
                html.append(text(piece.group()));
            }
        });
        // The bot cut long texts anywhere.
        open.forEach(tag -> html.append("</").append(tag).append('>'));
        return Inert.seal(html.toString());
    }

    private static String text(String markdown) {
        return Inert.mark(ESCAPE.matcher(markdown).replaceAll("$1"));
    }
}
