package io.sorobanrelay.cli.inspect;

import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.telegram.BotApi;
import io.sorobanrelay.delivery.telegram.TelegramSender;
import io.sorobanrelay.ops.Redactor;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.watch.Watch;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Posts for {@code replay --send}, which has no database and so no outbox. It paces itself and retries a few times. */
final class DirectSender {
    private static final int RETRIES = 3;
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(4));

    private final BotApi api;
    private final Lookups lookups;
    private final TelegramSender channel;
    private final Redactor redactor;
    private final PrintStream warnings;
    private Duration wait = Duration.ZERO;

    DirectSender(Config config, ToolContext tools, PrintStream warnings) {
        this.api = tools.telegram();
        this.lookups = new Lookups(new ContractReader(tools.transport), null, tools.ops);
        this.channel = new TelegramSender(config, tools.ops.clock());
        this.redactor = tools.ops.redactor();
        this.warnings = warnings;
    }

    /** Whether there was something to post, and all of it was. */
    boolean send(List<OutboxMessage> messages) {
        List<OutboxMessage> forChats = messages.stream()
                .filter(message -> Destination.ofKey(message.destination()).isChat())
                .toList();
        return !forChats.isEmpty() && forChats.stream().filter(this::send).count() == forChats.size();
    }

    Map<String, ScVal> facts(Watch contract, DecodedEvent event) {
        return lookups.find(contract, List.of(event), List.of(), System.nanoTime())
                .apply(event);
    }

    private boolean send(OutboxMessage message) {
        Destination destination = Destination.ofKey(message.destination());
        String address = destination.address();
        boolean plain = false;
        for (int tries = 1; ; tries++) {
            try {
                Thread.sleep(wait.toMillis());
                wait = channel.pace(destination);
                api.call("sendMessage", TelegramSender.single(address, message, plain));
                return true;
            } catch (SendException e) {
                boolean again = true;
                if (e.failure() instanceof SendFailure.DestinationFault fault && !fault.needsOperator()) {
                    wait = Collections.max(List.of(fault.retryAfter(), BACKOFF.after(tries)));
                } else if (e.failure() instanceof SendFailure.Moved moved) {
                    address = moved.address();
                } else {
                    again = e.failure() instanceof SendFailure.MarkupRejected && !plain;
                    plain = true;
                }
                if (!again || tries > RETRIES) {
                    warnings.println("warning: " + message.eventName() + " of ledger " + message.ledger()
                            + " did not reach " + destination + ": " + redactor.describe(e));
                    return false;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
    }
}
