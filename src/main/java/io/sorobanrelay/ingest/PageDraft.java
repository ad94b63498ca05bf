package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.contract.Movement;
import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.watch.Track;
import io.sorobanrelay.watch.Watch;
import java.util.ArrayList;
import java.util.HashMap;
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

    /** Each event once for every track that wants it. A request for many contracts or wallets gives much that none does. */
    final List<PageEvent.Wanted> wanted = new ArrayList<>();

    /** The events that passed the idempotent consumer, by key, in chain order. */
    final Map<String, PageEvent> kept = new LinkedHashMap<>();

    /** Those of them that a rule or an alert chose, and the keys of those that its category lets into chats. */
    final List<PageEvent> matched = new ArrayList<>();

    final Set<String> forChats = new HashSet<>();

    /** What those make of their tables, by watch. */
    final Map<String, Changes> tables = new HashMap<>();

    /** How much of the poller's room it holds. */
    int room;

    PageDraft(Poll poll, EventPage fetched) {
        this.poll = poll;
        this.fetched = fetched;
        Map<String, Track> single = new HashMap<>();
        List<Track> groups = new ArrayList<>();
        for (Track track : poll.tracks()) {
            if (track.watch().isGroup()) {
                groups.add(track);
            } else {
                single.put(track.id(), track);
            }
        }

        boolean wallets = groups.stream().anyMatch(track -> track.members().isWallets());
        for (RawEvent event : fetched.events()) {
            Track own = single.get(event.contractId());
            if (own != null) {
                wanted.add(new PageEvent.Wanted(own, event));
            }
            Movement movement = wallets ? Movement.of(event) : null;
            for (Track group : groups) {
                if (group.wants(event, movement)) {
                    wanted.add(new PageEvent.Wanted(group, event));
                }
            }
        }
    }

    void keep(PageEvent event) {
        Watch watch = event.track().watch();
        if (!watch.tables().isEmpty()) {
            tables.computeIfAbsent(watch.id(), id -> new Changes(watch.tables()))
                    .add(event.decoded());
        }
        kept.put(event.key(), mayAnnounce(event) || !event.track().discoverers().isEmpty() ? event : event.slim());
    }

    boolean mayAnnounce(PageEvent event) {
        Alerting alerting = event.track().alerting();
        return !(alerting.destinations().isEmpty() && alerting.alerts().isEmpty()) && isNews(poll, event);
    }

    /** How many the source should have given. That a shared request gives a track what it has already read is not counted. */
    int offered() {
        return (int) wanted.stream()
                .filter(one -> poll.from().covers(one.raw())
                        || !poll.state(one.track().id()).position().covers(one.raw()))
                .count();
    }

    /** Whether it is news, rather than history from before the cold start. */
    static boolean isNews(Poll poll, PageEvent event) {
        return event.raw().ledger() >= poll.state(event.track().id()).announceFrom();
    }

    static PageDraft of(Exchange exchange) {
        return exchange.getProperty("draft", PageDraft.class);
    }
}
