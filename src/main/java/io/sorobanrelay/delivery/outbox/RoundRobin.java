package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Turn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The order of a queue that has fallen behind: contracts, and in a chat their alerts, take turns, so that a busy one cannot bury a quiet one. */
final class RoundRobin {
    private RoundRobin() {}

    /**
     * One message of each turn, beginning after the last that was served; then a second of each, and so on.
     *
     * @param after reads up to {@code limit} waiting messages of the turns after this one, by turn and then by id
     */
    static List<OutboxRow> next(Function<Turn, List<OutboxRow>> after, Turn last, int limit) {
        Map<Turn, List<OutboxRow>> queues = new LinkedHashMap<>();
        Turn from = last;
        boolean wrapped = from.equals(Turn.BEFORE_ALL);
        while (queues.size() < limit) {
            List<OutboxRow> rows = after.apply(from);
            if (rows.isEmpty() && !wrapped) {
                wrapped = true;
                from = Turn.BEFORE_ALL;
                continue;
            }
            int known = queues.size();
            rows.stream()
                    .collect(
                            Collectors.groupingBy(row -> row.message().turn(), LinkedHashMap::new, Collectors.toList()))
                    .forEach(queues::putIfAbsent);
            if (queues.size() == known) {
                break;
            }
            from = rows.get(rows.size() - 1).message().turn();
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
