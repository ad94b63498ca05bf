package io.sorobanrelay.watch;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.EventDecoder;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.stellar.RawEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A contract that the service follows.
 *
 * @param source its short name in logs, reports and flags
 * @param configured every destination that the settings give it, whether or not announcing is switched on
 * @param destinations where its events go now
 * @param startLedger where a cold start begins, when that is not near the tip
 */
public record Watch(
        String id,
        String source,
        Role role,
        Schema definition,
        List<Destination> configured,
        List<Destination> destinations,
        @Nullable Long startLedger) {

    public enum Role {
        MIMIR,
        STREAM,
        OTHER
    }

    public DecodedEvent decode(RawEvent raw) {
        return EventDecoder.decode(definition, raw);
    }
}
