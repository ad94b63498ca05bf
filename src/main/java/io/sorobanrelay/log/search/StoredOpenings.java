package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Openings;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds opening events by the search index. */
public record StoredOpenings(Sql sql) implements Openings {
    private static final int PAGE_BYTES = 1 << 20;

    /** Each search leaves out the subjects that have been found, so a busy one is not read to its end. */
    @Override
    public List<DecodedEvent> first(
            Schema schema, String watchKey, String contractId, String name, List<String> subjects) {
        Set<Long> wanted = subjects.stream()
                .map(subject -> requireNonNull(StoredEvent.subjectOf(subject)))
                .collect(Collectors.toCollection(HashSet::new));
        List<DecodedEvent> found = new ArrayList<>();
        Place after = null;
        do {
            EventFilter filter = EventFilter.ofSubjects(watchKey, contractId, Set.of(name), Set.copyOf(wanted));
            EventSearch.Page page =
                    new EventSearch(sql, filter, true, true).page(after, 2 * subjects.size(), PAGE_BYTES);
            for (EventSearch.Found one : page.events()) {
                DecodedEvent event = one.event().decode(schema);
                if (!event.isUndone()
                        && event.reading() instanceof DecodedEvent.Matched
                        && wanted.remove(one.event().subject())) {
                    found.add(event);
                }
            }
            after = page.next();
        } while (after != null && !wanted.isEmpty());
        return found;
    }
}
