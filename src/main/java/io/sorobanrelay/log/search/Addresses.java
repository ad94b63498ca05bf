package io.sorobanrelay.log.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.EventXdr;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.codec.binary.Base32;
import org.jspecify.annotations.Nullable;

/** The addresses in an event, anywhere in its topics or its value. A muxed address is also its G account or C contract. */
final class Addresses {
    private static final int SHORTEST = 56;
    private static final int LONGEST = 69;
    private static final Base32 BASE32 = new Base32();

    private Addresses() {}

    /** @param content of the event, if that has been read already */
    static void each(RawEvent event, DecodedEvent.@Nullable Content content, Consumer<String> visitor) {
        if (content != null) {
            each(new ScVec(content.topics()), visitor);
            each(content.value(), visitor);
            return;
        }
        try {
            for (EventXdr.Part part : event.xdr().parts()) {
                each(part.read(XdrReader.MAX_BYTES), visitor);
            }
        } catch (XdrException e) {
            // The rest of it cannot be read, and so names nobody.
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
            for (ScVal item : list.items()) {
                each(item, visitor);
            }
        } else if (value instanceof ScMap map) {
            for (ScVal.ScEntry entry : map.entries()) {
                each(entry.key(), visitor);
                each(entry.value(), visitor);
            }
        }
    }

    static boolean names(RawEvent event, String wanted) {
        Set<String> found = new HashSet<>();
        each(event, null, address -> {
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
        String has = dialect.contains("xdr");
        String part = address.substring(8, 48);
        return Query.of("(" + has + " or " + has + ")", BASE32.decode(part), part.getBytes(UTF_8));
    }
}
