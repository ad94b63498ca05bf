package io.sorobanrelay.delivery.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Parcel;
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
    private static final Comparator<Turn> ORDER =
            Comparator.comparing(Turn::watchId).thenComparing(Turn::alert);

    private static OutboxRow row(long id, Turn turn) {
        return new OutboxRow(
                id,
                new OutboxMessage("telegram:1", turn.watchId(), "C", "", "", 0, null, "", null, false, turn.alert()),
                Instant.EPOCH,
                0,
                false,
                null,
                null);
    }

    @Test
    void everyContractAndAlertHasItsTurnWithinOneRoundAndKeepsItsOrder() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int contracts = 1 + random.nextInt(12);
            int limit = 1 + random.nextInt(8);
            List<OutboxRow> waiting = new ArrayList<>(LongStream.range(0, 100)
                    .mapToObj(id -> row(
                            id,
                            id < 80 ? new Turn(0, "a0") : new Turn(random.nextInt(contracts), "a" + random.nextInt(3))))
                    .sorted(Comparator.comparing(
                                    (OutboxRow row) -> row.message().turn(), ORDER)
                            .thenComparing(OutboxRow::id))
                    .toList());
            Set<Turn> unserved =
                    waiting.stream().map(row -> row.message().turn()).collect(Collectors.toCollection(HashSet::new));
            int round = unserved.size();
            Map<Turn, Long> lastSent = new HashMap<>();
            Turn last = new Turn(random.nextInt(contracts), "");
            for (int send = 1; !waiting.isEmpty(); send++) {
                List<OutboxRow> next = RoundRobin.next(
                        after -> waiting.stream()
                                .filter(row -> ORDER.compare(row.message().turn(), after) > 0)
                                .limit(limit)
                                .toList(),
                        last,
                        limit);
                Parcel parcel = Parcel.of(null, "", next.subList(0, 1 + random.nextInt(next.size())));
                for (OutboxRow row : parcel.rows()) {
                    assertThat(row.id())
                            .isGreaterThan(lastSent.getOrDefault(row.message().turn(), -1L));
                    lastSent.put(row.message().turn(), row.id());
                    unserved.remove(row.message().turn());
                }
                waiting.removeAll(parcel.rows());
                last = parcel.lastTurn();
                assertThat(send < round || unserved.isEmpty())
                        .as("seed %d", seed)
                        .isTrue();
            }
        }
    }
}
