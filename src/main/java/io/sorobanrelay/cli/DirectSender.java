package io.sorobanrelay.cli;

import io.sorobanrelay.common.Backoff;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.ingest.Lookups;
import io.sorobanrelay.ops.Redactor;
import io.sorobanrelay.stellar.ContractReader;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.telegram.BotApi;
import io.sorobanrelay.telegram.TelegramChannel;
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
    private final TelegramChannel channel;
    private final Redactor redactor;
    private final PrintStream warnings;
    private Duration wait = Duration.ZERO;

    DirectSender(Config config, Toolbox tools, PrintStream warnings) {
        this.api = tools.telegram();
        this.lookups = new Lookups(new ContractReader(tools.transport), null, tools.ops);
        this.channel = new TelegramChannel(config, tools.ops.clock());
        this.redactor = tools.ops.redactor();
        this.warnings = warnings;
    }

    /** Whether there was something to post, and all of it was. */
    boolean send(List<Letter> letters) {
        List<Letter> forChats = letters.stream()
                .filter(letter -> Destination.ofKey(letter.destination()).isChat())
                .toList();
        return !forChats.isEmpty() && forChats.stream().filter(this::send).count() == forChats.size();
    }

    Map<String, ScVal> facts(Followed contract, DecodedEvent event) {
        return lookups.find(contract, List.of(event), List.of(), System.nanoTime())
                .apply(event);
    }

    private boolean send(Letter letter) {
        Destination destination = Destination.ofKey(letter.destination());
        String address = destination.address();
        boolean plain = false;
        for (int tries = 1; ; tries++) {
            try {
                Thread.sleep(wait.toMillis());
                wait = channel.pace(destination);
                api.call("sendMessage", TelegramChannel.single(address, letter, plain));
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
                    warnings.println("warning: " + letter.eventName() + " of ledger " + letter.ledger()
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
