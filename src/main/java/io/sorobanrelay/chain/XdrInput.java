package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.common.Text;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** XDR's primitives. Memory use is proportional to the input, whatever the input says about itself. */
public final class XdrInput {
    private final ByteBuffer in;

    /** Reads one thing. */
    public interface Grammar<T> {
        T readFrom(XdrInput in) throws XdrException;
    }

    private XdrInput(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    public static <T> T parse(String base64, int maxBytes, Grammar<T> grammar) throws XdrException {
        int padding = base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0;
        requireAtMost(base64.length() * 3L / 4 - padding, maxBytes);
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw new XdrException("not base64");
        }
        return parse(bytes, grammar);
    }

    static void requireAtMost(long bytes, int maxBytes) throws XdrException {
        if (bytes > maxBytes) {
            throw new XdrException("over the limit of " + maxBytes + " bytes");
        }
    }

    /** The grammar must take all of it. */
    public static <T> T parse(byte[] bytes, Grammar<T> grammar) throws XdrException {
        XdrInput input = new XdrInput(bytes);
        try {
            T value = grammar.readFrom(input);
            if (input.hasMore()) {
                throw new XdrException(Text.count(input.in.remaining(), "byte") + " left over after the value");
            }
            return value;
        } catch (BufferUnderflowException e) {
            throw new XdrException("the XDR is cut short");
        }
    }

    /** The bytes that a grammar takes. */
    public byte[] taken(Grammar<?> grammar) throws XdrException {
        int start = in.position();
        grammar.readFrom(this);
        return Arrays.copyOfRange(in.array(), start, in.position());
    }

    /** For a grammar that needs only the beginning. */
    public void skipRest() {
        in.position(in.limit());
    }

    public boolean hasMore() {
        return in.hasRemaining();
    }

    public int int32() {
        return in.getInt();
    }

    public long int64() {
        return in.getLong();
    }

    public boolean flag() throws XdrException {
        int flag = in.getInt();
        if (flag != 0 && flag != 1) {
            throw new XdrException("a boolean is " + flag);
        }
        return flag == 1;
    }

    /** NUL and invalid UTF-8 become U+FFFD. */
    public String text(int maxBytes) throws XdrException {
        return new String(opaque(maxBytes), UTF_8).replace('\0', '\uFFFD');
    }

    public byte[] opaque(int maxBytes) throws XdrException {
        int length = length();
        if (length > maxBytes) {
            throw new XdrException("a length of " + length + " where at most " + maxBytes + " is allowed");
        }
        byte[] bytes = fixed(length);
        for (int padding = -length & 3; padding > 0; padding--) {
            if (in.get() != 0) {
                throw new XdrException("padding is not zero");
            }
        }
        return bytes;
    }

    /** The list grows as items are really read, never to the count that the input claims. */
    public <T> List<T> list(Grammar<T> item) throws XdrException {
        List<T> items = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            items.add(item.readFrom(this));
        }
        return items;
    }

    private int length() throws XdrException {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new XdrException("a length of " + Integer.toUnsignedString(length) + " runs past the end");
        }
        return length;
    }

    public byte[] fixed(int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
