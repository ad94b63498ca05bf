package io.sorobanrelay.cli;

import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Redactor;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** One run of the command line: where its settings come from and where its output goes. */
public record Session(
        Assembly assembly, Supplier<Config> settings, PrintStream out, PrintStream err, AtomicReference<Config> read) {
    public Session(Assembly assembly, Supplier<Config> settings, PrintStream out, PrintStream err) {
        this(assembly, settings, out, err, new AtomicReference<>());
    }

    /** Reads the settings, unchecked, and from then on keeps their secrets out of errors. */
    public Config config() {
        return read.updateAndGet(old -> settings.get());
    }

    /** @param mock as if MIMIR_PROFILE were {@code mock} */
    public Config config(boolean mock) {
        return mock ? config().with(Config.PROFILE, "mock") : config();
    }

    /** A failure that the operator can mend is one message. Only a bug gets a stack trace. */
    public void report(Throwable failure) {
        Redactor redactor = read.get() == null ? new Redactor(List.of()) : Redactor.of(read.get());
        String text = Causes.find(failure, OperatorError.class)
                .map(Throwable::getMessage)
                .or(() -> Causes.find(failure, RpcException.class).map(redactor::describe))
                .or(() -> Causes.find(failure, SQLException.class)
                        .map(e -> "the database failed: " + redactor.describe(e)))
                .or(() -> Causes.find(failure, IOException.class).map(redactor::describe))
                .orElseGet(() -> {
                    StringWriter trace = new StringWriter();
                    failure.printStackTrace(new PrintWriter(trace));
                    return trace.toString();
                });
        err.println("error: " + redactor.redact(text));
    }
}
