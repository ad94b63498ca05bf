package io.sorobanrelay.alert.firing;

import io.sorobanrelay.platform.store.Row;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** @param sums one for each of an alert's summed fields, with its decimals; none while nothing has been added */
record Tally(long count, List<BigDecimal> sums) {
    static final Tally NONE = new Tally(0, List.of());

    static Tally of(Row row) {
        String sums = row.text("sums");
        return new Tally(
                row.number("events"),
                sums.isEmpty()
                        ? List.of()
                        : Stream.of(sums.split(",", -1)).map(BigDecimal::new).toList());
    }

    String sumsText() {
        return sums.stream().map(BigDecimal::toPlainString).collect(Collectors.joining(","));
    }

    BigDecimal sum(int index) {
        return index < sums.size() ? sums.get(index) : BigDecimal.ZERO;
    }

    Tally plus(Tally other) {
        return new Tally(count + other.count, combined(other, BigDecimal::add));
    }

    Tally minus(Tally other) {
        return new Tally(count - other.count, combined(other, BigDecimal::subtract));
    }

    private List<BigDecimal> combined(Tally other, BinaryOperator<BigDecimal> operation) {
        return IntStream.range(0, Math.max(sums.size(), other.sums.size()))
                .mapToObj(i -> operation.apply(sum(i), other.sum(i)))
                .toList();
    }
}
