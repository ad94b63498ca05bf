package io.sorobanrelay.app;

import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.LifecycleStrategy;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.LifecycleStrategySupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs, in one line, the work that a route had in hand when it was stopped by force. Camel interrupts that work and
 * skips the route's error handler, so the failure would reach the log with a stack trace, as a bug does.
 */
record CutShort(DefaultConsumer consumer, ExceptionHandler whileRunning) implements ExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(CutShort.class);

    static LifecycleStrategy forEveryRoute() {
        return new LifecycleStrategySupport() {
            @Override
            public void onServiceAdd(CamelContext camel, Service service, @Nullable Route route) {
                if (service instanceof DefaultConsumer consumer
                        && !(consumer.getExceptionHandler() instanceof CutShort)) {
                    consumer.setExceptionHandler(new CutShort(consumer, consumer.getExceptionHandler()));
                }
            }
        };
    }

    @Override
    public void handleException(Throwable failure) {
        handleException(null, null, failure);
    }

    @Override
    public void handleException(@Nullable String message, Throwable failure) {
        handleException(message, null, failure);
    }

    @Override
    public void handleException(@Nullable String message, @Nullable Exchange exchange, Throwable failure) {
        if (consumer.isStarted()) {
            whileRunning.handleException(message, exchange, failure);
        } else {
            LOG.info("{} was stopped before its work was done: {}", consumer.getRouteId(), failure.toString());
        }
    }
}
