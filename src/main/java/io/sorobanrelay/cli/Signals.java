package io.sorobanrelay.cli;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * SIGINT and SIGTERM: the first asks for a clean stop, the second ends the process at once. A shutdown hook could do
 * neither, as it cannot choose the exit code or see a second signal.
 */
final class Signals {
    private Signals() {}

    /** Completes at the first signal, with its name. */
    static CompletableFuture<String> stopRequested() {
        CompletableFuture<String> requested = new CompletableFuture<>();
        Map.of("INT", 130, "TERM", 143)
                .forEach((name, exitCode) -> handle(name, () -> {
                    if (!requested.complete("SIG" + name)) {
                        Runtime.getRuntime().halt(exitCode);
                    }
                }));
        return requested;
    }

    /** Ends the process with exit code 1 if it is still here after this long. */
    static void haltAfter(Duration limit) {
        CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
    }

    // Every JDK exports sun.misc.Signal, but naming it draws a compiler warning that cannot be suppressed.
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy =
                    Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, (self, method, args) -> {
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot handle SIG" + name, e);
        }
    }
}
