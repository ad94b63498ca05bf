package io.sorobanrelay.serve.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.ingest.schedule.PollHistory;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.ingest.schedule.WatchStatus;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes status.json: after each poll, and every few seconds without one, so that a wedged process shows. */
public final class StatusFile {
    private static final Logger LOG = LoggerFactory.getLogger(StatusFile.class);
    private static final Duration AT_LEAST_EVERY = Duration.ofSeconds(5);

    private final Config config;
    private final Health health;
    private final Ops ops;
    private long pollsWritten = -1;
    private Moment writtenAt = Moment.LONG_AGO;

    public StatusFile(Config config, Health health, Ops ops) {
        this.config = config;
        this.health = health;
        this.ops = ops;
    }

    public synchronized void refresh() {
        if (ops.meters().total(Metric.POLLS) != pollsWritten
                || writtenAt.plus(AT_LEAST_EVERY).isBefore(ops.moment())) {
            write();
        }
    }

    public synchronized void write() {
        pollsWritten = ops.meters().total(Metric.POLLS);
        writtenAt = ops.moment();
        try {
            TextFiles.replace(Health.STATUS_FILE.in(config), Json.pretty(snapshot(health.check())));
        } catch (IOException e) {
            ops.warnSampled(
                    LOG, "status-file", "cannot write STATUS_FILE, which stops nothing else: " + ops.describe(e));
        }
    }

    private ObjectNode snapshot(Health.Checkup checkup) {
        ServiceSnapshot snapshot = checkup.snapshot();
        PollHistory.Latest polls = snapshot.polls();
        List<String> chats = config.list(TelegramSettings.CHATS);
        ObjectNode status = Json.object()
                .put("schemaVersion", 1)
                .put("generatedAt", Text.iso(ops.now()))
                .put("uptimeMs", checkup.uptime().toMillis())
                .put("running", snapshot.phase() == ServiceSnapshot.Phase.RUNNING)
                .put("paused", snapshot.paused())
                .put("status", checkup.status())
                .put("network", config.get(RpcSettings.NETWORK).label())
                .put("rpcUrl", snapshot.rpcInUse())
                .put("chatId", chats.isEmpty() ? null : Text.maskChat(chats.get(0)))
                .put("pollIntervalMs", config.get(PollSettings.POLL_INTERVAL).toMillis())
                .put("maxNotificationsPerCycle", config.get(DeliverySettings.BURST_SIZE))
                .put("lastPollAt", millis(polls.pollAt()))
                .put("lastSuccessAt", millis(snapshot.lastSuccessAt()));
        status.setAll(PollerReport.counters(snapshot, ops));
        status.put("outboxDepth", snapshot.waiting()).put("deadLetters", snapshot.dead());
        status.set("lastError", PollerReport.lastError(polls, Instant::toEpochMilli));
        checkup.problems().forEach(status.putArray("problems")::add);
        ArrayNode targets = status.putArray("targets");
        for (WatchStatus contract : snapshot.contracts()) {
            targets.add(PollerReport.position(contract)
                    .put("cursor", contract.state().position().cursor())
                    .put("lastError", contract.errorText().orElse(null)));
        }
        return status;
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : Long.valueOf(time.toEpochMilli());
    }
}
