package io.sorobanrelay.platform.ops;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.config.Config;
import java.io.PrintStream;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up logging. Logback finds this class as a service, which spares it a search for XML at start-up. */
public final class Logs extends ContextAwareBase implements Configurator {
    /** The key under which a poll's id joins its log lines. */
    public static final String CORRELATION_ID = "correlationId";

    @Override
    public ExecutionStatus configure(LoggerContext context) {
        install(context, Level.WARN, new LogLineEncoder(false, new Redactor(List.of())), System.err);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    /** The service's log. */
    public static void forService(Config config, PrintStream out) {
        boolean json = config.find(OpsSettings.LOG_FORMAT).map("json"::equals).orElse(!Host.isTerminal());
        // Nothing is logged as fatal: an error that ends the process goes to stderr whatever the level.
        Level level = Level.toLevel(config.get(OpsSettings.LOG_LEVEL), Level.OFF);
        install(context(), level, new LogLineEncoder(json, Redactor.of(config)), out);
    }

    /** A tool's log: warnings on stderr, so that stdout holds only its result. */
    public static void forTool(Config config) {
        install(context(), Level.WARN, new LogLineEncoder(false, Redactor.of(config)), System.err);
    }

    /** Copies the service's log into the buffer, until the returned action is run. Requests would crowd out the rest. */
    public static Runnable copyInto(LogBuffer buffer) {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (!event.getLoggerName().endsWith(".http.RequestFilter")) {
                    buffer.add(event.getLevel().toString(), String.valueOf(event.getFormattedMessage()));
                }
            }
        };
        appender.start();
        var root = context().getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        return () -> root.detachAppender(appender);
    }

    private static LoggerContext context() {
        return (LoggerContext) LoggerFactory.getILoggerFactory();
    }

    private static void install(LoggerContext context, Level level, LogLineEncoder encoder, PrintStream out) {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                out.writeBytes(encoder.encode(event));
                out.flush();
            }
        };
        appender.setContext(context);
        appender.start();
        var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
        // Below warnings, libraries log message bodies and addresses.
        root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
        context.getLogger("io.sorobanrelay").setLevel(level);
        // Their failures reach the relay as exceptions and are reported once, there.
        context.getLogger("com.zaxxer.hikari").setLevel(Level.OFF);
        context.getLogger("org.flywaydb").setLevel(Level.OFF);
        context.getLogger("org.apache.kafka").setLevel(Level.OFF);
        context.getLogger("org.apache.camel.processor.errorhandler.DefaultErrorHandler")
                .setLevel(Level.OFF);
    }
}
