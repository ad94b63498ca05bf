package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/** Builds the storage changes and the calls that a sieve admits, from the marks that {@link LedgerWalker} passes it. */
final class StateWalker {
    /** Twice a whole transaction. A contract can pass on far more, and anyone can have it do so, which must not stop the reading. */
    private static final int MAX_CALL_BYTES = 256 << 10;

    /** In one ledger. */
    private static final int MAX_ARGUMENT_BYTES = 4 << 20;

    private final BatchInput in;
    private final Window xdr;
    private final long ledger;
    private final Consumer<RawEvent> taker;
    private final StorageChanges changes;
    private final Envelopes envelopes;

    /** The failed calls of transactions that have no diagnostics. Where others have some, these never began. */
    private final List<RawEvent> unbegun = new ArrayList<>();

    private Transaction transaction = new Transaction(0, new byte[0], Instant.EPOCH, false);
    private CallTrace trace;
    private long argumentBytes;
    private boolean inAChange;
    private boolean sawDiagnostics;
    private boolean untraced;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Transaction(int number, byte[] hash, Instant closedAt, boolean succeeded) {
        Observed.Site site(String contractId, EventId id) {
            return new Observed.Site(contractId, id, closedAt, HexFormat.of().formatHex(hash));
        }
    }

    StateWalker(BatchInput in, Window xdr, long ledger, Sieve sieve, Consumer<RawEvent> taker) {
        this.in = in;
        this.xdr = xdr;
        this.ledger = ledger;
        this.taker = event -> {
            if (sieve.state.wanted().test(event)) {
                taker.accept(event);
            }
        };
        this.changes = new StorageChanges(xdr);
        this.envelopes = new Envelopes(xdr, sieve.network);
        this.trace = new CallTrace(xdr);
    }

    void begin(Transaction next) {
        endTransaction();
        transaction = next;
    }

    void look(XdrType.Mark mark, int at, int operation) {
        switch (mark) {
            case CHANGE -> {
                inAChange = changes.isOfAContract(at);
                if (inAChange) {
                    in.pin(at);
                }
            }
            case CHANGED -> {
                if (inAChange) {
                    changes.take(in.unpin());
                }
            }
            case CHANGES ->
                changes.finish(
                        (contractId, entry, key) -> transaction.site(
                                contractId,
                                Observed.changeId(ledger, transaction.number(), operation, entry, key)
                                        .orElseThrow(() -> LakeException.damaged(
                                                "an operation writes more entries than an id can count"))),
                        taker);
            case ENVELOPE, BUMP -> {
                in.pin(at);
                envelopes.begin(mark == XdrType.Mark.BUMP);
            }
            case SIGNED -> {
                if (envelopes.signed()) {
                    envelopes.finish(in.unpin(), at);
                }
            }
            case DIAGNOSTIC -> in.pinHead(at);
            case DIAGNOSED -> {
                int start = in.unpin();
                argumentBytes += trace.take(
                        start, !in.isCut() && at - start <= MAX_CALL_BYTES && argumentBytes <= MAX_ARGUMENT_BYTES);
            }
            default -> envelopes.note(mark, in.sincePin(at));
        }
    }

    /** With no diagnostics, only the call in the envelope can be seen. */
    private void endTransaction() {
        Envelopes.Invocation sent = envelopes.of(transaction.hash());
        if (trace.hasDiagnostics()) {
            sawDiagnostics = true;
            trace.finish(
                    transaction.succeeded(),
                    sent == null ? Xdr.VOID : sent.source(),
                    (contract, number, call) -> taker.accept(event(contract, number, call)));
            trace = new CallTrace(xdr);
        } else if (sent != null) {
            untraced |= transaction.succeeded();
            Envelopes.Call call = sent.call();
            if (call != null) {
                RawEvent event = event(
                        call.contract(),
                        0,
                        new Observed.Call(
                                call.function(),
                                call.args(),
                                sent.source(),
                                Xdr.VOID,
                                !transaction.succeeded(),
                                Xdr.VOID,
                                Xdr.VOID));
                (transaction.succeeded() ? taker : (Consumer<RawEvent>) unbegun::add).accept(event);
            }
        }
    }

    private RawEvent event(Xdr contract, int number, Observed.Call call) {
        return call.at(
                transaction.site(Window.contractId(contract), Observed.callId(ledger, transaction.number(), number)));
    }

    /** Ends the ledger, and says whether it lacked the diagnostics of a transaction that ran. */
    boolean finish() {
        endTransaction();
        if (!sawDiagnostics) {
            unbegun.forEach(taker);
        }
        return untraced;
    }
}
