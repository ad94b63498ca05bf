package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.store.StoredEvent;
import io.sorobanrelay.stream.StreamEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event on its way through the decode route. The route's steps fill it in. */
public final class Arrival {
    final Page page;
    final Poll.Member member;
    final RawEvent raw;

    private @Nullable DecodedEvent decoded;

    private @Nullable StoredEvent row;

    @Nullable
    StreamEvent streamEvent;

    List<Letter> letters = List.of();

    Arrival(Page page, Poll.Member member, RawEvent raw) {
        this.page = page;
        this.member = member;
        this.raw = raw;
    }

    void decode() {
        decoded = member.contract().decode(raw);
        row = decoded.stored(0);
        streamEvent = member.contract().role() == Followed.Role.STREAM ? StreamEvent.of(decoded) : null;
    }

    StoredEvent row(long seq) {
        return requireNonNull(row).at(seq);
    }

    DecodedEvent decoded() {
        return requireNonNull(decoded);
    }

    Followed contract() {
        return member.contract();
    }

    /** Unique across contracts. */
    String key() {
        return RecentEvents.key(raw.contractId(), raw.key());
    }

    /** Whether it is news, rather than history from before the cold start. */
    boolean isNews() {
        return raw.ledger() >= member.state().announceFrom();
    }
}
