package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Metric;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a change of destinations, at a start or an edit, so that correcting a mistyped chat id or URL loses nothing. */
public record DestinationChanges(Senders senders, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(DestinationChanges.class);

    /**
     * Mail for a destination that was replaced by one of its kind goes there; mail for one that was only removed is kept as
     * dead letters. While there is none of its kind, it waits.
     *
     * @param recorded what this gave last time
     */
    public List<String> apply(
            Locked transaction, long watchId, String source, List<String> recorded, List<Destination> configured) {
        List<String> kept = new ArrayList<>();
        for (Sender kind : senders.all()) {
            List<Destination> before = recorded.stream()
                    .map(senders::ofKey)
                    .filter(one -> one.sender().equals(kind))
                    .toList();
            List<Destination> now =
                    configured.stream().filter(one -> one.sender().equals(kind)).toList();
            (now.isEmpty() ? before : now).forEach(one -> kept.add(one.key()));
            Iterator<Destination> added =
                    now.stream().filter(one -> !before.contains(one)).iterator();
            before.stream()
                    .filter(one -> !now.isEmpty() && !now.contains(one))
                    .forEach(removed ->
                            redirect(transaction, watchId, source, removed, added.hasNext() ? added.next() : null));
        }
        return kept;
    }

    private void redirect(
            Sql transaction, long watchId, String source, Destination removed, @Nullable Destination replacement) {
        Query change = replacement != null
                ? OutboxTable.readdress(watchId, removed.key(), replacement.key())
                : OutboxTable.abandon(
                        watchId, removed.key(), "its destination was removed from the settings", ops.now());
        int changed = transaction.write(change).size();
        if (changed > 0) {
            String fate = replacement != null ? "will go to " + replacement : "will be kept as dead letters";
            LOG.warn(
                    "{} is no longer configured; its {} of {} {}",
                    removed,
                    Text.count(changed, "unsent message"),
                    source,
                    fate);
            ops.count(Metric.DEAD_LETTERS_ENQUEUED, replacement == null ? changed : 0);
        }
    }
}
