package io.sorobanrelay.cli.oncall;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.firing.TestMail;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.cli.RelayCommand;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Senders;
import io.sorobanrelay.platform.common.OperatorError;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send-test",
        description =
                "Send a message that is marked as a test to each destination of a definition or an alert, and say how each went.")
public final class SendTestCommand extends RelayCommand {
    @Parameters(
            paramLabel = "CONTRACT[/ALERT]",
            description = "A definition's name, with or without one of its alerts.")
    private String target = "";

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock.")
    private boolean mock;

    @Override
    public Integer call() {
        try (ToolContext tools = tools(mock);
                CamelRuntime camel = new CamelRuntime()) {
            Target named = Target.of(target, tools.catalog(), this);
            TestMail mail =
                    new TestMail(new MessageRenderer(tools.config), named.alerting(), named.alert(), tools.ops.now());
            if (named.destinations().isEmpty()) {
                throw new OperatorError(target + " has no destination; give its file some under `destinations`");
            }
            Senders senders = tools.definitions.senders();
            camel.startForSending(tools.config, senders, named.destinations());
            try {
                List<Destination> failed = named.destinations().stream()
                        .filter(to -> !send(tools, to, mail.to(to)))
                        .toList();
                return failed.isEmpty() ? DONE : FAILED;
            } finally {
                senders.close();
            }
        }
    }

    /** It tries once, and says whether all arrived. */
    private boolean send(ToolContext tools, Destination to, List<OutboxMessage> messages) {
        try {
            if (!to.isReached()) {
                throw new SendException(
                        SendFailure.DestinationFault.passing("its settings are missing; `relay doctor` names them"));
            }
            messages.forEach(
                    message -> to.sender().send(Parcel.unqueued(to, to.address(), message, false, tools.ops.now())));
            out().println("ok    " + to
                    + (to.sender().keepsIncidents() ? ": an incident is open; resolve it by hand" : ""));
            return true;
        } catch (SendException e) {
            out().println("FAIL  " + to + ": " + tools.ops.describe(e));
            return false;
        }
    }
}
