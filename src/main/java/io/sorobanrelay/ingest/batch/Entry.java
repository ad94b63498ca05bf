package io.sorobanrelay.ingest.batch;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.platform.store.Query;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One event of a batch, for one watch. An event that two watches want is two entries. */
public final class Entry {
    final Track track;
    final RawEvent raw;
    final String key;

    /** True if the event is to be announced, provided that its watch has not stored it before. */
    final boolean news;

    /** True for a factory's event that is too old to store, and is read only to discover the contracts that it names. */
    final boolean onlyNames;

    /** Its row, if it was read from the log. */
    final @Nullable StoredEvent stored;

    private @Nullable StoredEvent row;
    private @Nullable DecodedEvent values;

    @Nullable
    String malformed;

    /** The keys of the facts that it was decoded without. */
    Set<String> lacking = Set.of();

    Projection.@Nullable Input input;

    /** The event's terms for the search index. Null for an event that was stored earlier. */
    long @Nullable [] terms;

    /** Whether a rule or an alert has selected the event, and whether its category is allowed in chats. */
    boolean matched;

    boolean inCategory;

    Mail mail = Mail.NONE;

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
    }

    private Entry(Track track, RawEvent raw, boolean news, boolean onlyNames, @Nullable StoredEvent stored) {
        this.track = track;
        this.raw = raw;
        // An id is unique on the whole chain.
        this.key = track.id() + "/" + (raw.id() == null ? raw.globalKey() : raw.key());
        this.news = news;
        this.onlyNames = onlyNames;
        this.stored = stored;
    }

    /** @param news false for history. An event from before the watch began to announce is never news */
    public static Entry of(Track track, RawEvent raw, boolean news) {
        return new Entry(track, raw, news && hasBegun(track, raw), false, null);
    }

    public static Entry of(Track track, RawEvent raw, Need need) {
        return new Entry(track, raw, need.announces(raw) && (need.resumes() || hasBegun(track, raw)), false, null);
    }

    private static boolean hasBegun(Track track, RawEvent raw) {
        return raw.ledger() >= track.stored().state().announceFrom();
    }

    public static Entry ofStored(Track track, StoredEvent stored, boolean news) {
        return new Entry(track, stored.raw(), news && hasBegun(track, stored.raw()), false, stored);
    }

    public static Entry forNames(Track track, RawEvent raw) {
        return new Entry(track, raw, false, true, null);
    }

    void decode(Projection projection) {
        values = null;
        DecodedEvent decoded = decoded();
        values = decoded;
        lacking = onlyNames ? Set.of() : decoded.lacking();
        row = StoredEvent.of(track.id(), decoded).at(stored == null ? 0 : stored.seq());
        terms = stored == null ? KnownTerms.of(row, decoded.content()) : null;
        malformed = decoded.reading() instanceof DecodedEvent.Malformed unfit ? unfit.reason() : null;
        input = projection.follows(track.key()) ? projection.read(decoded) : null;
    }

    /** The values are most of the objects that the collector copies while a batch waits and commits. */
    void forgetValues() {
        values = null;
    }

    public DecodedEvent decoded() {
        Schema schema = track.watch().schema();
        return values != null ? values : stored == null ? schema.decode(raw) : stored.decode(schema);
    }

    /** As today's definition reads it. */
    StoredEvent row() {
        return requireNonNull(row);
    }

    public Track track() {
        return track;
    }

    public RawEvent raw() {
        return raw;
    }

    public boolean isNews() {
        return news;
    }

    public boolean isMalformed() {
        return malformed != null;
    }

    public boolean isAnnounced() {
        return !mail.forChats().isEmpty() || !mail.forPrograms().isEmpty() || mail.facts() != null;
    }

    /** Whether a rule or an alert wants it announced. */
    boolean isWanted() {
        return mayAnnounce() && track.alerting().reasonToSkip(decoded()) == null;
    }

    boolean mayAnnounce() {
        Alerting alerting = track.alerting();
        return news && !(alerting.destinations().isEmpty() && alerting.alerts().isEmpty());
    }
}
