package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.watch.Watch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One event on its way through the decode route. The route's steps fill it in. */
public final class PageEvent {
    public final Page page;
    final Poll.Member member;
    final RawEvent raw;

    /** Unique across contracts. */
    final String key;

    public List<OutboxMessage> messages = List.of();
    private @Nullable Decoding decoding;

    /** @param decoding null unless the page was read ahead */
    PageEvent(Page page, Poll.Member member, RawEvent raw, @Nullable Decoding decoding) {
        this.page = page;
        this.member = member;
        this.raw = raw;
        this.decoding = decoding;
        this.key = RecentEvents.key(raw.contractId(), raw.key());
    }

    void decode() {
        if (decoding == null) {
            decoding = Decoding.of(contract(), raw);
        }
    }

    StoredEvent row(long seq) {
        return requireNonNull(decoding).row().at(seq);
    }

    public DecodedEvent decoded() {
        return requireNonNull(decoding).event();
    }

    @Nullable
    StreamEvent streamEvent() {
        return requireNonNull(decoding).streamEvent();
    }

    public Watch contract() {
        return member.contract();
    }

    /** Whether it is news, rather than history from before the cold start. */
    public boolean isNews() {
        return raw.ledger() >= member.state().announceFrom();
    }
}
