package io.sorobanrelay.support;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What an alert on a move must say, worked out by comparing each value with every earlier one. Times are seconds. */
public record MoveModel(String direction, long window, long bound, boolean isPercent) {
    public record Value(long time, String of, BigDecimal number) {}

    /** @param index of the value that it fires at */
    public record Fired(int index, BigDecimal from, BigDecimal to) {}

    public String yaml(String field) {
        return "window: " + window + "s, " + direction + ": {" + field + ": {atLeast: " + bound + (isPercent ? "%" : "")
                + "}}";
    }

    public List<Fired> fired(List<Value> all) {
        List<Fired> fired = new ArrayList<>();
        Map<String, List<Value>> seen = new HashMap<>();
        Set<String> disarmed = new HashSet<>();
        Map<String, Value> told = new HashMap<>();
        for (int i = 0; i < all.size(); i++) {
            Value value = all.get(i);
            List<Value> before = seen.computeIfAbsent(value.of(), any -> new ArrayList<>());
            int inside = (int) before.stream()
                    .filter(one -> value.time() - one.time() < window)
                    .count();
            List<BigDecimal> inForce = before.stream()
                    .skip(Math.max(0, before.size() - inside - 1))
                    .map(Value::number)
                    .toList();
            if (inForce.stream().noneMatch(from -> passes(from, inForce.get(inForce.size() - 1)))) {
                disarmed.remove(value.of());
            }
            Optional<BigDecimal> from = inForce.stream()
                    .filter(one -> passes(one, value.number()))
                    .max(Comparator.comparingDouble(one -> measure(one, value.number())));
            Value last = told.get(value.of());
            boolean again =
                    last != null && value.time() - last.time() < window && passes(last.number(), value.number());
            if (from.isPresent() && (disarmed.add(value.of()) || again)) {
                told.put(value.of(), value);
                fired.add(new Fired(i, from.get(), value.number()));
            }
            before.add(value);
        }
        return fired;
    }

    private BigDecimal distance(BigDecimal from, BigDecimal to) {
        return direction.equals("rise")
                ? to.subtract(from)
                : direction.equals("fall")
                        ? from.subtract(to)
                        : to.subtract(from).abs();
    }

    /** As a percentage, or as an amount. */
    public double measure(BigDecimal from, BigDecimal to) {
        return distance(from, to).doubleValue() / (isPercent ? from.abs().doubleValue() / 100 : 1);
    }

    private boolean passes(BigDecimal from, BigDecimal to) {
        BigDecimal needed = isPercent ? from.abs().multiply(BigDecimal.valueOf(bound, 2)) : BigDecimal.valueOf(bound);
        return distance(from, to).signum() > 0 && distance(from, to).compareTo(needed) >= 0;
    }
}
