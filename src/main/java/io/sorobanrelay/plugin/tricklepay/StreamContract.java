package io.sorobanrelay.plugin.tricklepay;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.Vals;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;
import org.stellar.sdk.xdr.SCValType;

/**
 * A model of TricklePay's contract. Each call changes its state and gives the event that the contract would emit. It
 * shares no code with the mirror, so that tests can hold one against the other.
 */
public final class StreamContract implements MockStorage.Contract {
    public final String contractId;

    private final NavigableMap<BigInteger, Entry> streams = new TreeMap<>();
    private long count;

    /** A stream in the contract's storage. */
    public static final class Entry {
        public final String sender;
        public final String token;
        public String recipient;
        public BigInteger total;
        public BigInteger withdrawn = BigInteger.ZERO;
        public BigInteger start;
        public BigInteger cliff;
        public BigInteger end;
        public boolean cancelled;

        public Entry(
                String sender,
                String recipient,
                String token,
                BigInteger total,
                BigInteger start,
                BigInteger cliff,
                BigInteger end) {
            this.sender = sender;
            this.recipient = recipient;
            this.token = token;
            this.total = total;
            this.start = start;
            this.cliff = cliff;
            this.end = end;
        }

        public BigInteger vestedAt(long time) {
            BigInteger now = BigInteger.valueOf(time);
            if (now.compareTo(start.max(cliff)) < 0) {
                return BigInteger.ZERO;
            }
            BigInteger length = end.subtract(start);
            return length.signum() == 0
                    ? total
                    : total.multiply(now.subtract(start).min(length)).divide(length);
        }

        private Map<String, SCVal> terms() {
            var terms = new HashMap<>(Map.of("token", Vals.address(token), "total_amount", Scv.toInt128(total)));
            Map.of("start_time", start, "end_time", end, "cliff_time", cliff)
                    .forEach((name, time) -> terms.put(name, Scv.toUint64(time)));
            return terms;
        }
    }

    public StreamContract(String contractId) {
        this.contractId = contractId;
    }

    public NavigableMap<BigInteger, Entry> streams() {
        return streams;
    }

    public MockEvent create(Entry stream, boolean tellsSchedule) {
        return create(BigInteger.valueOf(count++), stream, tellsSchedule);
    }

    /** With an id out of sequence, to reach the extremes of its range. */
    public MockEvent create(BigInteger id, Entry stream, boolean tellsSchedule) {
        streams.put(id, stream);
        Map<String, SCVal> fields = stream.terms();
        fields.keySet().removeIf(name -> !tellsSchedule && name.endsWith("_time"));
        fields.put("id", Scv.toUint64(id));
        return event("created", fields, stream.sender, stream.recipient);
    }

    public MockEvent withdraw(BigInteger id, BigInteger amount) {
        Entry stream = get(id);
        stream.withdrawn = stream.withdrawn.add(amount);
        return event("withdrawn", Map.of("id", Scv.toUint64(id), "amount", Scv.toInt128(amount)), stream.recipient);
    }

    public MockEvent cancel(BigInteger id, long time) {
        Entry stream = get(id);
        BigInteger vested = stream.vestedAt(time);
        BigInteger refund = stream.total.subtract(vested);
        stream.total = vested;
        stream.end = BigInteger.valueOf(time);
        stream.start = stream.start.min(stream.end);
        stream.cliff = stream.cliff.min(stream.end);
        stream.cancelled = true;
        SCVal left = Scv.toInt128(vested.subtract(stream.withdrawn));
        var fields = Map.of("id", Scv.toUint64(id), "recipient_amount", left, "sender_refund", Scv.toInt128(refund));
        return event("cancelled", fields, stream.sender);
    }

    public MockEvent topUp(BigInteger id, BigInteger amount) {
        Entry stream = get(id);
        stream.total = stream.total.add(amount);
        var fields = new HashMap<>(Map.of("stream_id", Scv.toUint64(id), "added_amount", Scv.toInt128(amount)));
        fields.put("new_total_amount", Scv.toInt128(stream.total));
        fields.put("new_end_time", Scv.toUint64(stream.end));
        return event("topped_up", fields, stream.sender);
    }

    public MockEvent transfer(BigInteger id, String recipient) {
        Entry stream = get(id);
        String old = stream.recipient;
        stream.recipient = recipient;
        return event("recipient_transferred", Map.of("stream_id", Scv.toUint64(id)), old, recipient);
    }

    @Override
    public @Nullable SCVal entry(SCVal key) {
        if (key.getDiscriminant() == SCValType.SCV_LEDGER_KEY_CONTRACT_INSTANCE) {
            return MockStorage.instance(Map.of(Scv.toVec(List.of(Scv.toSymbol("StreamCount"))), Vals.u64(count)));
        }
        List<SCVal> parts = List.copyOf(Scv.fromVec(key));
        return Scv.fromSymbol(parts.get(0)).equals("Stream")
                ? call("get_stream", parts.subList(1, parts.size()))
                : null;
    }

    @Override
    public @Nullable SCVal call(String function, List<SCVal> arguments) {
        Entry stream = function.equals("get_stream") ? streams.get(Scv.fromUint64(arguments.get(0))) : null;
        if (stream == null) {
            return null;
        }
        Map<String, SCVal> fields = stream.terms();
        fields.put("sender", Vals.address(stream.sender));
        fields.put("recipient", Vals.address(stream.recipient));
        fields.put("withdrawn", Scv.toInt128(stream.withdrawn));
        fields.put("cancelled", Scv.toBoolean(stream.cancelled));
        return Vals.struct(fields);
    }

    private Entry get(BigInteger id) {
        return requireNonNull(streams.get(id));
    }

    private MockEvent event(String name, Map<String, SCVal> fields, String... addresses) {
        return MockEvent.of(
                contractId, name, Stream.of(addresses).map(Vals::address).toList(), Vals.struct(fields));
    }
}
