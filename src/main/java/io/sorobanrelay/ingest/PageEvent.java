package io.sorobanrelay.ingest;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.watch.Track;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One event of a page, as one track takes it.
 *
 * @param key unique across contracts and tracks
 * @param values null once it is {@link #slim}
 * @param input for the projection
 */
record PageEvent(
        String key,
        Track track,
        StoredEvent row,
        @Nullable DecodedEvent values,
        Projection.@Nullable Input input,
        Mail mail) {
    /**
     * What is sent if the event turns out to be new.
     *
     * @param forPrograms its messages to every destination but chats
     * @param facts what look-ups found, for an event that a named alert hears; otherwise null. Those messages are written in the
     *     transaction, since they depend on the alert's state
     */
    record Mail(
            List<OutboxMessage> forChats,
            List<OutboxMessage> forPrograms,
            @Nullable Map<String, ScVal> facts,
            List<Query> forFollowers) {
        static final Mail NONE = new Mail(List.of(), List.of(), null, List.of());

        boolean isAnnounced() {
            return !forChats.isEmpty() || !forPrograms.isEmpty() || facts != null;
        }
    }
    /** An event that a track wants, before it is decoded. */
    record Wanted(Track track, RawEvent raw) {
        PageEvent decode(Projection projection) {
            DecodedEvent decoded = track.watch().schema().decode(raw);
            String group = track.alerting().group();
            String key = group == null ? raw.globalKey() : track.id() + "/" + raw.globalKey();
            return new PageEvent(
                    key,
                    track,
                    StoredEvent.of(decoded, group),
                    decoded,
                    group == null ? projection.read(decoded) : null,
                    Mail.NONE);
        }
    }

    RawEvent raw() {
        return row.raw();
    }

    DecodedEvent decoded() {
        return values != null ? values : track.watch().schema().decode(raw());
    }

    boolean isMalformed() {
        return values != null && values.reading() instanceof DecodedEvent.Malformed;
    }

    /** Without its values, which are most of the objects that the collector copies while a page waits and commits. */
    PageEvent slim() {
        return isMalformed() ? this : new PageEvent(key, track, row, null, input, mail);
    }

    String watchId() {
        return track.watch().id();
    }

    PageEvent with(Mail written) {
        return new PageEvent(key, track, row, values, input, written);
    }
}
