package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.schedule.CursorHealth;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.ingest.watch.Gap;
import io.sorobanrelay.platform.common.Resources;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Provenance;
import io.sorobanrelay.platform.ops.Incident;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of the service in words, for the bot's replies and the diagnostic report. Plain text. */
public record StatusText(Config config, Ops ops) {
    public String health(Health.Checkup checkup) {
        ServiceSnapshot snapshot = checkup.snapshot();
        List<String> lines = new ArrayList<>(headline(checkup));
        lines.add("Last good poll: " + ago(snapshot.lastSuccessAt()) + "; failures in a row: "
                + snapshot.consecutiveFailures());
        if (checkup.hasTotals()) {
            lines.add(outbox(snapshot));
        }
        lines.addAll(recoveries());
        snapshot.contracts()
                .forEach(contract -> notes(contract).forEach(note -> lines.add(contract.source() + ": " + note)));
        return String.join("\n", lines);
    }

    public String status(Health.Checkup checkup) {
        ServiceSnapshot snapshot = checkup.snapshot();
        PollHistory.Latest polls = snapshot.polls();
        List<String> lines = new ArrayList<>(headline(checkup));
        lines.add("Chain tip: " + known(snapshot.latestLedger()) + "; RPC floor: " + known(polls.oldestLedger()));
        Duration skew = snapshot.chainClockSkew(ops.now());
        lines.add("Chain clock skew: " + (skew == null ? "unknown" : skew.toSeconds() + "s"));
        lines.add("Last poll: " + ago(polls.pollAt()) + " (" + known(polls.correlationId()) + "); last success: "
                + ago(snapshot.lastSuccessAt()));
        if (checkup.hasTotals()) {
            lines.add("Cycles " + count(Metric.POLLS) + " · sent " + count(Metric.NOTIFICATIONS_SENT) + " · failed "
                    + count(Metric.NOTIFICATIONS_FAILED) + " · skipped " + count(Metric.EVENTS_SKIPPED) + " · deduped "
                    + count(Metric.EVENTS_DEDUPLICATED) + " · failures in a row " + snapshot.consecutiveFailures());
            lines.add("Pages: " + count(Metric.PAGES) + " (" + count(Metric.EMPTY_PAGES) + " empty); last cycle "
                    + polls.pages() + " (" + polls.emptyPages() + " empty)");
            lines.add(outbox(snapshot));
        }
        lines.addAll(recoveries());
        Incident error = polls.error();
        lines.add("Last error: " + (error == null ? "none" : ago(error.at()) + ", " + error.message()));
        for (WatchStatus contract : snapshot.contracts()) {
            String name = contract.watch().schema().name();
            String id = requireNonNullElse(
                    contract.watch().contractId(),
                    "(" + contract.watch().scope().describe() + ")");
            lines.add("\n" + name + (name.equals(id) ? "" : " " + id));
            lines.add("last event ledger: " + known(contract.state().lastEventLedger()) + "; behind the tip: "
                    + known(contract.state().scanLag()));
            lines.add("cursor: " + Text.brief(known(contract.state().position().cursor()), 64));
            lines.addAll(notes(contract));
        }
        lines.add("\nConfig: " + new Provenance(config).summary());
        return String.join("\n", lines);
    }

    private List<String> headline(Health.Checkup checkup) {
        ServiceSnapshot snapshot = checkup.snapshot();
        String state = snapshot.paused() && snapshot.phase() == ServiceSnapshot.Phase.RUNNING
                ? "paused"
                : snapshot.phase().name().toLowerCase(Locale.ROOT);
        return Stream.concat(
                        Stream.of("Soroban Relay " + Resources.version() + " on "
                                + config.get(RpcSettings.NETWORK).label() + ": " + state + ", " + checkup.status()
                                + ", up " + Text.span(checkup.uptime())),
                        Stream.concat(checkup.problems().stream(), checkup.warnings().stream())
                                .map(problem -> "⚠️ " + problem))
                .toList();
    }

    private String outbox(ServiceSnapshot snapshot) {
        return "Outbox: " + snapshot.waiting() + " waiting; dead letters: " + snapshot.dead() + " (replayed "
                + count(Metric.DEAD_LETTERS_REPLAYED) + ", dropped " + count(Metric.DEAD_LETTERS_DROPPED) + ")";
    }

    private List<String> recoveries() {
        return count(Metric.CURSOR_REWINDS) == 0
                ? List.of()
                : List.of(
                        "Cursors rewound to the retained floor: " + count(Metric.CURSOR_REWINDS),
                        "Restart gaps detected since start: " + count(Metric.RESTART_GAPS));
    }

    private List<String> notes(WatchStatus contract) {
        CursorHealth cursor = contract.cursor();
        Gap gap = contract.lastGap();
        List<String> notes = new ArrayList<>();
        Coverage coverage = contract.coverage();
        if (gap != null && coverage != null) {
            boolean lost = !config.isSet(LakeSettings.HISTORY_URL)
                    && !coverage.unread().within(gap.from(), gap.to()).isEmpty();
            notes.add("restart gap: " + gap.ledgers() + " ledgers " + (lost ? "unrecoverable" : "expired from the RPC")
                    + ", cursor reset " + ago(gap.foundAt()));
        }
        Optional.ofNullable(coverage)
                .flatMap(known -> known.words(ops.now()))
                .ifPresent(words -> notes.add("history: " + words));
        if (cursor.isStalled()) {
            notes.add("cursor stalled: " + cursor.pollsWithoutAdvance() + " polls without advancing");
        }
        if (cursor.isStale()) {
            Long floor = contract.rewindFromLedger();
            notes.add("cursor stale: " + (floor == null ? "it is unchanged" : "resuming from ledger " + floor));
        }
        if (contract.state().position().knownLedger() == null) {
            notes.add("cursor unreadable: it is passed on unchanged");
        }
        contract.errorText().ifPresent(error -> notes.add("error: " + error));
        return notes;
    }

    private long count(Metric metric) {
        return ops.meters().total(metric);
    }

    private static String known(@Nullable Object value) {
        return Objects.toString(value, "none yet");
    }

    private String ago(@Nullable Instant time) {
        return time == null ? "never" : Text.span(Duration.between(time, ops.now())) + " ago";
    }
}
