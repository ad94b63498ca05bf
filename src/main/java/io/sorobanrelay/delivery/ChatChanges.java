package io.sorobanrelay.delivery;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.ops.Tally;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.OutboxTable;
import io.sorobanrelay.store.Sql;
import java.util.Iterator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a change of chats between two starts, so that correcting a mistyped chat id loses nothing. */
public final class ChatChanges {
    private static final Logger LOG = LoggerFactory.getLogger(ChatChanges.class);

    private ChatChanges() {}

    /** Mail for a chat that was replaced goes to its replacement; mail for one that was only removed is kept as dead letters. */
    public static void apply(Sql transaction, String contractId, List<Destination> chats, Ops ops) {
        if (chats.isEmpty()) {
            return;
        }
        List<String> now = chats.stream().map(Destination::key).toList();
        List<String> before = ContractTable.swapChats(transaction, contractId, now);
        Iterator<String> added =
                now.stream().filter(key -> !before.contains(key)).iterator();
        for (String removed : before.stream().filter(key -> !now.contains(key)).toList()) {
            String replacement = added.hasNext() ? added.next() : null;
            int changed = transaction
                    .write(
                            replacement != null
                                    ? OutboxTable.readdress(contractId, removed, replacement)
                                    : OutboxTable.abandon(
                                            contractId, removed, "the chat was removed from the settings", ops.now()))
                    .size();
            if (changed > 0) {
                LOG.warn(
                        "{} is no longer configured; its {} {}",
                        Destination.ofKey(removed),
                        Text.count(changed, "unsent message"),
                        replacement != null
                                ? "will go to " + Destination.ofKey(replacement)
                                : "will be kept as dead letters");
                ops.count(Tally.DEAD_LETTERS_ENQUEUED, replacement == null ? changed : 0);
            }
        }
    }
}
