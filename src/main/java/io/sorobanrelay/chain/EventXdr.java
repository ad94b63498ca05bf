package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event's topics and then its value, packed as the log stores them. What an RPC gives is nearly always base64, and is kept as the bytes
 * that it stands for. Anything else is kept as its text, so that it comes back as it was.
 *
 * <p>Each part lacks its beginning, and follows a varint of its length and its form.
 */
public final class EventXdr {
    private static final int MORE = 0x80;

    /**
     * How XDR values commonly begin, the longest first: an account, a small i128, a contract, a short symbol, a short string, and any
     * value. They are mostly zeros, and a fifth of a transfer. Stored rows hold places in this list, so it cannot change.
     */
    private static final byte[][] BEGINNINGS = Stream.of(
                    "000000120000000000000000",
                    "0000000a0000000000000000",
                    "0000001200000001",
                    "0000000f000000",
                    "0000000e000000",
                    "000000",
                    "")
            .map(HexFormat.of()::parseHex)
            .toArray(byte[][]::new);

    private static final int TEXT = BEGINNINGS.length;
    private static final int FORMS = TEXT + 1;

    private final byte[] packed;

    /** A topic or the value. */
    public static final class Part {
        private final byte[] bytes;
        private final boolean isText;

        private Part(byte[] bytes, boolean isText) {
            this.bytes = bytes;
            this.isText = isText;
        }

        public ScVal read(int maxBytes) throws XdrException {
            return isText ? XdrReader.read(base64(), maxBytes) : XdrReader.read(bytes, maxBytes);
        }

        public String base64() {
            return isText ? new String(bytes, UTF_8) : Base64.getEncoder().encodeToString(bytes);
        }
    }

    /** @param packed from {@link #packed} */
    public EventXdr(byte[] packed) {
        this.packed = packed;
    }

    /** @param topics in base64, as is the value */
    public static EventXdr of(List<String> topics, String value) {
        int room = value.length();
        for (String topic : topics) {
            room += topic.length();
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(room);
        for (String topic : topics) {
            write(out, topic);
        }
        write(out, value);
        return new EventXdr(out.toByteArray());
    }

    private static void write(ByteArrayOutputStream out, String base64) {
        byte[] decoded = decode(base64);
        byte[] bytes = decoded == null ? base64.getBytes(UTF_8) : decoded;
        int form = decoded == null ? TEXT : beginningOf(decoded);
        int known = form == TEXT ? 0 : BEGINNINGS[form].length;
        int head = FORMS * (bytes.length - known) + form;
        for (; head >= MORE; head >>>= 7) {
            out.write(head | MORE);
        }
        out.write(head);
        out.write(bytes, known, bytes.length - known);
    }

    private static int beginningOf(byte[] value) {
        for (int form = 0; ; form++) {
            byte[] beginning = BEGINNINGS[form];
            if (Arrays.equals(beginning, 0, beginning.length, value, 0, Math.min(value.length, beginning.length))) {
                return form;
            }
        }
    }

    /** Null unless encoding the bytes gives the same text again. Only its last group can be spelt in another way. */
    private static byte @Nullable [] decode(String base64) {
        try {
            byte[] bytes = Base64.getDecoder().decode(base64);
            byte[] rest = Arrays.copyOfRange(bytes, bytes.length - bytes.length % 3, bytes.length);
            return rest.length == 0 || base64.endsWith(Base64.getEncoder().encodeToString(rest)) ? bytes : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** The topics, and then the value. */
    public List<Part> parts() {
        List<Part> parts = new ArrayList<>(5);
        for (int at = 0; at < packed.length; ) {
            int head = 0;
            for (int shift = 0, next = MORE; (next & MORE) != 0; shift += 7) {
                next = packed[at++];
                head |= (next & (MORE - 1)) << shift;
            }
            int form = head % FORMS;
            int length = head / FORMS;
            byte[] beginning = BEGINNINGS[Math.min(form, TEXT - 1)];
            byte[] bytes = Arrays.copyOf(beginning, beginning.length + length);
            System.arraycopy(packed, at, bytes, beginning.length, length);
            at += length;
            parts.add(new Part(bytes, form == TEXT));
        }
        return parts;
    }

    /** The caller must not change it. */
    public byte[] packed() {
        return packed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EventXdr that && Arrays.equals(packed, that.packed);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(packed);
    }

    @Override
    public String toString() {
        return parts().stream().map(Part::base64).toList().toString();
    }
}
