package io.sorobanrelay.table.source;

import io.sorobanrelay.platform.common.Spans;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The query that fills a table.
 *
 * @param uses the other definitions whose views it may read
 * @param every the least time between two runs; zero for one ledger
 * @param words its names, in lower case, among which are those of the views that it reads
 * @param sources those of them that it selects from, apart from the names that it gives with {@code with}
 */
public record SqlQuery(String text, List<String> uses, Duration every, Set<String> words, Set<String> sources) {
    private static final int MAX_CHARS = 20_000;

    /** A string or a comment, which is passed over; or else a quoted name, a word, or any other mark. */
    private static final Pattern PART =
            Pattern.compile("(?s)'[^']*+'|--[^\\n]*+|/\\*.*?\\*/|[\"`\\[]([^\"`\\]]*+)[\"`\\]]|(\\w++|\\S)");

    private static final Pattern CLOCK = Pattern.compile(
            "(?i)'now'|\\b(now|unixepoch|\\w+_timestamp)\\s*\\(\\s*\\)|\\b(current_(date|time|timestamp)|localtime(stamp)?)\\b");

    public static SqlQuery read(YamlNode table) {
        YamlNode sql = table.get("sql");
        String text = sql.text();
        if (text.length() > MAX_CHARS) {
            throw sql.error("a query has at most " + MAX_CHARS + " characters");
        }
        List<String> words = PART.matcher(text)
                .results()
                .flatMap(part -> Stream.ofNullable(part.group(1) != null ? part.group(1) : part.group(2)))
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
        int end = words.indexOf(";");
        if (words.isEmpty()
                || !words.get(0).matches("select|with|values|\\(")
                || (end >= 0 && end < words.size() - 1)) {
            throw sql.error("the table " + table.name() + " takes one `select`, and nothing else");
        }
        Set<String> sources = sources(words);
        if (sources.contains("soroban_relay") || sources.contains("main")) {
            throw sql.error("the table " + table.name() + " must name its views without a schema");
        }
        return new SqlQuery(
                text,
                table.find("uses").stream()
                        .flatMap(uses -> uses.items().stream())
                        .map(YamlNode::text)
                        .toList(),
                table.find("every").map(span -> span.as(Spans::parse)).orElse(Duration.ZERO),
                Set.copyOf(words),
                sources);
    }

    private static Set<String> sources(List<String> words) {
        Set<String> sources = new HashSet<>();
        Set<String> own = new HashSet<>();
        // For each open bracket, whether it is in the list that follows `from`.
        Deque<Boolean> inFrom = new ArrayDeque<>(List.of(false));
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            String before = i == 0 ? "" : words.get(i - 1);
            boolean isSource = inFrom.element() && before.matches("from|join|,|\\(");
            if (word.equals("(")) {
                inFrom.push(isSource);
            } else if (word.equals(")") && inFrom.size() > 1) {
                inFrom.pop();
            } else if (word.matches("from|select|with|values|where|group|having|window|order|limit")) {
                inFrom.pop();
                inFrom.push(word.equals("from"));
            } else if (isSource) {
                sources.add(word);
            } else if (before.matches("with|recursive")
                    || (before.equals(",")
                            && words.stream().skip(i + 1L).limit(2).toList().equals(List.of("as", "(")))) {
                own.add(word);
            }
        }
        sources.removeAll(own);
        return sources;
    }

    /** Such a query can give other rows although no view has changed. */
    public boolean asksTheTime() {
        return CLOCK.matcher(text).find();
    }
}
