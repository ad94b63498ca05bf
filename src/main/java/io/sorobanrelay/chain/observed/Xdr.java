package io.sorobanrelay.chain.observed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.ScEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.xdr.SCVal;

/** Some XDR, which is nearly always one contract value. It is put together as bytes, since the SDK cannot hold all that the chain has. */
public final class Xdr implements Comparable<Xdr> {
    public static final Xdr VOID = ints(1);
    public static final Xdr INSTANCE_KEY = ints(20);

    private static final int VECTOR = 16;
    private static final int MAP = 17;

    private final byte[] bytes;

    private Xdr(byte[] bytes) {
        this.bytes = bytes;
    }

    /** The caller must not change them. */
    public static Xdr of(byte[] bytes) {
        return new Xdr(bytes);
    }

    public static Xdr of(SCVal value) {
        return ofBase64(ScEncoder.base64(value));
    }

    public static Xdr ofBase64(String text) {
        return new Xdr(Base64.getDecoder().decode(text));
    }

    public static Xdr ints(long... values) {
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES * values.length);
        LongStream.of(values).forEach(value -> out.putInt((int) value));
        return new Xdr(out.array());
    }

    public static Xdr join(Xdr... parts) {
        return join(List.of(parts));
    }

    public static Xdr join(List<Xdr> parts) {
        ByteBuffer out = ByteBuffer.allocate(parts.stream().mapToInt(Xdr::size).sum());
        parts.forEach(part -> out.put(part.bytes));
        return new Xdr(out.array());
    }

    /** With their count. */
    public static Xdr list(List<Xdr> items) {
        return join(ints(items.size()), join(items));
    }

    /** With their length and padding. */
    public static Xdr opaque(byte[] bytes) {
        return join(ints(bytes.length), new Xdr(Arrays.copyOf(bytes, (bytes.length + 3) & ~3)));
    }

    public static Xdr bool(boolean value) {
        return ints(0, value ? 1 : 0);
    }

    public static Xdr symbol(String name) {
        return join(ints(15), opaque(name.getBytes(UTF_8)));
    }

    public static Xdr vector(List<Xdr> items) {
        return join(ints(VECTOR, 1), list(items));
    }

    /** A map with symbols as its keys. */
    public static Xdr struct(Map<String, Xdr> parts) {
        return join(
                ints(MAP, 1),
                list(new TreeMap<>(parts)
                        .entrySet().stream()
                                .map(part -> join(symbol(part.getKey()), part.getValue()))
                                .toList()));
    }

    /** @param key its 32 bytes */
    public static Xdr account(Xdr key) {
        return join(ints(18, 0, 0), key);
    }

    /** @param hash its 32 bytes */
    public static Xdr contract(Xdr hash) {
        return join(ints(18, 1), hash);
    }

    /** What a diagnostic makes of a call's arguments: void of none, the value itself of one, and a vector of several. */
    public static Xdr arguments(List<Xdr> all) {
        return all.isEmpty() ? VOID : all.size() == 1 ? all.get(0) : vector(all);
    }

    public int size() {
        return bytes.length;
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public String base64() {
        return Base64.getEncoder().encodeToString(bytes);
    }

    @Override
    public int compareTo(Xdr other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Xdr that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return base64();
    }
}
