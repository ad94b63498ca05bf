package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Collects the ways in which what the relay did differs from a model. Each fault begins with the name of what was compared. */
final class Checks {
    private static final int EXAMPLES = 4;

    final List<String> faults = new ArrayList<>();

    void that(boolean holds, String fault) {
        if (!holds) {
            faults.add(fault);
        }
    }

    /** The same items, each once, in any order. */
    void same(String what, Collection<?> got, Collection<?> wanted) {
        Set<?> lacking = new HashSet<>(wanted);
        List<?> surplus = got.stream().filter(item -> !lacking.remove(item)).toList();
        that(
                lacking.isEmpty() && surplus.isEmpty(),
                what + ": of " + wanted.size() + ", lacks " + some(lacking) + " and has too many " + some(surplus));
    }

    void same(String what, Map<?, ?> got, Map<?, ?> wanted) {
        same(what, got.entrySet(), wanted.entrySet());
    }

    <T extends Comparable<T>> void ascending(String what, List<T> items) {
        IntStream.range(1, items.size())
                .filter(i -> items.get(i).compareTo(items.get(i - 1)) < 0)
                .findFirst()
                .ifPresent(i -> faults.add(what + ": out of order, " + items.get(i - 1) + " before " + items.get(i)));
    }

    /** @param messages each as the things that it announces */
    void repeats(String what, List<? extends List<?>> messages, long allowed) {
        that(
                repeats(messages) <= allowed,
                what + ": " + repeats(messages) + " repeats, and " + allowed + " are allowed");
    }

    static long repeats(List<? extends List<?>> messages) {
        Set<Object> seen = new HashSet<>();
        return messages.stream()
                .filter(message ->
                        message.stream().filter(one -> !seen.add(one)).count() > 0)
                .count();
    }

    /** Events of the API against those of the chain. A value is compared if it is a plain number, as most here are. */
    void stored(String what, List<JsonNode> got, List<MockChain.Placed> wanted) {
        Set<String> numbered = new HashSet<>();
        List<String> lines = wanted.stream()
                .map(one -> {
                    Optional<Long> number = number(one);
                    number.ifPresent(any -> numbered.add(one.id().toString()));
                    return line(
                            one.id().toString(),
                            one.event().contractId(),
                            one.txHash(),
                            one.closedAt(),
                            number.map(String::valueOf).orElse(""));
                })
                .toList();
        same(
                what,
                got.stream()
                        .map(event -> line(
                                event.path("id").asText(),
                                event.path("contractId").asText(),
                                event.path("txHash").asText(),
                                Instant.parse(event.path("closedAt").asText()),
                                numbered.contains(event.path("id").asText())
                                        ? event.path("value").asText()
                                        : ""))
                        .toList(),
                lines);
    }

    private static String line(String id, String contract, String tx, Instant closedAt, String value) {
        return String.join(" ", id, contract, tx, closedAt.toString(), value);
    }

    static Optional<Long> number(MockChain.Placed one) {
        try {
            SCVal value = SCVal.fromXdrBase64(one.event().value());
            return switch (value.getDiscriminant()) {
                case SCV_U32 -> Optional.of(Scv.fromUint32(value));
                case SCV_U64 -> Optional.of(Scv.fromUint64(value).longValueExact());
                case SCV_I128 -> Optional.of(Scv.fromInt128(value).longValueExact());
                default -> Optional.empty();
            };
        } catch (IOException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private static String some(Collection<?> items) {
        return items.size() + " "
                + items.stream().map(String::valueOf).sorted().limit(EXAMPLES).toList();
    }
}
