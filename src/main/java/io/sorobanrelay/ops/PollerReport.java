package io.sorobanrelay.ops;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.store.Gap;
import java.time.Duration;
import java.time.Instant;

/** The {@code poller} object of /health. Its keys are the Mimir bot's, with the outbox and the RPC addresses added. */
final class PollerReport {
    private static final int CURSOR_PREVIEW_CHARS = 25;

    private PollerReport() {}

    static ObjectNode of(Vitals vitals, Config config, Ops ops) {
        PollHistory.Latest polls = ops.polls().latest();
        Instant chainTime = vitals.chainTime();
        String storage = ops.troubles().storage();
        ObjectNode poller = Json.object()
                .put("running", vitals.phase() == Vitals.Phase.RUNNING || vitals.phase() == Vitals.Phase.STOPPING)
                .put("paused", vitals.paused())
                .put("stopping", vitals.phase() == Vitals.Phase.STOPPING)
                .put("channelPreviewMode", config.get(TelegramSettings.PREVIEW_MODE))
                // A position exists only once it has committed, and a stop drops no message.
                .put("pendingFlush", false)
                .put("notificationsDropped", 0)
                .put("persistentVolumeAvailable", storage == null)
                .put("persistentVolumeError", storage)
                .put("lastCorrelationId", polls.correlationId())
                .put("lastPollAt", Text.isoOrNull(polls.pollAt()))
                .put("lastSuccessAt", Text.isoOrNull(vitals.lastSuccessAt()))
                .put("lastFlushAt", Text.isoOrNull(polls.commitAt()))
                .put("chainClockAt", Text.isoOrNull(chainTime))
                .put(
                        "chainClockSkewMs",
                        chainTime == null
                                ? null
                                : Long.valueOf(
                                        Duration.between(chainTime, ops.now()).toMillis()));
        poller.setAll(counters(vitals, ops));
        poller.put("restartGaps", ops.counters().get(Tally.RESTART_GAPS))
                .put("suppressedLogs", ops.counters().get(Tally.LOGS_SUPPRESSED))
                .put("pages", ops.counters().get(Tally.PAGES))
                .put("emptyPages", ops.counters().get(Tally.EMPTY_PAGES))
                .put("lastCyclePages", polls.pages())
                .put("lastCycleEmptyPages", polls.emptyPages());
        poller.putObject("outbox")
                .put("depth", vitals.waiting())
                .put("oldestAt", vitals.oldestWaiting().map(Text::iso).orElse(null));
        poller.putObject("deadLetter")
                .put("depth", vitals.dead())
                .put("enqueued", ops.counters().get(Tally.DEAD_LETTERS_ENQUEUED))
                .put("replayed", ops.counters().get(Tally.DEAD_LETTERS_REPLAYED))
                .put("dropped", ops.counters().get(Tally.DEAD_LETTERS_DROPPED));
        poller.set(
                "lastError",
                polls.error() == null
                        ? null
                        : Json.object()
                                .put("at", Text.iso(polls.error().at()))
                                .put("message", polls.error().message()));
        poller.set(
                "lastRestartGap",
                vitals.withLastGap().map(PollerReport::lastGap).orElse(null));
        poller.set("rpc", Json.MAPPER.valueToTree(vitals.rpc()));
        ArrayNode targets = poller.putArray("targets");
        vitals.contracts().forEach(contract -> targets.add(target(contract)));
        return poller;
    }

    /** The figures that status.json has too. */
    static ObjectNode counters(Vitals vitals, Ops ops) {
        Counters counters = ops.counters();
        return Json.object()
                .put("cycles", counters.get(Tally.POLLS))
                .put("latestLedger", vitals.latestLedger())
                .put("oldestLedger", ops.polls().latest().oldestLedger())
                .put("notificationsSent", counters.get(Tally.NOTIFICATIONS_SENT))
                .put("notificationsFailed", counters.get(Tally.NOTIFICATIONS_FAILED))
                .put("eventsSkipped", counters.get(Tally.EVENTS_SKIPPED))
                .put("eventsDeduplicated", counters.get(Tally.EVENTS_DEDUPLICATED))
                .put("cursorRewinds", counters.get(Tally.CURSOR_REWINDS))
                .put("consecutiveFailures", vitals.consecutiveFailures());
    }

    /** The keys of a target that status.json has too. */
    static ObjectNode position(ContractStatus contract) {
        return Json.object()
                .put("source", contract.source())
                .put("contractId", contract.state().contractId())
                .put("lastEventLedger", contract.state().lastEventLedger())
                .put("rewindFromLedger", contract.rewindFromLedger())
                .put("scanLagLedgers", contract.state().scanLag())
                .put("cursorStale", contract.cursor().isStale());
    }

    private static ObjectNode lastGap(ContractStatus contract) {
        Gap gap = requireNonNull(contract.lastGap());
        return Json.object()
                .put("at", Text.iso(gap.foundAt()))
                .put("source", contract.source())
                .put("cursorLedger", gap.cursorLedger())
                .put("oldestLedger", gap.to() + 1)
                .put("missedLedgers", gap.ledgers());
    }

    private static ObjectNode target(ContractStatus contract) {
        String cursor = contract.state().position().cursor();
        Gap gap = contract.lastGap();
        return position(contract)
                .put("cursorPreview", cursor == null ? null : Text.brief(cursor, CURSOR_PREVIEW_CHARS))
                .put("gapLedgers", gap == null ? 0 : gap.ledgers())
                .put("cursorResetAt", gap == null ? null : Text.iso(gap.foundAt()))
                .put("cyclesWithoutAdvance", contract.cursor().pollsWithoutAdvance())
                .put("cursorUnreadable", contract.state().position().knownLedger() == null)
                .put("cursorStalled", contract.cursor().isStalled())
                .put("hasError", contract.lastError() != null)
                .set("missing", Gap.toJson(contract.gaps()));
    }
}
