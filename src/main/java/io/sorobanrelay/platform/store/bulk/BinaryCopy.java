package io.sorobanrelay.platform.store.bulk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.store.Query;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;

/** Sends rows in PostgreSQL's binary COPY format. The server takes in each buffer while the next is filled. */
final class BinaryCopy {
    /** The signature, no flags and no extension. */
    private static final byte[] HEADER = Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(ISO_8859_1), 19);

    private static final int NONE = -1;

    private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10).put(HEADER);
    private final CopyIn copy;

    private BinaryCopy(CopyIn copy) {
        this.copy = copy;
    }

    /** @param target a table and its columns */
    static void send(Connection connection, String target, List<List<@Nullable Object>> rows) throws SQLException {
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("copy " + target + " from stdin (format binary)");
        try {
            new BinaryCopy(copy).send(rows);
        } finally {
            // The driver would have the rollback wait for good for a copy that is still open.
            if (copy.isActive()) {
                connection.abort(Runnable::run);
            }
        }
    }

    private void send(List<List<@Nullable Object>> rows) throws SQLException {
        for (List<@Nullable Object> row : rows) {
            room(Short.BYTES).putShort((short) row.size());
            for (Object value : row) {
                field(Query.storable(value));
            }
        }
        room(Short.BYTES).putShort((short) NONE);
        flush();
        copy.endCopy();
    }

    private void field(@Nullable Object value) throws SQLException {
        ByteBuffer out = room(Integer.BYTES + Long.BYTES);
        if (value == null) {
            out.putInt(NONE);
        } else if (value instanceof Long number) {
            out.putInt(Long.BYTES).putLong(number);
        } else if (value instanceof Integer number) {
            out.putInt(Integer.BYTES).putInt(number);
        } else if (value instanceof Boolean flag) {
            out.putInt(1).put((byte) (flag ? 1 : 0));
        } else {
            byte[] bytes = value instanceof byte[] given
                    ? given
                    : value instanceof BigDecimal number
                            ? ByteConverter.numeric(number)
                            : ((String) value).getBytes(UTF_8);
            out.putInt(bytes.length);
            if (bytes.length <= out.remaining()) {
                out.put(bytes);
            } else {
                flush();
                copy.writeToCopy(bytes, 0, bytes.length);
            }
        }
    }

    private ByteBuffer room(int bytes) throws SQLException {
        if (buffer.remaining() < bytes) {
            flush();
        }
        return buffer;
    }

    private void flush() throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
