package io.sorobanrelay.cli;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.RpcFault;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The failure flags that {@code mock-rpc} and {@code demo} share. */
final class FaultFlags {
    private static final String KINDS = "error, http-500, rate-limit or stale-cursor";

    @Option(
            names = "--fail-events",
            paramLabel = "KIND",
            converter = Kind.class,
            description = "Fail getEvents: " + KINDS + ".")
    private @Nullable RpcFault events;

    @Option(
            names = "--fail-health",
            paramLabel = "KIND",
            converter = Kind.class,
            description = "Fail getHealth in the same ways.")
    private @Nullable RpcFault health;

    @Option(names = "--fail-rpc", description = "Same as --fail-events error.")
    private boolean error;

    @Option(names = "--rate-limit", description = "Same as --fail-events rate-limit.")
    private boolean rateLimit;

    @Option(
            names = "--stale-cursor",
            description = "Same as --fail-events stale-cursor: refuse every request that has a cursor.")
    private boolean staleCursor;

    @Option(
            names = "--fail-times",
            paramLabel = "N",
            description = "Recover after N failures (default: never, or 2 under demo --once).")
    private @Nullable Integer times;

    @Option(names = "--malformed", description = "End the scenario with an event that cannot be decoded.")
    boolean malformed;

    void applyTo(MockRpc rpc, int defaultTimes, RelayCommand command) {
        command.requireRange("--fail-times", times, 0, Integer.MAX_VALUE);
        List<RpcFault> chosen = Stream.of(
                        events,
                        error ? RpcFault.ERROR : null,
                        rateLimit ? RpcFault.RATE_LIMIT : null,
                        staleCursor ? RpcFault.STALE_CURSOR : null)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (chosen.size() > 1) {
            throw command.badUsage("getEvents can fail in only one way at a time");
        }
        int count = requireNonNullElse(times, defaultTimes);
        chosen.forEach(fault -> rpc.fail("getEvents", fault, count));
        if (health != null) {
            rpc.fail("getHealth", health, count);
        }
    }

    static final class Kind implements CommandLine.ITypeConverter<RpcFault> {
        @Override
        public RpcFault convert(String text) {
            try {
                return RpcFault.valueOf(text.toUpperCase(Locale.ROOT).replace('-', '_'));
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException("expected " + KINDS);
            }
        }
    }
}
