package io.sorobanrelay.cli.repair;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.outbox.DeadLetters;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.AuditKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dead-letters",
        description = "List, retry or purge the messages that could not be delivered.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {DeadLettersCommand.Listing.class, DeadLettersCommand.Retry.class, DeadLettersCommand.Purge.class
        })
public final class DeadLettersCommand {
    @Command(name = "list", description = "Show each with its id and the reason, oldest first.")
    static final class Listing extends RelayCommand {
        @Option(names = "--limit", paramLabel = "N", description = "How many to show (default: ${DEFAULT-VALUE}).")
        private int limit = 100;

        @Option(names = "--json", description = "Print a JSON array, with each message's text.")
        private boolean json;

        @Override
        public Integer call() {
            requireRange("--limit", limit, 1, 100_000);
            try (ToolContext tools = tools(false)) {
                DeadLetters dead = new DeadLetters(tools.database());
                ArrayNode all = Json.array();
                for (OutboxRow row : dead.list(limit)) {
                    OutboxMessage message = row.message();
                    String destination = tools.definitions
                            .senders()
                            .ofKey(message.destination())
                            .toString();
                    all.addObject()
                            .put("id", row.id())
                            .put("destination", destination)
                            .put("contractId", message.contractId())
                            .put("eventId", message.eventId())
                            .put("eventName", message.eventName())
                            .put("ledger", message.ledger())
                            .put("attempts", row.attempts())
                            .put("deadAt", Text.isoOrNull(row.deadAt()))
                            .put("lastError", row.lastError())
                            .put("body", message.body());
                    if (!json) {
                        out().println(row.id() + "  " + message.eventName() + " of ledger " + message.ledger() + " to "
                                + destination + ": " + row.lastError());
                    }
                }
                out().print(json ? Json.pretty(all) : Text.count(dead.count(), "dead letter") + " in all.\n");
            }
            return DONE;
        }
    }

    /** Changes the dead letters named, or all of them. */
    abstract static class Change extends RelayCommand {
        @Parameters(paramLabel = "ID", description = "Ids from `list` (default: all).")
        private List<Long> ids = new ArrayList<>();

        int change(String outcome, BiFunction<DeadLetters, List<Long>, Integer> change) {
            try (ToolContext tools = tools(false)) {
                int count = change.apply(new DeadLetters(tools.database()), ids);
                String done = Text.count(count, "dead letter") + " " + outcome;
                tools.ops.audit().record(AuditKind.OPERATOR_ACTION, null, done);
                out().println(done + ".");
                if (count < Set.copyOf(ids).size()) {
                    throw new OperatorError("not every id is a dead letter's; see `./relay dead-letters list`");
                }
            }
            return DONE;
        }
    }

    @Command(name = "retry", description = "Put them at the end of their queues. A running service sends them at once.")
    static final class Retry extends Change {
        @Override
        public Integer call() {
            return change("queued again", (dead, ids) -> dead.retry(ids, Instant.now()));
        }
    }

    @Command(name = "purge", description = "Delete them for good. Their events stay stored.")
    static final class Purge extends Change {
        @Override
        public Integer call() {
            return change("purged", DeadLetters::purge);
        }
    }
}
