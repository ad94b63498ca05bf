package io.sorobanrelay.platform.common;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class Lists {
    private Lists() {}

    /** Consecutive views of it, none empty or longer than the size. */
    public static <T> List<List<T>> batches(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    /** @param after gives the page that follows an item, or with null the first page. An empty one is the end */
    public static <T> Iterable<List<T>> pages(Function<@Nullable T, List<T>> after) {
        return () -> Stream.iterate(
                        after.apply(null), page -> !page.isEmpty(), page -> after.apply(page.get(page.size() - 1)))
                .iterator();
    }
}
