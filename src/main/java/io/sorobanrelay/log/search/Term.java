package io.sorobanrelay.log.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.log.StoredEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;

/** What the search index finds an event by. A term is a 40-bit hash, which is stored, so it never changes. */
enum Term {
    WATCH,
    CONTRACT,
    NAME,
    SUBJECT,
    ADDRESS,
    TRANSACTION;

    long of(String value) {
        return MurmurHash3.hash128x64((name() + " " + value).getBytes(UTF_8))[0] >>> 24;
    }

    List<Long> of(Stream<String> values) {
        return values.map(this::of).toList();
    }

    static long ofWatch(long id) {
        return WATCH.of(Long.toString(id));
    }

    static long[] all(StoredEvent event) {
        RawEvent raw = event.raw();
        LongStream.Builder terms = LongStream.builder()
                .add(ofWatch(event.watchId()))
                .add(CONTRACT.of(raw.contractId()))
                .add(TRANSACTION.of(raw.txHash()));
        Optional.ofNullable(event.name()).ifPresent(name -> terms.add(NAME.of(name)));
        Optional.ofNullable(event.subject()).ifPresent(subject -> terms.add(SUBJECT.of(subject.toString())));
        Addresses.each(raw, address -> terms.add(ADDRESS.of(StrKeys.holder(address))));
        return terms.build().toArray();
    }
}
