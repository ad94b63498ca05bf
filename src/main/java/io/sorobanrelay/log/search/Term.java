package io.sorobanrelay.log.search;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.StoredEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the search index finds an event by. A term is a 42-bit hash, which is stored, so it never changes. */
enum Term {
    WATCH,
    CONTRACT,
    NAME,
    SUBJECT,
    ADDRESS,
    TRANSACTION;

    long of(String value) {
        // FNV-1a, and then a mix that spreads its last bytes over all the bits. Two values with one term only cost a
        // wasted look.
        long hash = 0xCBF29CE484222325L + name().hashCode();
        for (int i = 0; i < value.length(); i++) {
            hash = (hash ^ value.charAt(i)) * 0x100000001B3L;
        }
        return ((hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L) >>> 22;
    }

    List<Long> of(Stream<String> values) {
        return values.map(this::of).toList();
    }

    static long ofWatch(long id) {
        return WATCH.of(Long.toString(id));
    }

    /** @param content of the event, if that has been read already */
    static long[] all(StoredEvent event, DecodedEvent.@Nullable Content content) {
        RawEvent raw = event.raw();
        LongStream.Builder terms = LongStream.builder()
                .add(ofWatch(event.watchId()))
                .add(CONTRACT.of(raw.contractId()))
                .add(TRANSACTION.of(raw.txHash()));
        Optional.ofNullable(event.name()).ifPresent(name -> terms.add(NAME.of(name)));
        Optional.ofNullable(event.subject()).ifPresent(subject -> terms.add(SUBJECT.of(subject.toString())));
        Addresses.each(raw, content, address -> terms.add(ADDRESS.of(StrKeys.holder(address))));
        return terms.build().toArray();
    }
}
