package io.sorobanrelay.plugin.mimir.report;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.alert.Openings;
import io.sorobanrelay.alert.firing.AlertMail;
import io.sorobanrelay.alert.firing.Firing;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Retry;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Wakeup;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Posts for {@code replay --send}, which has no database and so no outbox. It gives a message up after a few retries. */
record DirectSender(ToolContext tools, Lookups lookups, PrintStream warnings) {
    private static final int RETRIES = 3;

    DirectSender(ToolContext tools, PrintStream warnings) {
        this(
                tools,
                new Lookups(new ContractReader(tools.rpc), Openings.NONE, tools.tokens()::tokens, tools.ops),
                warnings);
    }

    /**
     * Whether there was something to post, and all of it was.
     *
     * @param firings what the event set off, in a definition with alerts
     */
    boolean announce(Alerting alerting, DecodedEvent event, List<Firing> firings) {
        Map<String, ScVal> facts = lookups.find(alerting, List.of(event), List.of(), System.nanoTime())
                .apply(event);
        Announcer announcer = new Announcer(tools.config);
        AlertMail mail = new AlertMail(announcer.renderer(), alerting, 0);
        List<OutboxMessage> messages = alerting.alerts().isEmpty()
                ? announcer.forChats(0, alerting, alerting.destinations(), event, facts)
                : firings.stream()
                        .flatMap(firing -> mail
                                .of(firing, event.raw().ledger(), any -> facts)
                                .to(alerting.destinations(firing.alert()))
                                .stream())
                        .filter(message -> tools.definitions
                                .senders()
                                .ofKey(message.destination())
                                .isChat())
                        .toList();
        return !messages.isEmpty() && messages.stream().filter(this::send).count() == messages.size();
    }

    private boolean send(OutboxMessage message) {
        Destination to = tools.definitions.senders().ofKey(message.destination());
        Pace pace = to.sender().pace();
        Retry retry = new Retry(Retry.Step.BACK_OFF, to.address(), Duration.ZERO);
        boolean plain = false;
        for (int tries = 1; ; tries++) {
            Moment due = tools.ops.moment().plus(retry.delay());
            Wakeup.awaitUntil(() -> !tools.ops.moment().isBefore(due) && pace.admit(to.address()), Duration.ofDays(30));
            Parcel parcel = Parcel.unqueued(to, retry.address(), message, plain, tools.ops.now());
            try {
                to.sender().send(parcel);
                return true;
            } catch (SendException e) {
                retry = Retry.after(e.failure(), parcel, tries);
                plain |= retry.step() == Retry.Step.SEND_PLAIN;
                if (tries > RETRIES
                        || retry.step() == Retry.Step.SPEND_ATTEMPT
                        || retry.step() == Retry.Step.AWAIT_OPERATOR) {
                    warnings.println("warning: " + message.eventName() + " of ledger " + message.ledger()
                            + " did not reach " + to + ": " + tools.ops.describe(e));
                    return false;
                }
            } finally {
                pace.sent(to.address(), Duration.ZERO);
                pace.released(to.address());
            }
        }
    }
}
