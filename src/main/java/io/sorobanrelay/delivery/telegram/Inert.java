package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.delivery.telegram.TelegramHtml.Atom;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Keeps Telegram from making links of a stranger's text. It finds domains, names, commands, tags and phone numbers in
 * what a reader sees, across formatting and in plain text too, and no option turns that off. None of its finders reads
 * past a word joiner, which has no width, so one goes wherever a link would take hold.
 *
 * <p>A link can be put together from several values and the words between them. So values are {@link #mark}ed in a
 * draft, and the whole of it is {@link #seal}ed.
 */
public final class Inert {
    /** Not the zero-width joiner or non-joiner: Telegram lets those into a domain. */
    private static final String JOINER = "\u2060";

    private static final String BEGIN = "\u0002";
    private static final String END = "\u0003";

    /** Telegram takes these out of a text before it looks for links. */
    private static final String DROPPED = "\r\u030A\u0333\u033F\u2028\u2029\u202A\u202B\u202C\u202D\u202E";

    /** What Java has not assigned may be a letter in Telegram's newer Unicode. */
    private static final String LETTER = "\\p{L}\\p{Cn}";

    private static final String IN_TAG = "[" + LETTER + "\\p{Nd}_\\u200C\\u00B7\\u0D80-\\u0DFF]";
    private static final String IN_DOMAIN = "[\\w~\\-[\\P{ASCII}&&[^\\p{Z}\\u2060]]]";

    /** From the character that makes a link to the end of the word that it needs. */
    private static final Pattern HOOK = Pattern.compile("(?=("
            + String.join(
                    "|",
                    "@\\w+",
                    "(?<![\\p{Alnum}<])/\\w+",
                    "#" + IN_TAG + "*[" + LETTER + "]" + IN_TAG + "*",
                    "\\$(?:[A-Z]+|1INCH)",
                    "://\\S?",
                    "(?<=" + IN_DOMAIN + ")\\.[" + LETTER + "]" + IN_DOMAIN + "+",
                    "(?<=\\d)\\.\\d+\\.\\d+\\.\\d+")
            + "))");

    /** The rules for phone numbers are not published, so any long run of digits counts as one, or as a card. */
    private static final Pattern DIGITS = Pattern.compile("\\+?\\(?\\p{Nd}[\\p{Nd}\\p{Zs}\\p{Pd}().]*(?<=\\p{Nd})");

    private static final Pattern AMOUNT_OR_DATE =
            Pattern.compile("\\(?(?:\\d{1,8}(?:\\.\\d{1,8})?|\\d{4}-\\d\\d-\\d\\d)");

    /** Readers copy these, so they stay exact. Digits in the middle of such a word are no phone number. */
    private static final Pattern HASH_OR_ADDRESS =
            Pattern.compile("(?<!\\p{Alnum})(?:(?=\\d*[a-f])[0-9a-f]{64}|[A-Z][A-Z2-7]{55,68})(?!\\p{Alnum})");

    private Inert() {}

    /** Escapes a stranger's text for a draft. */
    public static String mark(String text) {
        return text.isEmpty() ? "" : BEGIN + TelegramHtml.escape(unmarked(text)) + END;
    }

    /** A draft with its text as it came, for anywhere but Telegram. */
    public static String unmarked(String draft) {
        return draft.replace(BEGIN, "").replace(END, "");
    }

    /** A draft as Telegram HTML. Links that no marked text has a part in stay, and so do the targets of tags. */
    public static String seal(String draft) {
        if (!draft.contains(BEGIN)) {
            return draft;
        }
        List<Atom> atoms = TelegramHtml.atoms(draft);
        StringBuilder seen = new StringBuilder();
        int[] ends = new int[atoms.size()];
        BitSet marked = new BitSet();
        BitSet code = new BitSet();
        boolean inMark = false;
        int inCode = 0;
        for (int i = 0; i < atoms.size(); i++) {
            Atom atom = atoms.get(i);
            if (atom.source().equals(BEGIN) || atom.source().equals(END)) {
                inMark = atom.source().equals(BEGIN);
            } else if ("code".equals(atom.tag()) || "pre".equals(atom.tag())) {
                inCode += atom.closes() ? -1 : 1;
            } else if (!isUnseen(atom)) {
                int start = seen.length();
                ends[i] = seen.append(atom.text()).length();
                marked.set(start, ends[i], inMark);
                code.set(start, ends[i], inCode > 0);
            }
        }
        BitSet breaks = breaks(seen, marked, code);
        StringBuilder html = new StringBuilder();
        for (int i = 0; i < atoms.size(); i++) {
            html.append(atoms.get(i).source()).append(breaks.get(ends[i]) ? JOINER : "");
        }
        return unmarked(html.toString());
    }

    /** A tag, or a character that Telegram takes out. */
    static boolean isUnseen(Atom atom) {
        return DROPPED.contains(atom.text());
    }

    /** The offsets at which a joiner goes. */
    private static BitSet breaks(CharSequence seen, BitSet marked, BitSet code) {
        BitSet breaks = new BitSet();
        for (Matcher hook = HOOK.matcher(seen); hook.find(); ) {
            // What comes before a dot or a scheme's colon is part of the link.
            if (!marked.get(Math.max(0, hook.start() - 1), hook.end(1)).isEmpty()) {
                breaks.set(hook.start() + 1);
            }
        }
        // Telegram links nothing in code, which is where readers copy a number from, so there it stays exact.
        BitSet exposed = (BitSet) marked.clone();
        exposed.andNot(code);
        HASH_OR_ADDRESS.matcher(seen).results().forEach(word -> exposed.clear(word.start(), word.end()));
        for (Matcher digits = DIGITS.matcher(seen); digits.find(); ) {
            if (couldBeDialled(digits.group())) {
                IntStream.range(digits.start() + 1, digits.end())
                        .filter(at -> exposed.get(at - 1) || exposed.get(at))
                        .forEach(breaks::set);
            }
        }
        return breaks;
    }

    private static boolean couldBeDialled(String number) {
        long digits = number.codePoints().filter(Character::isDigit).count();
        return number.startsWith("+")
                ? digits >= 5
                : digits >= 7 && !AMOUNT_OR_DATE.matcher(number).matches();
    }
}
