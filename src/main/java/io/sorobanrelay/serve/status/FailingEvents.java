package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.log.FailedEventTable;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices a definition that has stopped fitting its contract, as after an upgrade: the newest events of some name have all failed,
 * or any that names a factory's contracts has. It goes by the database alone, so every replica says the same, and it says so again after a restart.
 */
public final class FailingEvents {
    private static final int IN_A_ROW = 3;
    private static final int RECENT_FAILURES = 200;

    /** A look can read many rows, so the next one waits this many times as long as it took. */
    private static final int REST = 20;

    private final Supplier<Catalog> catalog;
    private final ProgressCache progress;
    private final Sql sql;
    private final ServiceClock clock;
    private volatile Map<String, Finding> findings = Map.of();
    private Moment nextLook = Moment.LONG_AGO;

    /** @param newest the newest failure of each name that keeps failing, as of that count and that mark
     * @param unnamed how many of a factory's events that could name contracts have failed */
    private record Finding(
            long failed, @Nullable EventId highWater, List<FailedEventTable.Failed> newest, long unnamed) {}

    public FailingEvents(Supplier<Catalog> catalog, ProgressCache progress, Sql sql, ServiceClock clock) {
        this.catalog = catalog;
        this.progress = progress;
        this.sql = sql;
        this.clock = clock;
    }

    public void look() {
        Moment began = clock.moment();
        if (began.isBefore(nextLook)) {
            return;
        }
        try {
            findings = find();
        } finally {
            nextLook = clock.moment().plus(clock.moment().since(began).multipliedBy(REST));
        }
    }

    private Map<String, Finding> find() {
        Map<String, Finding> found = new HashMap<>();
        for (Watch watch : catalog.get().watches()) {
            WatchProgress row = progress.contracts().get(watch.key());
            Set<String> naming = catalog.get().discoverers().getOrDefault(watch.key(), List.of()).stream()
                    .map(group -> requireNonNull(group.scope().discovery()).event())
                    .collect(Collectors.toSet());
            if (row != null && row.failedEvents() > 0) {
                Finding last = findings.get(watch.key());
                EventId mark = row.state().highWater();
                boolean same =
                        last != null && last.failed() == row.failedEvents() && Objects.equals(last.highWater(), mark);
                found.put(
                        watch.key(),
                        same
                                ? requireNonNull(last)
                                : new Finding(
                                        row.failedEvents(),
                                        mark,
                                        failing(watch.schema(), row.stored().id()),
                                        naming.isEmpty()
                                                ? 0
                                                : FailedEventTable.undecoded(
                                                        sql, row.stored().id(), naming)));
            }
        }
        return found;
    }

    /** In a group, one contract may have been upgraded alone, or all at once with few events each. */
    private List<FailedEventTable.Failed> failing(Schema schema, long watchId) {
        List<FailedEventTable.Failed> newest = new ArrayList<>();
        for (List<FailedEventTable.Failed> named : grouped(
                FailedEventTable.newest(sql, watchId, RECENT_FAILURES),
                one -> one.failure().name())) {
            // An entry with a fixed key may never change again, and its table is wrong until it does.
            int inARow = Optional.ofNullable(
                                    schema.events().get(named.get(0).failure().name()))
                            .map(EventSchema::observation)
                            .filter(source -> !source.fixedTopics().isEmpty())
                            .isPresent()
                    ? 1
                    : IN_A_ROW;
            if (lasts(named, inARow, false)
                    || grouped(named, one -> one.event().raw().contractId()).stream()
                            .anyMatch(its -> lasts(its, inARow, true))) {
                newest.add(named.get(0));
            }
        }
        return newest;
    }

    private static Collection<List<FailedEventTable.Failed>> grouped(
            List<FailedEventTable.Failed> failures, Function<FailedEventTable.Failed, String> key) {
        return failures.stream()
                .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
                .values();
    }

    private boolean lasts(List<FailedEventTable.Failed> newestFirst, int inARow, boolean ofOneContract) {
        return newestFirst.size() >= inARow
                && !FailedEventTable.isFollowedBySoundEvent(sql, newestFirst.get(inARow - 1), ofOneContract);
    }

    /** The reasons for failures are the operator's. */
    List<String> of(Watch watch, Viewer viewer) {
        Finding finding = findings.get(watch.key());
        if (finding == null) {
            return List.of();
        }
        Stream<String> unfollowed = finding.unnamed() == 0
                ? Stream.empty()
                : Stream.of(
                        "the contracts named by " + Text.count(finding.unnamed(), "failed event")
                                + " are not followed. /events/failed has the reasons. Mend the definition, and they are read again");
        Stream<String> failing = finding.newest().stream()
                .map(FailedEventTable.Failed::failure)
                .map(failure -> "its newest " + (failure.name().isEmpty() ? "" : Text.brief(failure.name(), 64) + " ")
                        + "events keep failing, so they reach no alert or table"
                        + (viewer.isOperator()
                                ? ": " + failure.reason()
                                        + ". If the contract was upgraded, mend the definition, and they are read again"
                                : ""));
        return Stream.concat(failing, unfollowed).toList();
    }
}
