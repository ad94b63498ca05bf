package io.sorobanrelay.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.OperatorError;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.source.Pager;
import io.sorobanrelay.source.RpcException;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.source.RpcSource;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.EventPage;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.stellar.Network;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RawEvent;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The chain as a tool reads it: directly, with no database. */
final class EventScanner {
    /** The bot's page size, so that a budget of pages means what it did. */
    private static final int PAGE_LIMIT = 200;

    private final Pager pager;
    private final String origin;
    private final Network network;
    private final LedgerWindow window;

    /** How a walk went. It is truncated when its pages ran out before its range did. */
    record Walk(
            @Nullable Long startLedger,
            boolean startClamped,
            int pages,
            int duplicates,
            boolean truncated,
            Position end) {}

    EventScanner(ToolContext tools, PrintStream warnings) {
        Config config = tools.config;
        pager = new Pager(tools.assembly.sources(tools.rpc), PAGE_LIMIT);
        window = pager.window();
        origin = tools.rpc.inUse();
        network = new Network(new RpcSource(tools.rpc).passphrase());
        if (!network.equals(config.get(RpcSettings.NETWORK))) {
            warnings.println("warning: the RPC serves the " + network.label() + " network, but the settings name "
                    + config.get(RpcSettings.NETWORK).label());
        }
    }

    LedgerWindow window() {
        return window;
    }

    /** The keys that begin every report. */
    ObjectNode report(String format) {
        return Json.object()
                .put("format", format)
                .put("network", network.label())
                .put("rpcUrl", origin);
    }

    /** Gives each event from the position through the ledger, once and in order. A start below the floor is raised. */
    Walk walk(String contractId, Position from, long throughLedger, int maxPages, Consumer<RawEvent> visitor) {
        Long asked = from.knownLedger();
        if (asked != null && asked > window.latest()) {
            throw new OperatorError("ledger " + asked + " is past the chain's tip, " + window.latest());
        }
        Position start = asked != null && asked < window.oldest() ? new Position.FromLedger(window.oldest()) : from;
        Position position = start;
        Set<String> previous = Set.of();
        int duplicates = 0;
        for (int pages = 1; ; pages++) {
            EventPage page;
            try {
                page = pager.read(List.of(contractId), position);
            } catch (RpcException e) {
                // The floor rises with every ledger, so it may have passed the start since getHealth.
                start = new Position.FromLedger(
                        (pages == 1 ? e.floorAbove(start) : Optional.<Long>empty()).orElseThrow(() -> e));
                position = start;
                page = pager.read(List.of(contractId), position);
            }
            Set<String> keys = new HashSet<>();
            for (RawEvent event : page.events()) {
                if (!keys.add(event.key()) || previous.contains(event.key()) || position.covers(event)) {
                    duplicates++;
                } else if (event.ledger() <= throughLedger) {
                    visitor.accept(event);
                }
            }
            previous = keys;
            boolean last = page.isLast(position);
            position = position.advanceTo(page.next());
            EventId read = position.readThrough();
            boolean done =
                    last || (read != null && !EventId.endOf(throughLedger).isAfter(read));
            if (done || pages == maxPages) {
                return new Walk(start.knownLedger(), !start.equals(from), pages, duplicates, !done, position);
            }
        }
    }
}
