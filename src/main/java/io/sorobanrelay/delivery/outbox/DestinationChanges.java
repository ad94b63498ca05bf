package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.ops.Metric;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.WatchTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a change of destinations between two starts, so that correcting a mistyped chat id or URL loses nothing. */
public final class DestinationChanges {
    private static final Logger LOG = LoggerFactory.getLogger(DestinationChanges.class);

    private DestinationChanges() {}

    /**
     * Mail for a destination that was replaced by one of its kind goes there; mail for one that was only removed is kept as
     * dead letters. While there is none of its kind, it waits.
     */
    public static void apply(Sql transaction, String contractId, List<Destination> configured, Ops ops) {
        List<String> recorded = WatchTable.destinations(transaction, contractId);
        List<String> kept = new ArrayList<>();
        for (Destination.Kind kind : Destination.Kind.values()) {
            List<String> before = recorded.stream()
                    .filter(key -> Destination.ofKey(key).kind() == kind)
                    .toList();
            List<String> now = configured.stream()
                    .filter(destination -> destination.kind() == kind)
                    .map(Destination::key)
                    .toList();
            kept.addAll(now.isEmpty() ? before : now);
            if (!now.isEmpty()) {
                redirect(transaction, contractId, before, now, ops);
            }
        }
        transaction.write(WatchTable.recordDestinations(contractId, kept));
    }

    private static void redirect(Sql transaction, String contractId, List<String> before, List<String> now, Ops ops) {
        Iterator<String> added =
                now.stream().filter(key -> !before.contains(key)).iterator();
        for (String removed : before.stream().filter(key -> !now.contains(key)).toList()) {
            String replacement = added.hasNext() ? added.next() : null;
            int changed = transaction
                    .write(
                            replacement != null
                                    ? OutboxTable.readdress(contractId, removed, replacement)
                                    : OutboxTable.abandon(
                                            contractId,
                                            removed,
                                            "its destination was removed from the settings",
                                            ops.now()))
                    .size();
            if (changed > 0) {
                LOG.warn(
                        "{} is no longer configured; its {} {}",
                        Destination.ofKey(removed),
                        Text.count(changed, "unsent message"),
                        replacement != null
                                ? "will go to " + Destination.ofKey(replacement)
                                : "will be kept as dead letters");
                ops.count(Metric.DEAD_LETTERS_ENQUEUED, replacement == null ? changed : 0);
            }
        }
    }
}
