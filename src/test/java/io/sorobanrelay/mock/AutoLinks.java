package io.sorobanrelay.mock;

import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.w3c.dom.Node;

/**
 * What Telegram makes tappable in a message's text without being asked, after the finders of its client library,
 * TDLib. The server's own rules are not published, so where they are unknown this finds more: any word is a top-level
 * domain, and nine digits are a phone or card number.
 */
public final class AutoLinks {
    /** Telegram takes these out before it looks. */
    private static final Pattern REMOVED = Pattern.compile("[\\r\\u2028-\\u202E\\u030A\\u0333\\u033F]");

    private static final String WORD = "\\p{L}\\p{N}_";
    private static final String TAG = "\\p{L}\\p{Nd}_\\u200C\\u00B7\\u0D80-\\u0DFF";

    /** Of general punctuation, only the two joiners of scripts and the dashes can be part of an address. */
    private static final String ENDS_URL = "\\s\\p{Z}\\u2000-\\u200B\\u200E\\u200F\\u2016-\\u206F";

    private static final String LABEL = "[^" + ENDS_URL + "\\x00-,./:-@\\[-^`{-}\\x7F-\\xBF]";
    private static final String PATH = "(?::\\d{1,5})?(?:[/?#][^" + ENDS_URL + "<>\"«»]*)?";

    private static final Pattern LINK = Pattern.compile(String.join(
            "|",
            "(?i:https?|ftp|tonsite)://(?:[^/@" + ENDS_URL + "]+@)?(?:" + LABEL + "+\\.)+" + LABEL + "+" + PATH,
            "(?i:tg|ton|tonsite)://[\\w-]+" + PATH,
            "(?<!" + LABEL + ")(?:[\\w.+-]+@)?(?:" + LABEL + "++\\.)+(?:xn--\\w+|\\p{L}[\\p{L}\\p{M}]+)" + PATH,
            "(?<![\\d.])\\d{1,3}(?:\\.\\d{1,3}){3}(?!\\d)" + PATH,
            "(?<![" + WORD + "])@\\w{3,32}(?![" + WORD + "])",
            "(?<![" + WORD + "/<>])/\\w{1,64}(?:@\\w{3,32})?(?![" + WORD + "/<>])",
            "(?<![" + TAG + "])#(?=[" + TAG + "]*\\p{L})[" + TAG + "]+",
            "(?<![" + TAG + "$])\\$(?:1INCH|[A-Z]{1,8})(?![" + TAG + "$])",
            "\\+\\d(?:[ ().-]{0,2}\\d){4,18}",
            "(?<![" + WORD + ".])\\d(?:[ ()-]{0,2}\\d){8,18}(?![" + WORD + "])"));

    private final StringBuilder text = new StringBuilder();

    /** Where the text is code or a link already. Whatever touches that is left as it is. */
    private final BitSet taken = new BitSet();

    private AutoLinks() {}

    /** The pieces of its text that Telegram would make links of by itself. */
    public static List<String> in(ChatPost post) {
        return ChatPost.isHtml(post.request())
                ? in(ChatPost.parse(post.request().path("text").asText()))
                : in(post.text());
    }

    static List<String> in(String plain) {
        AutoLinks links = new AutoLinks();
        links.add(plain, false);
        return links.found();
    }

    static List<String> in(Node markup) {
        AutoLinks links = new AutoLinks();
        links.read(markup, false);
        return links.found();
    }

    private List<String> found() {
        return LINK.matcher(text)
                .results()
                .filter(link -> taken.get(link.start(), link.end()).isEmpty())
                .map(MatchResult::group)
                .toList();
    }

    private void add(String piece, boolean isTaken) {
        int start = text.length();
        text.append(REMOVED.matcher(piece).replaceAll(""));
        taken.set(start, text.length(), isTaken);
    }

    private void read(Node node, boolean isTaken) {
        if (node.getNodeType() == Node.TEXT_NODE) {
            add(node.getNodeValue(), isTaken);
        }
        for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
            read(child, isTaken || node.getNodeName().matches("a|code|pre"));
        }
    }
}
