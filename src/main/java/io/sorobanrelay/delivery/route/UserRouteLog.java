package io.sorobanrelay.delivery.route;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.ops.Redactor;
import org.apache.camel.CamelContext;
import org.apache.camel.Service;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;

/**
 * Camel itself logs the failures that come back to no caller, such as a timer's or a failed {@code onException}'s,
 * with their endpoints' addresses. While it runs own routes, its lines are written again without them.
 */
final class UserRouteLog extends TurboFilter implements Service {
    private static final org.slf4j.Logger LOG = LoggerFactory.getLogger(UserRouteLog.class);

    private final LoggerContext logs = (LoggerContext) LoggerFactory.getILoggerFactory();

    static void attachTo(CamelContext camel) {
        try {
            camel.addService(new UserRouteLog(), true, true);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void start() {
        super.start();
        logs.getTurboFilterList().addIfAbsent(this);
    }

    @Override
    public void stop() {
        logs.getTurboFilterList().remove(this);
        super.stop();
    }

    @Override
    public FilterReply decide(
            @Nullable Marker marker,
            Logger logger,
            Level level,
            @Nullable String format,
            Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        // With no format, the logger is only being asked whether the level is on.
        if (format == null
                || !level.isGreaterOrEqual(logger.getEffectiveLevel())
                || !logger.getName().startsWith("org.apache.camel.")) {
            return FilterReply.NEUTRAL;
        }
        FormattingTuple line = MessageFormatter.arrayFormat(format, arguments);
        Throwable cause = thrown == null ? line.getThrowable() : thrown;
        LOG.atLevel(org.slf4j.event.Level.valueOf(level.toString()))
                .log(Redactor.withoutAddresses(
                        line.getMessage() + (cause == null ? "" : ": " + Causes.describe(cause))));
        return FilterReply.DENY;
    }
}
