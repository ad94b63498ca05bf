package io.sorobanrelay.ingest;

import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.RawEvent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Exchange;

/** What the decode route's steps have made of a fetched page so far. It lives on one thread, and is thrown away if anything fails. */
public final class PageDraft {
    final Poll poll;
    final EventPage fetched;

    /** The events that passed the idempotent consumer, by key, in chain order. */
    final Map<String, PageEvent> kept = new LinkedHashMap<>();

    /** Those of them that an alert chose, and the keys of those that its category lets into chats. */
    final List<PageEvent> matched = new ArrayList<>();

    final Set<String> forChats = new HashSet<>();

    /** How much of the poller's room it holds. */
    int room;

    PageDraft(Poll poll, EventPage fetched) {
        this.poll = poll;
        this.fetched = fetched;
    }

    /** Whether it is news, rather than history from before the cold start. */
    static boolean isNews(Poll poll, RawEvent event) {
        return event.ledger() >= poll.member(event.contractId()).state().announceFrom();
    }

    static PageDraft of(Exchange exchange) {
        return exchange.getProperty("draft", PageDraft.class);
    }
}
