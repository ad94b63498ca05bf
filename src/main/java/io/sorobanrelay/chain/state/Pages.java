package io.sorobanrelay.chain.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.walk.Sieve;
import io.sorobanrelay.chain.rpc.EventPageReader;
import io.sorobanrelay.chain.rpc.Pager;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.util.List;

/** Pages of what is wanted. They come from getEvents, unless storage or calls are wanted, which only whole ledgers have. */
public final class Pages {
    /** One of Mainnet's ledgers is over a megabyte, and the RPC would give fifty. */
    private static final int LEDGERS_IN_A_PAGE = 5;

    /** A Mainnet ledger with gzip, times the ledgers of a day. */
    public static final String A_DAY_OF_LEDGERS =
            "about 4 GB a day on Mainnet, or 21 GB from an RPC that does not compress";

    private final RpcPool rpc;
    private final Pager pager;
    private volatile int ledgers = LEDGERS_IN_A_PAGE;
    private volatile long tip;

    /** @param largest the most events that getEvents is asked for */
    public Pages(RpcPool rpc, int largest) {
        this.rpc = rpc;
        this.pager = new Pager(new RpcSource(rpc), largest);
    }

    public Pager ofEvents() {
        return pager;
    }

    /** As {@link Pager#read}. */
    public EventPage read(List<String> readers, Selection selection, Position from, long throughLedger) {
        return selection.needsLedgers()
                ? ofLedgers(selection, from, throughLedger)
                : pager.read(readers, selection, from, throughLedger);
    }

    /** Asking for a ledger that has not closed is an error, and getLatestLedger carries a whole one, so the tip is found by getHealth. */
    public EventPage ofLedgers(Selection selection, Position from, long throughLedger) {
        if (from.readThrough() == null) {
            throw RpcException.unusable(
                    "whole ledgers cannot be read from a cursor in a form that this version cannot place");
        }
        long first = from.firstUnread();
        if (first > tip) {
            EventPage idle = idle(from);
            if (first > idle.latestLedger()) {
                return idle;
            }
        }
        ObjectNode params = Json.object().put("startLedger", first);
        long limit = first > throughLedger ? ledgers : Math.min(ledgers, throughLedger - first + 1);
        params.putObject("pagination").put("limit", limit);
        try {
            EventPage page =
                    rpc.call("getLedgers", params, new LedgerPageReader(from, Sieve.of(selection, rpc.network())));
            tip = page.latestLedger();
            // After a page that had no room for all that was sent, the rest would be downloaded in vain again.
            long whole = page.next().firstUnread() - first;
            ledgers = (int)
                    (page.full() && whole < limit
                            ? Math.max(1, whole)
                            : Math.min(
                                    LEDGERS_IN_A_PAGE,
                                    ledgers
                                            + (from.firstUnread()
                                                            > requireNonNull(from.readThrough())
                                                                    .ledger()
                                                    ? 1
                                                    : 0)));
            return page;
        } catch (RpcException e) {
            ledgers = e.kind() == RpcException.Kind.TOO_HEAVY ? 1 : ledgers;
            if (e.kind() == RpcException.Kind.UNSUPPORTED) {
                throw RpcException.unsupported(
                        "the RPC has no getLedgers, which `storage` and `calls` need; set STELLAR_RPC_URL to one that has");
            }
            // Behind one address, the node that told of the ledger may be ahead of the one that was asked for it.
            tip = e.window().map(LedgerWindow::latest).orElse(tip);
            return e.window()
                    .filter(held -> held.latest() == first - 1)
                    .map(held -> new EventPage(List.of(), from, false, held.latest(), null, null, null))
                    .orElseThrow(() -> e);
        }
    }

    private EventPage idle(Position from) {
        EventPage idle = rpc.call("getHealth", null, parser -> {
            JsonNode health = parser.readValueAsTree();
            if (health.path("latestLedger").asLong() < 1) {
                throw new IOException("it lacks latestLedger");
            }
            return new EventPage(
                    List.of(),
                    from,
                    false,
                    health.path("latestLedger").asLong(),
                    health.path("oldestLedger").asLong(1),
                    null,
                    EventPageReader.time(health.path("latestLedgerCloseTime")));
        });
        tip = idle.latestLedger();
        if (from.firstUnread() > idle.latestLedger() + 1) {
            throw RpcException.pastTheTip(new LedgerWindow(requireNonNull(idle.oldestLedger()), idle.latestLedger()));
        }
        return idle;
    }
}
