package io.sorobanrelay.platform.common;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of whole numbers, such as ledgers. Its ranges are in order, and neither overlap nor touch. */
public record Ranges(List<Range> all) {
    public static final Ranges NONE = new Ranges(List.of());

    /** Both ends are included. */
    public record Range(long from, long to) {}

    public Ranges {
        List<Range> joined = new ArrayList<>();
        for (Range range : all.stream()
                .filter(one -> one.from <= one.to)
                .sorted(Comparator.comparingLong(Range::from))
                .toList()) {
            int last = joined.size() - 1;
            if (last >= 0 && range.from - 1 <= joined.get(last).to) {
                joined.set(last, new Range(joined.get(last).from, Math.max(joined.get(last).to, range.to)));
            } else {
                joined.add(range);
            }
        }
        all = List.copyOf(joined);
    }

    /** Empty if it ends before it begins. */
    public static Ranges of(long from, long to) {
        return new Ranges(List.of(new Range(from, to)));
    }

    public static Ranges union(Stream<Ranges> sets) {
        return new Ranges(sets.flatMap(set -> set.all.stream()).toList());
    }

    public Ranges plus(Ranges other) {
        return union(Stream.of(this, other));
    }

    public Ranges minus(Ranges other) {
        List<Range> left = new ArrayList<>();
        for (Range range : all) {
            long from = range.from;
            for (Range cut : other.within(range.from, range.to).all) {
                left.add(new Range(from, cut.from - 1));
                from = cut.to + 1;
            }
            left.add(new Range(from, range.to));
        }
        return new Ranges(left);
    }

    public Ranges within(Ranges other) {
        return union(other.all.stream().map(range -> within(range.from, range.to)));
    }

    public Ranges within(long from, long to) {
        return new Ranges(all.stream()
                .map(range -> new Range(Math.max(from, range.from), Math.min(to, range.to)))
                .toList());
    }

    public Ranges from(long least) {
        return within(least, Long.MAX_VALUE);
    }

    public Ranges below(long limit) {
        return within(0, limit - 1);
    }

    public boolean contains(long number) {
        return all.stream().anyMatch(range -> range.from <= number && number <= range.to);
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public long size() {
        return all.stream().mapToLong(range -> range.to - range.from + 1).sum();
    }

    public long first() {
        return all.get(0).from;
    }

    public long last() {
        return all.get(all.size() - 1).to;
    }

    public ArrayNode toJson() {
        ArrayNode json = Json.array();
        all.forEach(range -> json.addObject().put("from", range.from).put("to", range.to));
        return json;
    }

    /** The first few, in words. */
    @Override
    public String toString() {
        int shown = 3;
        return all.stream()
                        .limit(shown)
                        .map(range -> range.from + (range.to > range.from ? " to " + range.to : ""))
                        .collect(Collectors.joining(", "))
                + (all.size() > shown ? " and " + Text.count(all.size() - shown, "more range") : "");
    }

    /** As it is stored, such as {@code 1-5,9-9}. */
    public String text() {
        return all.stream().map(range -> range.from + "-" + range.to).collect(Collectors.joining(","));
    }

    /** The reverse of {@link #text}. The ranges may come in any order. */
    public static Ranges parse(@Nullable String text) {
        return text == null || text.isEmpty()
                ? NONE
                : new Ranges(Stream.of(text.split(",", -1))
                        .map(range -> range.split("-", -1))
                        .map(ends -> new Range(Long.parseLong(ends[0]), Long.parseLong(ends[1])))
                        .toList());
    }
}
