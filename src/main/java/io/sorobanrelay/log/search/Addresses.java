package io.sorobanrelay.log.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.codec.binary.Base32;

/** The addresses in an event, anywhere in its topics or its value. A muxed address is also its G account or C contract. */
final class Addresses {
    private static final int SHORTEST = 56;
    private static final int LONGEST = 69;
    private static final Schema GENERIC = Schema.none("");

    private Addresses() {}

    static void each(RawEvent event, Consumer<String> visitor) {
        DecodedEvent.Content content = GENERIC.decode(event).content();
        if (content != null) {
            content.topics().forEach(topic -> each(topic, visitor));
            each(content.value(), visitor);
        }
    }

    /** Text of that length and first letter is taken too, which costs the index a little and spares a checksum for each. */
    private static void each(ScVal value, Consumer<String> visitor) {
        if (value instanceof ScAddress address) {
            visitor.accept(address.strkey());
        } else if (value instanceof ScText text) {
            int length = text.value().length();
            if (length >= SHORTEST
                    && length <= LONGEST
                    && "GCMWBL".indexOf(text.value().charAt(0)) >= 0) {
                visitor.accept(text.value());
            }
        } else if (value instanceof ScVec list) {
            list.items().forEach(item -> each(item, visitor));
        } else if (value instanceof ScMap map) {
            map.entries().forEach(entry -> Stream.of(entry.key(), entry.value()).forEach(part -> each(part, visitor)));
        }
    }

    static boolean names(RawEvent event, String wanted) {
        Set<String> found = new HashSet<>();
        each(event, address -> {
            found.add(address);
            found.add(StrKeys.holder(address));
        });
        // Tokens give a muxed recipient as its account and its id.
        return found.contains(wanted)
                || StrKeys.muxed(wanted)
                        .filter(muxed -> Optional.ofNullable(Movement.of(event))
                                .filter(moved -> moved.to().equals(new ScAddress(muxed.holder()))
                                        && moved.muxedId() instanceof ScInt id
                                        && id.value().equals(muxed.id()))
                                .isPresent())
                        .isPresent();
    }

    /** A condition that lets through every row that {@link #names} does: its XDR has a part of the key, as bytes or as text. */
    static Query mayBeIn(Dialect dialect, String address) {
        String has = dialect == Dialect.SQLITE ? "instr(xdr, ?) > 0" : "position(? in xdr) > 0";
        String part = address.substring(8, 48);
        return Query.of("(" + has + " or " + has + ")", new Base32().decode(part), part.getBytes(UTF_8));
    }
}
