package io.sorobanrelay.chain.lake;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.sorobanrelay.chain.lake.walk.BatchInput;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.platform.common.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.jspecify.annotations.Nullable;

/** A zstd file, decompressed as it is read. It is for one thread, and one file after another. */
final class Unpacker implements ReadableByteChannel {
    private static final long MAX_FILE_BYTES = BatchInput.MAX_FILE_BYTES;

    /** Four times what the public lakes ask for. zstd would allow a file 128 MiB outside the heap. */
    private static final int MAX_WINDOW_BITS = 25;

    private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
    private final ByteBuffer packed = ByteBuffer.allocateDirect(128 << 10);

    /** Small, so that what has just been decompressed is still in the processor's cache when it is walked. */
    private final ByteBuffer unpacked = ByteBuffer.allocateDirect(128 << 10);

    private @Nullable ReadableByteChannel file;
    private boolean frameEnded;
    private long packedBytes;

    void open(LakeFiles.Content content) {
        release();
        zstd.reset();
        zstd.setLongMax(MAX_WINDOW_BITS);
        packed.limit(0);
        frameEnded = false;
        packedBytes = 0;
        try {
            file = content.open();
        } catch (IOException e) {
            throw LakeException.damaged(Causes.describe(e));
        }
    }

    /** The file's checksum has been checked once this has given -1. */
    @Override
    public int read(ByteBuffer into) throws IOException {
        unpacked.clear().limit(Math.min(unpacked.capacity(), into.remaining()));
        try {
            while (unpacked.position() == 0) {
                boolean more = packed.hasRemaining() || readPacked();
                if (!more && frameEnded) {
                    return -1;
                }
                frameEnded = zstd.decompressDirectByteBufferStream(unpacked, packed);
                if (!more && !frameEnded && unpacked.position() == 0) {
                    throw LakeException.damaged("the file is cut short");
                }
            }
        } catch (ZstdException e) {
            throw LakeException.damaged("zstd cannot decompress it: " + e.getMessage());
        }
        into.put(unpacked.flip());
        return unpacked.limit();
    }

    private boolean readPacked() throws IOException {
        int read = requireNonNull(file).read(packed.clear());
        packed.flip();
        packedBytes += packed.remaining();
        if (packedBytes > MAX_FILE_BYTES) {
            throw tooLarge();
        }
        return read >= 0;
    }

    /** Passes over the rest, for its checksum. */
    void drain() {
        ByteBuffer dropped = ByteBuffer.allocate(unpacked.capacity());
        try {
            for (long bytes = 0, more = 0; more >= 0; more = read(dropped.clear())) {
                bytes += more;
                if (bytes > MAX_FILE_BYTES) {
                    throw tooLarge();
                }
            }
        } catch (IOException e) {
            throw LakeException.damaged(Causes.describe(e));
        }
    }

    private static LakeException tooLarge() {
        return LakeException.damaged("it is over the limit of " + (MAX_FILE_BYTES >> 30) + " GiB a file");
    }

    @Override
    public boolean isOpen() {
        return file != null;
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
