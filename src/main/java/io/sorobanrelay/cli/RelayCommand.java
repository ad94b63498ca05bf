package io.sorobanrelay.cli;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Logs;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has: its session, and a way to refuse a flag's value. */
public abstract class RelayCommand implements Callable<Integer> {
    public static final int DONE = 0;
    public static final int FAILED = 1;

    @Spec
    private @Nullable CommandSpec spec;

    private @Nullable Session session;

    public final void attach(Session session) {
        this.session = session;
    }

    public final Session session() {
        return requireNonNull(session);
    }

    public final PrintStream out() {
        return session().out();
    }

    public final PrintStream err() {
        return session().err();
    }

    /** Checked settings for a tool, whose log is warnings on stderr. */
    public final Config toolConfig(boolean mock) {
        Config config = session().config(mock);
        Logs.forTool(config);
        return config.check();
    }

    public final ToolContext tools(boolean mock) {
        return tools(toolConfig(mock));
    }

    public final ToolContext tools(Config config) {
        return new ToolContext(session().assembly(), config);
    }

    /** Under the mock profile, runs it against a Telegram that prints each message, unless the settings name another. */
    public static <T> T withTelegram(Config config, PrintStream printed, Function<Config, T> work) {
        if (!mocksTelegram(config)) {
            return work.apply(config);
        }
        try (MockTelegram telegram = MockTelegram.printingTo(printed)) {
            return work.apply(config.with(TelegramSettings.API_ROOT, telegram.url()));
        }
    }

    public final ParameterException badUsage(String message) {
        return new ParameterException(requireNonNull(spec).commandLine(), message);
    }

    public final void requireRange(String flag, @Nullable Number value, long min, long max) {
        if (value != null && (value.longValue() < min || value.longValue() > max)) {
            throw badUsage(flag + " must be from " + min + " to " + max);
        }
    }

    static boolean mocksTelegram(Config config) {
        return config.isMock() && !config.isSet(TelegramSettings.API_ROOT);
    }
}
