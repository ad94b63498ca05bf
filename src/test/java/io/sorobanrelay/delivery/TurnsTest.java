package io.sorobanrelay.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.store.Letter;
import io.sorobanrelay.store.OutboxRow;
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

class TurnsTest {
    private static OutboxRow row(long id, String contract) {
        return new OutboxRow(
                id,
                new Letter("telegram:1", contract, "", "", 0, null, "", null, false),
                Instant.EPOCH,
                0,
                false,
                null,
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
                    .sorted(Comparator.comparing((OutboxRow row) -> row.letter().contractId())
                            .thenComparing(OutboxRow::id))
                    .toList());
            Set<String> unserved = waiting.stream()
                    .map(row -> row.letter().contractId())
                    .collect(Collectors.toCollection(HashSet::new));
            int round = unserved.size();
            Map<String, Long> lastSent = new HashMap<>();
            String last = "c" + random.nextInt(contracts);
            for (int send = 1; !waiting.isEmpty(); send++) {
                List<OutboxRow> next = Turns.next(
                        after -> waiting.stream()
                                .filter(row -> row.letter().contractId().compareTo(after) > 0)
                                .limit(limit)
                                .toList(),
                        last,
                        limit);
                Shipment shipment = Shipment.of(null, "", next.subList(0, 1 + random.nextInt(next.size())));
                for (OutboxRow row : shipment.rows()) {
                    assertThat(row.id())
                            .isGreaterThan(lastSent.getOrDefault(row.letter().contractId(), -1L));
                    lastSent.put(row.letter().contractId(), row.id());
                    unserved.remove(row.letter().contractId());
                }
                waiting.removeAll(shipment.rows());
                last = shipment.lastContract();
                assertThat(send < round || unserved.isEmpty())
                        .as("seed %d", seed)
                        .isTrue();
            }
        }
    }
}
