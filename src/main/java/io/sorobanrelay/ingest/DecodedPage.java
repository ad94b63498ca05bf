package io.sorobanrelay.ingest;

import io.sorobanrelay.ingest.schedule.Poll;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.table.Changes;
import java.util.List;
import java.util.Map;

/**
 * A page that is ready to commit.
 *
 * @param events in chain order, without repeats
 * @param offered how many there were with the repeats
 * @param allowance how many of them chats may hear of
 * @param tables by watch, what its events make of its tables
 * @param projection with whatever it has had to ask the chain for this page
 */
public record DecodedPage(
        Poll poll,
        EventPage fetched,
        List<PageEvent> events,
        int offered,
        int allowance,
        Map<String, Changes> tables,
        Projection projection) {}
