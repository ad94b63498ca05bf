package io.sorobanrelay.plugin.tricklepay.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamStatus;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.math.BigInteger;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** Sums one account's streams. It reads them a batch at a time, since one sender can have most of the table. */
public record AccountApi(StreamTable table, Clock clock) {
    private static final int BATCH = 500;
    private static final List<String> SUMS = List.of("totalAmount", "total", "withdrawn", "vested", "withdrawable");

    /** The sums so far, and the directions that are left to read. */
    public static final class Sums {
        private final ObjectNode answer = Json.object();
        private final Deque<Map.Entry<String, StreamFilter>> left = new ArrayDeque<>();
        private final BigInteger[] amounts = new BigInteger[SUMS.size()];
        private final long now;
        private long count;
        private @Nullable BigInteger below;

        private Sums(String address, long now) {
            this.now = now;
            left.add(Map.entry("incoming", new StreamFilter(null, address, null, null, null, null)));
            left.add(Map.entry("outgoing", new StreamFilter(address, null, null, null, null, null)));
            Arrays.fill(amounts, BigInteger.ZERO);
        }

        private void add(StreamState stream) {
            BigInteger vested = stream.vested(BigInteger.valueOf(now));
            List<BigInteger> more =
                    List.of(stream.total(), stream.total(), stream.withdrawn(), vested, stream.withdrawable(vested));
            Arrays.setAll(amounts, i -> amounts[i].add(more.get(i)));
            count++;
        }

        private void endDirection() {
            ObjectNode sums = answer.putObject(left.remove().getKey()).put("count", count);
            IntStream.range(0, amounts.length).forEach(i -> sums.put(SUMS.get(i), amounts[i].toString()));
            Arrays.fill(amounts, BigInteger.ZERO);
            count = 0;
            below = null;
        }
    }

    public Sums begin(Request request) {
        return new Sums(
                StreamQuery.address(request.pathValue(), "invalid address"),
                clock.instant().getEpochSecond());
    }

    public boolean hasMore(@ExchangeProperty("sums") Sums sums) {
        return !sums.left.isEmpty();
    }

    public Query nextBatch(@ExchangeProperty("sums") Sums sums) {
        StreamFilter.Slice slice = new StreamFilter.Slice(null, sums.below, 0, BATCH);
        return sums.left.element().getValue().list(table, EnumSet.allOf(StreamStatus.class), sums.now, slice);
    }

    public void add(@Body List<Map<String, Object>> found, @ExchangeProperty("sums") Sums sums) {
        List<StreamTable.Listed> batch = StreamTable.streams(new Row(found.get(0)));
        for (StreamTable.Listed stream : batch) {
            sums.add(stream.state());
            sums.below = stream.id();
        }
        if (batch.size() < BATCH) {
            sums.endDirection();
        }
    }

    public Reply answer(@ExchangeProperty("sums") Sums sums) {
        return Reply.live(sums.answer);
    }
}
