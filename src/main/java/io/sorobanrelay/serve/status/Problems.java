package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.outbox.DestinationStatus;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What keeps the service from doing its job, in the words that one viewer may read. Every viewer gets at least a line for each. */
record Problems(
        Config config, Supplier<Catalog> catalog, FailingEvents failingEvents, ProgressCache progress, Ops ops) {
    private static final Duration STUCK = Duration.ofMinutes(3);
    private static final Duration LATE = Duration.ofMinutes(10);

    /** A single dead letter is more often the message's own fault. */
    private static final int DEAD_IN_A_ROW = 2;

    /** A line about more definitions counts the rest. */
    private static final int NAMED = 3;

    private static final String ASK = "; only the operator can read why";

    List<String> of(ServiceSnapshot now, Duration uptime, Viewer viewer) {
        List<String> problems = new ArrayList<>();
        BiConsumer<String, String> operators =
                (text, summary) -> problems.add(viewer.isOperator() ? text : summary + ASK);
        ops.faults()
                .all()
                .forEach((fault, reason) -> fault.summary()
                        .ifPresentOrElse(summary -> operators.accept(reason, summary), () -> problems.add(reason)));
        if (now.phase() == ServiceSnapshot.Phase.STARTING) {
            // A public API serves before its first poll, so there a start that is going well is no problem.
            return problems.isEmpty() && !config.has(Trait.PUBLIC_API) ? List.of("waiting for the RPC") : problems;
        }
        if (now.phase() != ServiceSnapshot.Phase.RUNNING) {
            return List.of();
        }
        now.stoppedRoutes()
                .forEach(route ->
                        operators.accept("the route " + route + " has been stopped", "a route has been stopped"));
        boolean leads = now.role() == ServiceSnapshot.Role.LEADER;
        if (leads && !now.paused()) {
            now.tip().problem(config.get(Health.HEALTH_STALE)).ifPresent(problems::add);
        }
        if (!leads && now.contracts().isEmpty() && isStale(uptime)) {
            problems.add("no leader has begun to read these definitions");
        }
        BiConsumer<List<WatchStatus>, String> about = (some, problem) -> {
            List<WatchStatus> seen =
                    some.stream().filter(one -> viewer.sees(one.watch())).toList();
            if (!seen.isEmpty()) {
                problems.add(names(seen) + ": " + problem);
            }
            if (seen.size() < some.size()) {
                problems.add("some events are late or missing" + ASK);
            }
        };
        for (WatchStatus contract : now.contracts()) {
            Stream.concat(
                            ofCursor(contract).filter(any -> !now.paused()).stream(),
                            failingEvents.of(contract.watch(), viewer).stream())
                    .forEach(problem -> about.accept(List.of(contract), problem));
        }
        // One RPC serves them all, so its error is told once.
        now.contracts().stream()
                .filter(contract -> !now.paused() && ofCursor(contract).isEmpty() && isUnsound(contract))
                .collect(Collectors.groupingBy(WatchStatus::errorText, LinkedHashMap::new, Collectors.toList()))
                .forEach((error, some) -> about.accept(
                        some,
                        silence(some, leads) + error.map(text -> ": " + text).orElse("")));
        for (DestinationStatus destination : now.destinations()) {
            of(destination, leads)
                    .ifPresent(problem -> operators.accept(
                            destination.name() + " " + problem, "some messages are late or were not delivered"));
        }
        return problems.stream().distinct().toList();
    }

    /** What needs attention, and degrades nothing. An empty list is valid, but may be a file that was cut short. */
    List<String> warnings(ServiceSnapshot now, Viewer viewer) {
        Stream<String> empty = viewer.catalog().watches().stream()
                .filter(watch ->
                        watch.scope().listed().isEmpty() && watch.scope().discovery() == null)
                .map(watch -> watch.schema().name() + " follows nothing, since its list is empty");
        Stream<String> unseen = viewer.catalog().watches().stream()
                .flatMap(watch -> Stream.ofNullable(progress.contracts().get(watch.key()))
                        .flatMap(row ->
                                Stream.concat(row.stored().untraced().stream(), tooManyToAsk(watch, row).stream()))
                        .map(warning -> watch.schema().name() + ": " + warning));
        Stream<String> silenced = viewer.catalog().watches().stream()
                .filter(viewer.hears())
                .flatMap(watch -> Stream.ofNullable(progress.contracts().get(watch.key()))
                        .flatMap(row -> row.silences().entrySet().stream())
                        .filter(silence -> silence.getValue().isAfter(ops.now()))
                        .map(silence ->
                                watch.schema().name() + (silence.getKey().isEmpty() ? "" : "/" + silence.getKey())
                                        + " is silenced until " + Text.readable(silence.getValue())))
                .sorted();
        return Stream.of(delays(now.seenBy(viewer)), ops.faults().warnings().stream(), empty, unseen, silenced)
                .flatMap(some -> some)
                .toList();
    }

    private static Optional<String> tooManyToAsk(Watch watch, WatchProgress row) {
        return Optional.of(
                        "it has discovered over " + Members.MOST_DISCOVERED
                                + " contracts, so the chain is not asked for their entries, getters or lifetimes. Only the changes in its ledgers are seen")
                .filter(any -> row.discovered() > Members.MOST_DISCOVERED
                        && watch.tables().stream().anyMatch(table -> table.query() == null && table.refills()));
    }

    private boolean isStale(Duration time) {
        Duration stale = config.get(Health.HEALTH_STALE);
        return !stale.isZero() && time.compareTo(stale) > 0;
    }

    private static String names(List<WatchStatus> some) {
        String first = some.stream()
                .limit(NAMED)
                .map(one -> one.watch().schema().name())
                .collect(Collectors.joining(", "));
        return some.size() > NAMED ? first + " and " + (some.size() - NAMED) + " more" : first;
    }

    private static String silence(List<WatchStatus> some, boolean leads) {
        String span = Text.span(some.stream()
                .map(WatchStatus::unsound)
                .min(Comparator.naturalOrder())
                .orElseThrow());
        return leads
                ? "no good poll for " + span
                : "the leader has read nothing new for " + span
                        + "; see that an instance is leading, and read its /health";
    }

    private static Optional<String> ofCursor(WatchStatus contract) {
        if (contract.cursor().isStale()) {
            return Optional.ofNullable(contract.cursor().refusal());
        }
        return Optional.of("the cursor has not moved for " + contract.cursor().pollsWithoutAdvance() + " polls")
                .filter(any -> contract.cursor().isStalled());
    }

    private boolean isUnsound(WatchStatus contract) {
        long tolerated = Math.max(3, (long) Math.ceil(
                60_000.0 / (double) config.get(PollSettings.POLL_INTERVAL).toMillis()));
        return contract.failures() >= tolerated || isStale(contract.unsound());
    }

    /** Of those that are late, and not yet a problem. */
    private Stream<String> delays(ServiceSnapshot now) {
        Lateness lateness = new Lateness(config);
        List<WatchStatus> read = now.contracts().stream()
                .filter(one -> now.phase() == ServiceSnapshot.Phase.RUNNING && !now.paused() && !isUnsound(one))
                .toList();
        List<WatchStatus> silent = read.stream().filter(lateness::isSilent).toList();
        List<WatchStatus> behind =
                read.stream().filter(one -> lateness.behind(one) > 0).toList();
        return Stream.of(
                        silent.isEmpty()
                                ? ""
                                : names(silent) + ": " + silence(silent, now.role() == ServiceSnapshot.Role.LEADER)
                                        + silent.get(0)
                                                .errorText()
                                                .map(text -> ": " + text)
                                                .orElse(""),
                        behind.isEmpty()
                                ? ""
                                : names(behind) + ": " + (behind.size() > 1 ? "up to " : "")
                                        + behind.stream()
                                                .mapToLong(lateness::behind)
                                                .max()
                                                .orElseThrow()
                                        + " ledgers behind the chain, so events and alerts are late")
                .filter(line -> !line.isEmpty());
    }

    private boolean isInUse(DestinationStatus destination) {
        return catalog.get().alertings().values().stream()
                .flatMap(alerting -> alerting.configured().stream())
                .anyMatch(to -> to.key().equals(destination.key()));
    }

    /** @param leads false on an instance that knows only what the outbox says, and may lack the destination's settings */
    private Optional<String> of(DestinationStatus destination, boolean leads) {
        DestinationStatus.Failing failing = destination.failing();
        Duration waited = Duration.between(requireNonNullElse(destination.oldest(), ops.now()), ops.now());
        boolean late = waited.compareTo(LATE) > 0;
        String backlog = "has " + Text.count(destination.waiting(), "message") + " waiting, the oldest for "
                + Text.span(waited) + "; ";
        if (failing != null
                && (late || failing.needsOperator() || failing.lasted().compareTo(STUCK) > 0)) {
            return Optional.of("has taken nothing for " + Text.span(failing.lasted()) + ": " + failing.reason()
                    + (late
                            ? ". It " + backlog + "mend it, or give another in its place, before NOTIFY_MAX_AGE_HOURS"
                            : ""));
        }
        if (destination.deadInARow() >= DEAD_IN_A_ROW && isInUse(destination)) {
            return Optional.of("did not take its last " + destination.deadInARow()
                    + " messages, which are now dead letters: "
                    + destination.errors().dead() + ". Mend that, and then run `relay dead-letters retry` or `purge`");
        }
        String mend = !leads
                ? "the leader's /health says why"
                : destination.configured()
                        ? "more is announced than it takes, so narrow the definition's `when`, or spread the events over more destinations"
                        : "it is not configured now, so add it again, or they become dead letters after NOTIFY_MAX_AGE_HOURS";
        return late ? Optional.of(backlog + mend) : Optional.empty();
    }
}
