package io.sorobanrelay.definition.file;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Parsers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list of addresses: one a line, or a CSV export's first column. Errors never quote a line, which could be a secret key. */
final class AddressFile {
    static final int MAX_ADDRESSES = 100_000;

    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cf}]");
    private static final Pattern FIRST_CELL = Pattern.compile("[\\p{Zs}\"'“”‘’]*+([^\\h,;|\"'“”‘’#]*+)");
    private static final Pattern BLANK = Pattern.compile("[\\h,;|\"']*+(#.*+)?", Pattern.DOTALL);

    /** Something that was meant as an address, and so is no title or header. */
    private static final Pattern MEANT =
            Pattern.compile("[A-Za-z0-9]{40}|[GCMW][A-Z2-7]{15}|\\b[gcmw](?=[a-z]{0,14}[2-7])[a-z2-7]{15}"
                    + "|[GCMW][A-Z2-7]{3,14}(…|\\.\\.)|\\w\\*[\\w-]{1,63}\\.\\w");

    private static final Pattern ONLY_ADDRESSES = Pattern.compile("[\\h\"']*+(?:\\w{56,69}+[\\h,;|\"']*+){2,}+");
    private static final Pattern OPENS_CELL = Pattern.compile("[,;|\\t]\\h?\"(?:[^\"]++|\"\")*+$");

    private static final Pattern SEPARATOR = Pattern.compile("[,;|\\t]");
    private static final Pattern HEADING = Pattern.compile(
            "(?i)((stellar|public|wallet|account|contract|deposit)[ _-]?){0,2}(address(es)?|accounts?|wallets?|contracts?|keys?|ids?)");

    private static final Pattern COLUMN =
            Pattern.compile("(?i)names?|labels?|memo|notes?|description|comments?|owner|type|balance");
    private static final Pattern PLAIN = Pattern.compile("[\\h\"']*+\\p{L}[^{}<>]*+");

    /** These would pass for comments. */
    private static final Pattern FAILED_FORMULA = Pattern.compile("[\\h\"]*+#(N/A|NAME\\?|[A-Z/0]{3,5}!)");

    private final Path file;
    private final Set<String> addresses = new HashSet<>();
    private int number;
    /** The lines of words before the first address. */
    private final List<Words> above = new ArrayList<>();

    /** The line on which a quoted cell began that has not ended yet, or 0. */
    private int open;

    /**
     * @param isHeading whether its first cell names a column of addresses
     * @param namesColumns whether it has several cells, and one of them is a usual name of a column
     * @param isPlain whether it could be a title or a header at all, unlike a server's error
     */
    private record Words(int line, boolean isHeading, boolean namesColumns, boolean isPlain) {
        static Words of(int line, String text) {
            List<String> cells = SEPARATOR
                    .splitAsStream(text)
                    .map(cell -> cell.replaceAll("^[\\h\"']+|[\\h\"':]+$", ""))
                    .filter(cell -> !cell.isEmpty())
                    .toList();
            return new Words(
                    line,
                    !cells.isEmpty() && HEADING.matcher(cells.get(0)).matches(),
                    cells.size() > 1 && cells.stream().anyMatch(COLUMN.asMatchPredicate()),
                    PLAIN.matcher(text).matches());
        }
    }

    private AddressFile(Path file) {
        this.file = file;
    }

    static Set<String> read(Path file) {
        AddressFile list = new AddressFile(file);
        TextFiles.read(file, MAX_BYTES).lines().forEach(list::take);
        if (list.open > 0) {
            throw list.unclosed();
        }
        if (list.addresses.isEmpty()) {
            list.checkHeader(true);
        }
        return Set.copyOf(list.addresses);
    }

    private void take(String raw) {
        number++;
        String line = UNSEEN.matcher(raw).replaceAll("");
        Matcher first = FIRST_CELL.matcher(line.stripLeading());
        String cell = first.lookingAt() ? first.group(1) : "";
        if (open > 0) {
            if (StrKeys.isAddress(cell.toUpperCase(Locale.ROOT))) {
                throw unclosed();
            }
            open = line.replace("\"\"", "").contains("\"") ? 0 : open;
        } else if (FAILED_FORMULA.matcher(line).lookingAt()) {
            throw error("the first column has a spreadsheet's error in place of an address");
        } else if (BLANK.matcher(line).matches()) {
            return;
        } else if (addresses.isEmpty() && !MEANT.matcher(cell).find()) {
            if (MEANT.matcher(line).results().anyMatch(found -> found.group().matches("\\w+"))) {
                throw error("the address is not in the first column");
            }
            above.add(Words.of(number, line));
        } else {
            add(cell, line);
        }
        if (open == 0
                && OPENS_CELL.matcher(line).find()
                && line.chars().filter(c -> c == '"').count() % 2 == 1) {
            open = number;
        }
    }

    /**
     * A title and a header are passed over, but words that stand where the first address should be must not be. So of several lines of
     * words, the last has to look like a header.
     *
     * @param alone whether no address follows, as in an error page that was saved in the list's place
     */
    private void checkHeader(boolean alone) {
        if (above.isEmpty()) {
            return;
        }
        Words last = above.get(above.size() - 1);
        boolean isHeader = above.size() == 1 ? last.isPlain() || !alone : last.isHeading() || last.namesColumns();
        if (!isHeader) {
            throw new OperatorError(
                    file + ":" + last.line()
                            + ": the first column has words in place of an address. If the line is a note or a header, begin it with #");
        }
    }

    private void add(String cell, String line) {
        if (addresses.isEmpty()) {
            checkHeader(false);
        }
        try {
            addresses.add(Parsers.address(cell));
        } catch (IllegalArgumentException e) {
            throw error("the first column " + e.getMessage());
        }
        if (above.isEmpty() && ONLY_ADDRESSES.matcher(line).matches()) {
            throw error("there are several addresses on this line; write one a line, or give the columns a header");
        }
        if (addresses.size() > MAX_ADDRESSES) {
            throw error("a list holds at most " + MAX_ADDRESSES + " addresses");
        }
    }

    private OperatorError unclosed() {
        return new OperatorError(file + ":" + open + ": a quote opens on this line and is not closed");
    }

    private OperatorError error(String cause) {
        return new OperatorError(file + ":" + number + ": " + cause);
    }
}
