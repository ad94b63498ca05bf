package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.OutboxRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The order of a queue that has fallen behind: contracts take turns, so that a busy one cannot bury a quiet one. */
final class RoundRobin {
    private RoundRobin() {}

    /**
     * One message of each contract, beginning after the last that had a turn; then a second of each, and so on.
     *
     * @param after reads up to {@code limit} waiting messages of the contracts after this one, by contract and then by id
     */
    static List<OutboxRow> next(Function<String, List<OutboxRow>> after, String lastContract, int limit) {
        Map<String, List<OutboxRow>> queues = new LinkedHashMap<>();
        String from = lastContract;
        boolean wrapped = from.isEmpty();
        while (queues.size() < limit) {
            List<OutboxRow> rows = after.apply(from);
            if (rows.isEmpty() && !wrapped) {
                wrapped = true;
                from = "";
                continue;
            }
            int known = queues.size();
            rows.stream()
                    .collect(Collectors.groupingBy(
                            row -> row.message().contractId(), LinkedHashMap::new, Collectors.toList()))
                    .forEach(queues::putIfAbsent);
            if (queues.size() == known) {
                break;
            }
            from = rows.get(rows.size() - 1).message().contractId();
        }
        return IntStream.range(0, limit)
                .boxed()
                .flatMap(round -> queues.values().stream()
                        .filter(queue -> queue.size() > round)
                        .map(queue -> queue.get(round)))
                .limit(limit)
                .toList();
    }
}
