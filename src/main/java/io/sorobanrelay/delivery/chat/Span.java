package io.sorobanrelay.delivery.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.delivery.telegram.TelegramHtml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A run of a message's text with one style, on one line.
 *
 * @param link an http or https address
 */
record Span(String text, Set<Style> styles, @Nullable String link) {
    /** A span of this length still fits in one Slack or Discord message, even with its markup, its escapes and a link. */
    private static final int MAX_CHARS = 300;

    private static final int MAX_LINK_CHARS = 900;

    /** From the innermost out. */
    enum Style {
        CODE,
        STRIKE,
        ITALIC,
        BOLD
    }

    /** Reads Telegram HTML. A style that has no counterpart is left out. */
    static List<List<Span>> lines(String html) {
        List<List<Span>> lines = new ArrayList<>(List.of(new ArrayList<>()));
        Deque<TelegramHtml.Atom> open = new ArrayDeque<>();
        StringBuilder text = new StringBuilder();
        Runnable end = () -> {
            if (!text.isEmpty()) {
                lines.get(lines.size() - 1).add(of(text.toString(), open));
                text.setLength(0);
            }
        };
        for (TelegramHtml.Atom atom : TelegramHtml.atoms(html)) {
            boolean breaks = atom.text().equals("\n");
            if (atom.tag() != null || breaks || text.length() >= MAX_CHARS) {
                end.run();
            }
            if (breaks) {
                lines.add(new ArrayList<>());
            } else if (atom.tag() == null) {
                text.append(atom.text());
            } else if (atom.closes()) {
                open.poll();
            } else {
                open.push(atom);
            }
        }
        end.run();
        return lines;
    }

    private static Span of(String text, Collection<TelegramHtml.Atom> open) {
        Set<Style> styles = EnumSet.noneOf(Style.class);
        String link = null;
        for (TelegramHtml.Atom tag : open) {
            switch (String.valueOf(tag.tag())) {
                case "b", "strong" -> styles.add(Style.BOLD);
                case "i", "em" -> styles.add(Style.ITALIC);
                case "s", "strike", "del" -> styles.add(Style.STRIKE);
                case "code", "pre" -> styles.add(Style.CODE);
                default -> link = link == null ? link(tag.href()) : link;
            }
        }
        return new Span(text, styles, link);
    }

    /** A value inside it must not end the link early, in either markup. */
    private static @Nullable String link(@Nullable String href) {
        if (href == null || !href.matches("(?is)https?://.+")) {
            return null;
        }
        String safe = Pattern.compile("[^\\w\\-.~:/?#&=+%,;]")
                .matcher(href)
                .replaceAll(odd -> HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(odd.group().getBytes(UTF_8)));
        return safe.length() <= MAX_LINK_CHARS ? safe : null;
    }

    /** Neither service takes a mark that has a space on its inner side. */
    String around(UnaryOperator<String> marked) {
        String core = text.strip();
        int start = text.indexOf(core);
        return core.isEmpty()
                ? text
                : text.substring(0, start) + marked.apply(core) + text.substring(start + core.length());
    }
}
