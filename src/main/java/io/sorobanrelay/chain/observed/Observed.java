package io.sorobanrelay.chain.observed;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrInput;
import io.sorobanrelay.chain.XdrReader;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The kinds of event that no contract emits. Their ids have an index that the network never reaches, so no contract can imitate one.
 * Their topics and values depend on no definition, so they can be decoded again after any edit.
 */
public enum Observed {
    /** Its topics go on with the {@link Durability} and the key. Its value has {@code change}, and any {@code before} and {@code after}. */
    STORAGE("storage"),
    /** Its topics go on with the function. Its value has {@code args} as a diagnostic gives them, and the facts of {@link Call}. */
    CALL("call"),
    /** Its topics go on with the function and its arguments. Its value has {@code after}, and any {@code before}. */
    READING("read");

    private static final long CALLS = 0x8000_0000L;
    private static final long CHANGES = 0xA000_0000L;
    private static final long READINGS = 0xC000_0000L;
    private static final int INDEX_BITS = 29;

    /** An instance entry of the largest size holds fewer. */
    private static final int KEY_BITS = 16;

    private final String word;

    Observed(String word) {
        this.word = word;
    }

    /** Its first topic, and what its events' names begin with. */
    public String word() {
        return word;
    }

    public static boolean is(RawEvent event) {
        return event.id() != null && event.id().index() >= CALLS;
    }

    /** Whether it was found by asking the chain, and so can be ahead of its watch's cursor. */
    public static boolean isAsked(RawEvent event) {
        return event.id() != null && event.id().index() >= READINGS;
    }

    /** @param number among all the calls of its transaction, in the order in which they began */
    public static EventId callId(long ledger, int transaction, int number) {
        return EventId.of(ledger, transaction, 0, CALLS + number);
    }

    /**
     * Empty past what an id can count, which is far beyond the network's limits.
     *
     * @param entry the place of its ledger entry among all that the operation wrote, in the order of their keys
     * @param key the same for a key within an instance entry
     */
    public static Optional<EventId> changeId(long ledger, int transaction, int operation, int entry, int key) {
        return Optional.of(EventId.of(ledger, transaction, operation, CHANGES + ((long) entry << KEY_BITS) + key))
                .filter(any -> entry < 1 << (INDEX_BITS - KEY_BITS) && key < 1 << KEY_BITS);
    }

    /** For what was found by asking the chain. It comes after the ledger's transactions, at a place that depends on what was asked. */
    public static EventId readingId(long ledger, String asked) {
        long hash = ByteBuffer.wrap(DigestUtils.sha256(asked)).getLong();
        int operation = 1 + Math.floorMod(hash >> INDEX_BITS, EventId.AFTER_THE_OPERATIONS - 1);
        return EventId.of(
                ledger, EventId.AFTER_ALL_TRANSACTIONS, operation, READINGS + (hash & ((1L << INDEX_BITS) - 1)));
    }

    /** Where an entry is kept. An instance's storage is all in one persistent entry. */
    public enum Durability {
        INSTANCE,
        PERSISTENT,
        TEMPORARY;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Where in the chain an event is. */
    public record Site(
            String contractId, EventId id, @Nullable Instant closedAt, String txHash) {
        public RawEvent event(List<Xdr> topics, Xdr value) {
            return new RawEvent(
                    contractId,
                    id.toString(),
                    id,
                    id.ledger(),
                    closedAt,
                    txHash,
                    true,
                    topics.stream().map(Xdr::base64).toList(),
                    value.base64());
        }
    }

    public static List<Xdr> entryTopics(Durability durability, Xdr key) {
        return List.of(Xdr.symbol(STORAGE.word), Xdr.symbol(durability.word()), key);
    }

    public static List<Xdr> readingTopics(String function, List<Xdr> arguments) {
        return List.of(Xdr.symbol(READING.word), Xdr.symbol(function), Xdr.vector(arguments));
    }

    /** The value of a storage change or a reading. One whose two values are the same has been restored. */
    public static Xdr change(@Nullable Xdr before, @Nullable Xdr after) {
        String change =
                before == null ? "created" : after == null ? "removed" : before.equals(after) ? "restored" : "updated";
        Map<String, Xdr> parts = new HashMap<>(Map.of("change", Xdr.symbol(change)));
        Optional.ofNullable(before).ifPresent(value -> parts.put("before", value));
        Optional.ofNullable(after).ifPresent(value -> parts.put("after", value));
        return Xdr.struct(parts);
    }

    /** The later value of such an event. Its key is the first of the map, so the value follows at a known place. */
    public static Optional<Xdr> after(RawEvent change) {
        try {
            return XdrInput.parse(change.value(), XdrReader.MAX_BYTES, in -> {
                in.fixed(12);
                Optional<Xdr> after = Xdr.of(in.taken(XdrReader::next)).equals(Xdr.symbol("after"))
                        ? Optional.of(Xdr.of(in.taken(XdrReader::next)))
                        : Optional.empty();
                in.skipRest();
                return after;
            });
        } catch (XdrException e) {
            return Optional.empty();
        }
    }

    /**
     * Each is a contract value, and void where there is none.
     *
     * @param raisedBy the contract that the error came from, whose spec may name it
     */
    public record Call(Xdr function, Xdr args, Xdr source, Xdr caller, boolean failed, Xdr error, Xdr raisedBy) {
        /** In place of arguments that are too large to keep. No contract can pass this value. */
        public static final Xdr LEFT_OUT = Xdr.INSTANCE_KEY;

        public RawEvent at(Site site) {
            return site.event(
                    List.of(Xdr.symbol(CALL.word), function),
                    Xdr.struct(Map.of(
                            "args",
                            args,
                            "source",
                            source,
                            "caller",
                            caller,
                            "failed",
                            Xdr.bool(failed),
                            "error",
                            error,
                            "raised_by",
                            raisedBy)));
        }
    }

    /** For a tool that has asked the chain: the event that would give an entry or a getter this as its first value. */
    public static RawEvent found(String contractId, long ledger, List<Xdr> topics, Xdr value) {
        return new Site(contractId, readingId(ledger, contractId + topics), Instant.EPOCH, "")
                .event(topics, change(null, value));
    }
}
