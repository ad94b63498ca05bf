package io.sorobanrelay.delivery.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.delivery.Batch;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Turn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RoundRobinTest {
    private static OutboxRow row(long id, String contract) {
        return new OutboxRow(
                id,
                new OutboxMessage("telegram:1", contract, "", "", 0, null, "", null, false),
                Instant.EPOCH,
                0,
                false,
                null,
                null);
    }

    @Test
    void everyContractHasItsTurnWithinOneRoundAndKeepsItsOrder() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int contracts = 1 + random.nextInt(12);
            int limit = 1 + random.nextInt(8);
            List<OutboxRow> waiting = new ArrayList<>(LongStream.range(0, 100)
                    .mapToObj(id -> row(id, "c" + (id < 80 ? 0 : random.nextInt(contracts))))
                    .sorted(Comparator.comparing(
                                    (OutboxRow row) -> row.message().contractId())
                            .thenComparing(OutboxRow::id))
                    .toList());
            Set<String> unserved = waiting.stream()
                    .map(row -> row.message().contractId())
                    .collect(Collectors.toCollection(HashSet::new));
            int round = unserved.size();
            Map<String, Long> lastSent = new HashMap<>();
            Turn last = new Turn("c" + random.nextInt(contracts), "");
            for (int send = 1; !waiting.isEmpty(); send++) {
                List<OutboxRow> next = RoundRobin.next(
                        after -> waiting.stream()
                                .filter(row -> row.message().contractId().compareTo(after.contractId()) > 0)
                                .limit(limit)
                                .toList(),
                        last,
                        limit);
                Batch batch = Batch.of(null, "", next.subList(0, 1 + random.nextInt(next.size())));
                for (OutboxRow row : batch.rows()) {
                    assertThat(row.id())
                            .isGreaterThan(lastSent.getOrDefault(row.message().contractId(), -1L));
                    lastSent.put(row.message().contractId(), row.id());
                    unserved.remove(row.message().contractId());
                }
                waiting.removeAll(batch.rows());
                last = batch.lastTurn();
                assertThat(send < round || unserved.isEmpty())
                        .as("seed %d", seed)
                        .isTrue();
            }
        }
    }
}
