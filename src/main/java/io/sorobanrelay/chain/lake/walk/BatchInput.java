package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.platform.common.Causes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;

/** The XDR of some ledgers. It holds one window of it, however large that is or claims to be. It is for one thread. */
public final class BatchInput {
    /** Over a hundred times a busy ledger of Mainnet. */
    static final int MAX_LEDGER_BYTES = 256 << 20;

    public static final long MAX_FILE_BYTES = 2L << 30;

    /** Which is also the most that one event can take. */
    private static final int WINDOW_BYTES = 1 << 20;

    /** Of what is pinned by its head. */
    private static final int HEAD_BYTES = 512;

    private final ReadableByteChannel source;
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES);

    private int position;
    private int end;
    /** From here on the window is kept; -1 for nowhere. */
    private int pinned;

    private boolean headSuffices;
    private boolean isCut;
    /** How many bytes came before the window. */
    private long passed;

    private long allowed;

    public BatchInput(ReadableByteChannel source) {
        this.source = source;
        rewind();
    }

    /** Once its source has begun another file. */
    public void rewind() {
        position = 0;
        end = 0;
        pinned = -1;
        passed = 0;
        allowed = MAX_FILE_BYTES;
    }

    void beginLedger() {
        allowed = Math.min(MAX_FILE_BYTES, passed + position + MAX_LEDGER_BYTES);
    }

    public int int32() {
        int at = have(position, 4);
        position = at + 4;
        return window.getInt(at);
    }

    ByteBuffer window() {
        return window;
    }

    int end() {
        return end;
    }

    int position() {
        return position;
    }

    /** Takes the position back from a caller that has kept its own. */
    void moveTo(int at) {
        position = have(at, 0);
    }

    /**
     * Makes so many bytes readable in {@link #window}, and gives where they are then.
     *
     * @param at in the window, or past its end
     */
    int have(long at, int bytes) {
        return at <= end - bytes ? (int) at : moveOn(at, bytes);
    }

    private int moveOn(long at, int bytes) {
        long offset = passed + at;
        while (offset - passed > end - bytes) {
            position = (int) Math.min(end, offset - passed);
            if (!inflate()) {
                throw LakeException.damaged("its XDR is cut short");
            }
        }
        return (int) (offset - passed);
    }

    /** Keeps the window from here on. */
    void pin(int at) {
        pinned = at;
        headSuffices = false;
        isCut = false;
    }

    /** The same, but of what is larger than the window only the first bytes are kept. */
    void pinHead(int at) {
        pin(at);
        headSuffices = true;
    }

    /** Whether only the head is left of what was last pinned. */
    boolean isCut() {
        return isCut;
    }

    int sincePin(int at) {
        return at - pinned;
    }

    /** Gives where the pin is now. All that was read since can be read again without the window moving. */
    int unpin() {
        int at = pinned;
        pinned = -1;
        return at;
    }

    /** A file's checksum comes last, so nothing that was read from it can be trusted before this. */
    public void requireEnd() {
        if (position < end || inflate()) {
            throw LakeException.damaged("bytes follow its last ledger");
        }
    }

    /** Adds to the window, unless the file has ended. */
    private boolean inflate() {
        int dropped = pinned < 0 ? position : pinned;
        window.limit(end).position(dropped).compact();
        passed += dropped;
        position -= dropped;
        end -= dropped;
        pinned = Math.min(pinned, 0);
        if (!window.hasRemaining() && headSuffices) {
            window.put(HEAD_BYTES, window, position, end - position).position(HEAD_BYTES + end - position);
            passed += position - HEAD_BYTES;
            end = window.position();
            position = HEAD_BYTES;
            isCut = true;
        }
        if (!window.hasRemaining()) {
            throw LakeException.damaged("an event is over the limit of " + (WINDOW_BYTES >> 20) + " MiB");
        }
        if (passed + end > allowed) {
            throw LakeException.damaged("it is over the limit of " + (MAX_LEDGER_BYTES >> 20) + " MiB a ledger, or "
                    + (MAX_FILE_BYTES >> 30) + " GiB a file");
        }
        try {
            if (source.read(window) < 0) {
                return false;
            }
        } catch (IOException e) {
            throw LakeException.damaged(Causes.describe(e));
        }
        end = window.position();
        return true;
    }
}
