package io.sorobanrelay.chain.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.lake.walk.LedgerWalker;
import io.sorobanrelay.chain.lake.walk.Sieve;
import io.sorobanrelay.chain.rpc.EventPageReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcTransport;
import io.sorobanrelay.platform.common.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import okio.Buffer;

/** Reads a getLedgers result as it arrives. It holds one ledger at a time, and that one once. */
final class LedgerPageReader implements RpcTransport.ResultReader<EventPage> {
    private static final long MAX_LEDGER_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

    private final Position from;
    private final Sieve sieve;

    LedgerPageReader(Position from, Sieve sieve) {
        this.from = from;
        this.sieve = sieve;
    }

    @Override
    public boolean streams() {
        return true;
    }

    /** What has been taken from one reply. */
    private final class Taken {
        final List<RawEvent> events = new ArrayList<>();
        Position next = from;
        long bytes;
        long untraced;

        boolean isFull() {
            return bytes >= RpcTransport.MAX_REPLY_BYTES;
        }

        /** A ledger with more wanted events than a page holds ends the page, and is fetched again for the rest. */
        void add(JsonParser base64) throws IOException {
            long ledger = next.firstUnread();
            LedgerWalker.Walked walked = walk(base64, ledger);
            untraced = walked.untraced() ? ledger : untraced;
            for (RawEvent event : walked.events()) {
                if (isFull()) {
                    return;
                } else if (!from.covers(event)) {
                    events.add(event);
                    bytes += event.bytes();
                    next = new Position.After(requireNonNull(event.id()));
                }
            }
            next = new Position.After(EventId.endOf(ledger));
        }
    }

    @Override
    public EventPage read(JsonParser parser) throws IOException {
        Taken taken = new Taken();
        ObjectNode rest = Json.object();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            if (value == JsonToken.START_ARRAY && field.equals("ledgers")) {
                while (parser.nextToken() == JsonToken.START_OBJECT) {
                    ledger(parser, taken);
                }
            } else if (value != null && value.isScalarValue()) {
                rest.set(field, parser.readValueAsTree());
            } else {
                parser.skipChildren();
            }
        }
        long latest = rest.path("latestLedger").asLong();
        if (latest < requireNonNull(taken.next.readThrough()).ledger() || taken.next.equals(from)) {
            throw RpcException.unusable("getLedgers gave an unusable reply: it lacks ledger " + from.firstUnread()
                    + ", or a latestLedger that is as late");
        }
        // A node with a lake behind it has ledgers below the oldest that it tells of.
        long oldest = rest.path("oldestLedger").asLong();
        return new EventPage(
                taken.events,
                taken.next,
                taken.next.firstUnread() <= latest,
                latest,
                oldest > 0 ? oldest : null,
                oldest <= from.firstUnread() ? EventPageReader.time(rest.path("oldestLedgerCloseTime")) : null,
                EventPageReader.time(rest.path("latestLedgerCloseTime")),
                taken.untraced);
    }

    private static void ledger(JsonParser parser, Taken taken) throws IOException {
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.VALUE_STRING && field.equals("metadataXdr") && !taken.isFull()) {
                taken.add(parser);
            }
            parser.skipChildren();
        }
    }

    /** The parser pushes and the walker pulls, so the ledger waits in a buffer. That grows and shrinks a segment at a time. */
    private LedgerWalker.Walked walk(JsonParser base64, long ledger) throws IOException {
        try (Buffer xdr = new Buffer()) {
            base64.readBinaryValue(new OutputStream() {
                @Override
                public void write(int one) {
                    xdr.writeByte(one);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) {
                    if (xdr.write(bytes, offset, length).size() > MAX_LEDGER_BYTES) {
                        throw RpcException.unusable("ledger " + ledger + " is over " + (MAX_LEDGER_BYTES >> 20)
                                + " MiB, which is all that this heap allows");
                    }
                }
            });
            return LedgerWalker.walk(xdr, ledger, sieve);
        } catch (LakeException | IllegalArgumentException e) {
            throw RpcException.unusable("ledger " + ledger + " from getLedgers cannot be read: " + e.getMessage());
        }
    }
}
