package io.sorobanrelay.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.platform.store.Dialect;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns {@code xdr} and {@code tx}. What an RPC gives is nearly always base64 and hex, and is stored as the bytes that those
 * stand for. Anything else is stored as its text, so that it comes back as it was.
 */
public final class EventBytes {
    private static final int HASH_BYTES = 32;
    private static final int MORE = 0x80;

    /**
     * How XDR values commonly begin, the longest first: an account, a small i128, a contract, a short symbol, a short string, and any
     * value. They are mostly zeros, and a fifth of a transfer. Stored rows hold places in this list, so it cannot change.
     */
    private static final List<byte[]> BEGINNINGS = Stream.of(
                    "000000120000000000000000",
                    "0000000a0000000000000000",
                    "0000001200000001",
                    "0000000f000000",
                    "0000000e000000",
                    "000000",
                    "")
            .map(HexFormat.of()::parseHex)
            .toList();

    private static final int TEXT = BEGINNINGS.size();
    private static final int FORMS = TEXT + 1;

    private EventBytes() {}

    /** The topics and then the value. Each lacks its beginning, and follows a varint of its length and its form. */
    public static byte[] pack(RawEvent event) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(event.bytes());
        event.topics().forEach(topic -> write(out, topic));
        write(out, event.value());
        return out.toByteArray();
    }

    private static void write(ByteArrayOutputStream out, String base64) {
        byte[] decoded = decode(base64);
        byte[] bytes = decoded == null ? base64.getBytes(UTF_8) : decoded;
        int form = decoded == null ? TEXT : beginningOf(decoded);
        int known = form == TEXT ? 0 : BEGINNINGS.get(form).length;
        int head = FORMS * (bytes.length - known) + form;
        for (; head >= MORE; head >>>= 7) {
            out.write(head | MORE);
        }
        out.write(head);
        out.write(bytes, known, bytes.length - known);
    }

    private static int beginningOf(byte[] value) {
        for (int form = 0; ; form++) {
            byte[] beginning = BEGINNINGS.get(form);
            if (Arrays.equals(beginning, 0, beginning.length, value, 0, Math.min(value.length, beginning.length))) {
                return form;
            }
        }
    }

    private static byte @Nullable [] decode(String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64);
            return Base64.getEncoder().encodeToString(bytes).equals(base64) ? bytes : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    static List<String> unpack(byte[] packed) {
        List<String> parts = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            int head = 0;
            for (int shift = 0, next = MORE; (next & MORE) != 0; shift += 7) {
                next = in.get();
                head |= (next & (MORE - 1)) << shift;
            }
            int form = head % FORMS;
            byte[] beginning = form == TEXT ? new byte[0] : BEGINNINGS.get(form);
            byte[] bytes = Arrays.copyOf(beginning, beginning.length + head / FORMS);
            in.get(bytes, beginning.length, head / FORMS);
            parts.add(form != TEXT ? Base64.getEncoder().encodeToString(bytes) : new String(bytes, UTF_8));
        }
        return parts;
    }

    /** Text that is as long as a hash gains a space, which tells the two apart. */
    public static byte[] hash(String text) {
        if (text.length() == 2 * HASH_BYTES && text.chars().allMatch(HexFormat::isHexDigit)) {
            return HexFormat.of().parseHex(text);
        }
        byte[] bytes = text.getBytes(UTF_8);
        return bytes.length == HASH_BYTES ? (text + " ").getBytes(UTF_8) : bytes;
    }

    static String hash(byte[] bytes) {
        return bytes.length == HASH_BYTES ? HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8).strip();
    }

    /** The same in SQL, for a row of {@code events} that is named {@code e}. */
    public static String hashSql(Dialect dialect) {
        return "case when length(e.tx) = " + HASH_BYTES
                + (dialect == Dialect.SQLITE
                        ? " then lower(hex(e.tx)) else trim(cast(e.tx as text)) end"
                        : " then encode(e.tx, 'hex') else trim(convert_from(e.tx, 'UTF8') collate \"default\") end");
    }
}
