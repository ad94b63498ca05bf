package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of one transaction, from its diagnostics. A call that traps has no return, which is all that tells of a failure that its caller caught. */
final class CallTrace {
    private static final int DIAGNOSTIC = 2;
    private static final int ERROR = 2;
    private static final int BYTES = 13;
    private static final int SYMBOL = 15;
    private static final Xdr FN_CALL = Xdr.symbol("fn_call");
    private static final Xdr FN_RETURN = Xdr.symbol("fn_return");
    private static final Xdr RAISED = Xdr.symbol("error");
    private static final Xdr FAILED = Xdr.symbol("host_fn_failed");

    private final Window xdr;
    private final List<Frame> frames = new ArrayList<>();
    private final Deque<Frame> open = new ArrayDeque<>();

    /** By error, the first contract that gave it. Its callers pass it on as their own. */
    private final Map<Xdr, Xdr> raisers = new HashMap<>();

    private Xdr lastError = Xdr.VOID;
    private boolean hasDiagnostics;

    /** Each address is a contract value. */
    private static final class Frame {
        final Xdr caller;
        final Xdr callee;
        final Xdr function;
        final @Nullable Frame parent;

        /** Null unless it may be wanted. */
        Envelopes.@Nullable Call call;

        boolean returned;
        Xdr error = Xdr.VOID;

        /** Set once the transaction has ended. */
        boolean failed;

        Frame(Xdr caller, Xdr callee, Xdr function, @Nullable Frame parent) {
            this.caller = caller;
            this.callee = callee;
            this.function = function;
            this.parent = parent;
        }
    }

    CallTrace(Window xdr) {
        this.xdr = xdr;
    }

    boolean hasDiagnostics() {
        return hasDiagnostics;
    }

    /**
     * A flag, an extension, perhaps the contract that was running, a type, a version, the topics and the data. The host's own topics are short.
     *
     * @param withArguments false if its data must not be read
     * @return how many bytes of arguments it has kept
     */
    int take(int start, boolean withArguments) {
        hasDiagnostics = true;
        boolean inContract = xdr.int32(start + 8) == 1;
        int type = start + (inContract ? 44 : 12);
        int topics = xdr.int32(type + 8);
        // A contract's own events are here too, and can have any topics.
        if (xdr.int32(type) != DIAGNOSTIC || topics < 2 || !isSymbol(type + 12)) {
            return 0;
        }
        Xdr name = xdr.value(type + 12);
        int second = type + 12 + name.size();
        boolean isError = (name.equals(RAISED) || name.equals(FAILED)) && xdr.int32(second) == ERROR;
        if (!isError && !name.equals(FN_CALL) && !name.equals(FN_RETURN)) {
            return 0;
        }
        Xdr running = inContract ? Xdr.contract(xdr.copy(start + 12, type)) : Xdr.VOID;
        if (isError) {
            raised(running, xdr.value(second));
        } else if (name.equals(FN_RETURN) && isSymbol(second)) {
            returned(running, xdr.value(second));
        } else if (name.equals(FN_CALL)
                && topics == 3
                && xdr.int32(second) == BYTES
                && xdr.int32(second + 4) == 32
                && isSymbol(second + 40)) {
            return called(running, second + 8, withArguments);
        }
        return 0;
    }

    private boolean isSymbol(int at) {
        return xdr.int32(at) == SYMBOL && Integer.compareUnsigned(xdr.int32(at + 4), 32) <= 0;
    }

    private int called(Xdr caller, int callee, boolean withArguments) {
        while (!open.isEmpty() && !open.element().callee.equals(caller)) {
            open.pop();
        }
        Xdr contract = xdr.copy(callee, callee + 32);
        Frame frame = new Frame(caller, Xdr.contract(contract), xdr.value(callee + 32), open.peek());
        if (xdr.admits(callee)) {
            frame.call = new Envelopes.Call(
                    contract,
                    frame.function,
                    withArguments ? xdr.value(callee + 32 + frame.function.size()) : Observed.Call.LEFT_OUT);
        }
        frames.add(frame);
        open.push(frame);
        return frame.call == null ? 0 : frame.call.args().size();
    }

    private void returned(Xdr callee, Xdr function) {
        while (!open.isEmpty()) {
            Frame frame = open.pop();
            if (frame.callee.equals(callee) && frame.function.equals(function)) {
                frame.returned = true;
                return;
            }
        }
    }

    /** A call that could not even begin gets the error that its caller tells of. */
    private void raised(Xdr running, Xdr error) {
        lastError = error;
        raisers.putIfAbsent(error, running);
        for (Frame frame : open) {
            boolean isRunning = frame.callee.equals(running);
            frame.error = isRunning || frame.error.equals(Xdr.VOID) ? error : frame.error;
            if (isRunning) {
                break;
            }
        }
    }

    /** Gives each wanted call with its number. */
    interface Taker {
        void take(Xdr contract, int number, Observed.Call call);
    }

    void finish(boolean succeeded, Xdr source, Taker taker) {
        for (int number = 0; number < frames.size(); number++) {
            Frame frame = frames.get(number);
            Frame parent = frame.parent;
            frame.failed = parent == null ? !succeeded : parent.failed || !frame.returned;
            if (!frame.failed) {
                frame.error = Xdr.VOID;
            } else if (parent == null || frame.returned || frame.error.equals(Xdr.VOID)) {
                frame.error = parent == null ? lastError : parent.error;
            }
            if (frame.call != null) {
                taker.take(
                        frame.call.contract(),
                        number,
                        new Observed.Call(
                                frame.function,
                                frame.call.args(),
                                source,
                                frame.caller,
                                frame.failed,
                                frame.error,
                                raisers.getOrDefault(frame.error, Xdr.VOID)));
            }
        }
    }
}
