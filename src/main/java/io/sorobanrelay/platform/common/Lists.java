package io.sorobanrelay.platform.common;

import java.util.List;
import java.util.stream.IntStream;

public final class Lists {
    private Lists() {}

    /** Consecutive views of it, none empty or longer than the size. */
    public static <T> List<List<T>> batches(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }
}
