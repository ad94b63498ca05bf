package io.sorobanrelay.delivery.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Telegram's HTML dialect: escaping it, measuring it against Telegram's limits, and cutting it to fit. */
public final class TelegramHtml {
    /** Telegram counts code points after parsing; counting UTF-16 units is never less. */
    public static final int MAX_CHARS = 4096;

    private static final int MAX_RAW_BYTES = 32_768;

    /** Formatting past the hundredth entity is silently dropped. */
    private static final int MAX_ENTITIES = 100;

    /** About 9,500 bytes of entities, link targets included, gives ENTITIES_TOO_LONG. The figure is approximate. */
    private static final int MAX_ENTITY_BYTES = 8000;

    private static final int BYTES_PER_ENTITY = 24;

    /** A tag, an escape or one code point: the pieces that are never cut. */
    private static final Pattern ATOM =
            Pattern.compile("<(/?)([\\w-]+)[^<>]*>|&(?:lt|gt|amp|quot|#\\d{1,7}|#x\\p{XDigit}{1,6});|(?s:.)");

    private static final Pattern LINK = Pattern.compile("<a href=\"([^\"]*)\">");

    /** A URL that Telegram links as a whole when it appears in plain text, so that no second link can hide inside it. */
    private static final Pattern WHOLE_URL = Pattern.compile("https?://[!-~&&[^<>\"()\\[\\]{}]]{1,1000}");

    private static final Pattern OPENING_TAG = Pattern.compile(
            "<(b|strong|i|em|u|ins|s|strike|del|code|pre|blockquote|tg-spoiler|a href=\"[^\"]*\"|span class=\"tg-spoiler\"|code class=\"[^\"]*\"|tg-emoji emoji-id=\"\\d+\")>");

    private TelegramHtml() {}

    /** How much of each limit some markup uses. */
    record Size(int chars, int rawBytes, int entities, int entityBytes) {
        static final Size EMPTY = new Size(0, 0, 0, 0);

        Size plus(Size other) {
            return new Size(
                    chars + other.chars,
                    rawBytes + other.rawBytes,
                    entities + other.entities,
                    entityBytes + other.entityBytes);
        }

        boolean fits() {
            return chars <= MAX_CHARS
                    && rawBytes <= MAX_RAW_BYTES
                    && entities <= MAX_ENTITIES
                    && entityBytes <= MAX_ENTITY_BYTES;
        }
    }

    /** @param tag the element's name, or null for text */
    public record Atom(String source, @Nullable String tag, boolean closes) {
        boolean opens() {
            return tag != null && !closes;
        }

        /** Null unless it opens a link. */
        public @Nullable String href() {
            Matcher link = LINK.matcher(source);
            return link.matches() ? visibleText(link.group(1)) : null;
        }

        public String text() {
            if (tag != null) {
                return "";
            }
            if (!source.startsWith("&#")) {
                return switch (source) {
                    case "&lt;" -> "<";
                    case "&gt;" -> ">";
                    case "&amp;" -> "&";
                    case "&quot;" -> "\"";
                    default -> source;
                };
            }
            int radix = source.charAt(2) == 'x' ? 16 : 10;
            int code = Integer.parseInt(source, radix == 16 ? 3 : 2, source.length() - 1, radix);
            return Character.isValidCodePoint(code) ? Character.toString(code) : source;
        }

        /** An opening tag is charged for its closing tag, so that a cut can always close what is open. */
        Size size() {
            int bytes = source.getBytes(UTF_8).length;
            if (tag == null) {
                return new Size(text().length(), bytes, 0, 0);
            }
            return closes ? Size.EMPTY : new Size(0, bytes + tag.length() + 3, 1, bytes + BYTES_PER_ENTITY);
        }
    }

    public static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    /** A report that may quote the chain, as a block in which Telegram links nothing. */
    public static String pre(String text) {
        return "<pre>" + escape(text) + "</pre>";
    }

    /** Why Telegram would refuse the markup, or null. */
    public static @Nullable String problem(String html) {
        Deque<String> open = new ArrayDeque<>();
        for (Atom atom : atoms(html)) {
            if (atom.source().equals("<") || atom.source().equals("&")) {
                return "write " + atom.source() + " as " + escape(atom.source());
            }
            if (atom.opens() && !OPENING_TAG.matcher(atom.source()).matches()) {
                return "Telegram has no tag " + atom.source();
            }
            if (atom.opens()) {
                open.push(requireNonNull(atom.tag()));
            } else if (atom.closes() && !Objects.equals(atom.tag(), open.poll())) {
                return atom.source() + " closes nothing that is open";
            }
        }
        return open.isEmpty() ? null : "<" + open.peek() + "> is not closed";
    }

    /** What a reader sees. */
    public static String visibleText(String html) {
        return atoms(html).stream().map(Atom::text).collect(Collectors.joining());
    }

    /**
     * For a resend without markup. Stored mail does not say which of its words came from the chain, so none is left a
     * link, and the targets of its tags are written out. Without room for all that, the text is cut before the last
     * target, which is the transaction's.
     */
    static String plainText(String html) {
        StringBuilder draft = new StringBuilder();
        String target = "";
        String last = "";
        boolean afterTarget = false;
        for (Atom atom : atoms(html)) {
            String href = atom.href();
            if (href != null) {
                target = href;
            } else if ("a".equals(atom.tag()) && WHOLE_URL.matcher(target).matches()) {
                last = " " + target;
                draft.append(escape(last));
                afterTarget = true;
            } else if ("a".equals(atom.tag())) {
                draft.append(Inert.mark(" " + target));
            } else if (atom.tag() == null) {
                draft.append(afterTarget && !atom.text().matches("[ \n]") ? " " : "")
                        .append(Inert.mark(atom.text()));
                afterTarget = false;
            }
        }
        String text = visibleText(Inert.seal(draft.toString()));
        if (text.codePointCount(0, text.length()) <= MAX_CHARS) {
            return text;
        }
        return Text.clip(visibleText(Inert.seal(Inert.mark(visibleText(html)))), MAX_CHARS - last.length()) + last;
    }

    static Size size(String html) {
        return size(atoms(html));
    }

    private static Size size(Collection<Atom> atoms) {
        return atoms.stream().map(Atom::size).reduce(Size.EMPTY, Size::plus);
    }

    /** Cuts markup into messages that each fit, between lines where possible. Formatting carries across a cut. */
    public static List<String> split(String html) {
        if (html.length() <= MAX_CHARS && html.chars().filter(c -> c == '<').count() <= MAX_ENTITIES) {
            return List.of(html);
        }
        List<Atom> atoms = atoms(html);
        List<String> parts = new ArrayList<>();
        Deque<Atom> open = new ArrayDeque<>();
        for (int start = 0; start < atoms.size(); ) {
            int end = cutAfter(atoms, start, size(open));
            StringBuilder part = new StringBuilder();
            open.descendingIterator().forEachRemaining(tag -> part.append(tag.source()));
            for (Atom atom : atoms.subList(start, end)) {
                part.append(atom.source());
                if (atom.opens()) {
                    open.push(atom);
                } else if (atom.closes()) {
                    open.poll();
                }
            }
            open.forEach(tag -> part.append("</").append(tag.tag()).append('>'));
            // Telegram refuses a message of white space alone.
            if (!visibleText(part.toString()).isBlank()) {
                parts.add(part.toString().stripTrailing());
            }
            start = end;
        }
        return parts;
    }

    private static int cutAfter(List<Atom> atoms, int start, Size reopened) {
        Size size = reopened;
        int lineEnd = -1;
        for (int i = start; i < atoms.size(); i++) {
            size = size.plus(atoms.get(i).size());
            if (!size.fits()) {
                return lineEnd > 0 ? lineEnd : Math.max(withinLine(atoms, i), start + 1);
            }
            if (atoms.get(i).source().equals("\n")) {
                lineEnd = i + 1;
            }
        }
        return atoms.size();
    }

    /** The slash of "and/or" would be a command at the start of a message, so it takes a character along. */
    private static int withinLine(List<Atom> atoms, int cut) {
        boolean slash = atoms.subList(cut, atoms.size()).stream()
                .filter(atom -> !Inert.isUnseen(atom))
                .limit(1)
                .anyMatch(atom -> atom.source().equals("/"));
        int before = cut - 1;
        while (before > 0 && Inert.isUnseen(atoms.get(before))) {
            before--;
        }
        return slash ? before : cut;
    }

    public static List<Atom> atoms(String html) {
        return ATOM.matcher(html)
                .results()
                .map(atom -> new Atom(atom.group(), atom.group(2), "/".equals(atom.group(1))))
                .toList();
    }

    /** The URLs of a message's links, for a destination that gets only the {@link #visibleText}. */
    public static List<String> links(String html) {
        return atoms(html).stream()
                .flatMap(atom -> Stream.ofNullable(atom.href()))
                .filter(href -> href.matches("(?i)https?://\\S{1,2000}"))
                .distinct()
                .toList();
    }
}
