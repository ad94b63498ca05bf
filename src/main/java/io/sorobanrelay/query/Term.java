package io.sorobanrelay.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** What the search index finds an event by. A term is a 40-bit hash, which is stored, so it never changes. */
enum Term {
    CONTRACT,
    NAME,
    SUBJECT,
    ADDRESS,
    TRANSACTION;

    /** @param group null for the rows of {@code events} */
    long of(@Nullable String group, String value) {
        return MurmurHash3.hash128x64((group + " " + name() + " " + value).getBytes(UTF_8))[0] >>> 24;
    }

    List<Long> of(@Nullable String group, Stream<String> values) {
        return values.map(value -> of(group, value)).toList();
    }
}
