package io.sorobanrelay.query;

import io.sorobanrelay.contract.Movement;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.ScVal.ScAddress;
import io.sorobanrelay.stellar.ScVal.ScInt;
import io.sorobanrelay.stellar.StrKeys;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The addresses in an event, as its stored JSON has them. A muxed address is also its G account or C contract. */
final class Addresses {
    private static final int SHORTEST = 56;
    private static final int LONGEST = 69;

    private Addresses() {}

    /** Text of that length and first letter is taken too, which costs the index a little and spares a checksum for each. */
    static void each(String json, Consumer<String> visitor) {
        for (int open = json.indexOf('"'), close; open >= 0; open = close) {
            close = json.indexOf('"', open + 1);
            int length = close - open - 1;
            if (length >= SHORTEST && length <= LONGEST && "GCMWBL".indexOf(json.charAt(open + 1)) >= 0) {
                visitor.accept(json.substring(open + 1, close));
            }
        }
    }

    static String account(String address) {
        return StrKeys.holder(address);
    }

    static boolean names(StoredEvent event, String wanted) {
        Set<String> found = new HashSet<>();
        each(event.topicsJson() + event.valueJson(), address -> {
            found.add(address);
            found.add(account(address));
        });
        // Tokens give a muxed recipient as its account and its id.
        return found.contains(wanted)
                || StrKeys.muxed(wanted)
                        .filter(muxed -> Optional.ofNullable(Movement.of(event.raw()))
                                .filter(moved -> moved.to().equals(new ScAddress(muxed.holder()))
                                        && moved.muxedId() instanceof ScInt id
                                        && id.value().equals(muxed.id()))
                                .isPresent())
                        .isPresent();
    }

    /** For LIKE. An account and its muxed forms differ only in their first letter and their end. */
    static String like(String address) {
        return "%" + address.substring(1, 52) + "%";
    }
}
