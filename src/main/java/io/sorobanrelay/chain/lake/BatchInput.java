package io.sorobanrelay.chain.lake;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.sorobanrelay.platform.common.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * The XDR of a batch file, decompressed as it is read. It holds one window of it, however large the file is or claims to be.
 * It is for one thread, and one file after another.
 */
final class BatchInput implements AutoCloseable {
    /** Over a hundred times a busy ledger of Mainnet. */
    static final int MAX_LEDGER_BYTES = 256 << 20;

    private static final long MAX_FILE_BYTES = 2L << 30;
    /** Four times what the public lakes ask for. zstd would allow a file 128 MiB outside the heap. */
    private static final int MAX_ZSTD_WINDOW_BITS = 25;
    /** Which is also the most that one event can take. */
    private static final int WINDOW_BYTES = 1 << 20;

    private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
    private final ByteBuffer packed = ByteBuffer.allocateDirect(128 << 10);
    /** Small, so that what has just been decompressed is still in the processor's cache when it is walked. */
    private final ByteBuffer unpacked = ByteBuffer.allocateDirect(128 << 10);

    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES);
    private @Nullable ReadableByteChannel file;
    private boolean frameEnded;
    private long packedBytes;
    private int position;
    private int end;
    /** From here on the window is kept; -1 for nowhere. */
    private int pinned;
    /** How many bytes came before the window. */
    private long passed;

    private long allowed;

    void open(LakeFiles.Content content) {
        release();
        zstd.reset();
        zstd.setLongMax(MAX_ZSTD_WINDOW_BITS);
        packed.limit(0);
        frameEnded = false;
        packedBytes = 0;
        position = 0;
        end = 0;
        pinned = -1;
        passed = 0;
        allowed = MAX_FILE_BYTES;
        try {
            file = content.open();
        } catch (IOException e) {
            throw LakeException.damaged(Causes.describe(e));
        }
    }

    void beginLedger() {
        allowed = Math.min(MAX_FILE_BYTES, passed + position + MAX_LEDGER_BYTES);
    }

    int int32() {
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
    }

    /** Gives where the pin is now. All that was read since can be read again without the window moving. */
    int unpin() {
        int at = pinned;
        pinned = -1;
        return at;
    }

    /** A file's checksum comes last, so nothing that was read from it can be trusted before this. */
    void requireEnd() {
        if (position < end || inflate()) {
            throw LakeException.damaged("bytes follow its last ledger");
        }
    }

    /** Passes over the rest, for its checksum. */
    void drain() {
        do {
            position = end;
        } while (inflate());
    }

    /** Adds to the window, unless the file has ended. */
    private boolean inflate() {
        int dropped = pinned < 0 ? position : pinned;
        window.limit(end).position(dropped).compact();
        passed += dropped;
        position -= dropped;
        end -= dropped;
        pinned = Math.min(pinned, 0);
        if (!window.hasRemaining()) {
            throw LakeException.damaged("an event is over the limit of " + (WINDOW_BYTES >> 20) + " MiB");
        }
        if (passed + end > allowed) {
            throw LakeException.damaged("it is over the limit of " + (MAX_LEDGER_BYTES >> 20) + " MiB a ledger, or "
                    + (MAX_FILE_BYTES >> 30) + " GiB a file");
        }
        unpacked.clear().limit(Math.min(unpacked.capacity(), window.remaining()));
        try {
            while (unpacked.position() == 0) {
                boolean more = packed.hasRemaining() || readPacked();
                if (!more && frameEnded) {
                    return false;
                }
                frameEnded = zstd.decompressDirectByteBufferStream(unpacked, packed);
                if (!more && !frameEnded && unpacked.position() == 0) {
                    throw LakeException.damaged("the file is cut short");
                }
            }
        } catch (ZstdException e) {
            throw LakeException.damaged("zstd cannot decompress it: " + e.getMessage());
        } catch (IOException e) {
            throw LakeException.damaged(Causes.describe(e));
        }
        end = window.put(unpacked.flip()).position();
        return true;
    }

    private boolean readPacked() throws IOException {
        int read = requireNonNull(file).read(packed.clear());
        packed.flip();
        packedBytes += packed.remaining();
        if (packedBytes > MAX_FILE_BYTES) {
            throw LakeException.damaged("it is over the limit of " + (MAX_FILE_BYTES >> 30) + " GiB a file");
        }
        return read >= 0;
    }

    /** Closes the file. */
    void release() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            file = null;
        }
    }

    @Override
    public void close() {
        release();
        zstd.close();
    }
}
