package io.sorobanrelay.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.store.Dialect;
import java.util.HexFormat;

/** The column {@code tx}. A hash in hex is stored as its bytes, and anything else as its text, so that it comes back as it was. */
public final class TxHash {
    private static final int HASH_BYTES = 32;

    private TxHash() {}

    /** Text that is as long as a hash gains a space, which tells the two apart. */
    public static byte[] stored(String text) {
        if (text.length() == 2 * HASH_BYTES) {
            try {
                return HexFormat.of().parseHex(text);
            } catch (IllegalArgumentException e) {
                return text.getBytes(UTF_8);
            }
        }
        byte[] bytes = text.getBytes(UTF_8);
        return bytes.length == HASH_BYTES ? (text + " ").getBytes(UTF_8) : bytes;
    }

    static String text(byte[] bytes) {
        return bytes.length == HASH_BYTES ? HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8).strip();
    }

    /** The same in SQL, for a row of {@code events} that is named {@code e}. */
    public static String sql(Dialect dialect) {
        return "case when length(e.tx) = " + HASH_BYTES
                + (dialect == Dialect.SQLITE
                        ? " then lower(hex(e.tx)) else trim(cast(e.tx as text)) end"
                        : " then encode(e.tx, 'hex') else trim(convert_from(e.tx, 'UTF8') collate \"default\") end");
    }
}
