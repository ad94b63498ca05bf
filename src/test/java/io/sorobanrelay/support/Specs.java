package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.spec.Spec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Writes spec entries in XDR. An integer is four bytes, a string is text, and a list is counted. */
public final class Specs {
    public static final int U32 = 4;
    public static final int I128 = 11;
    public static final int SYMBOL = 17;
    public static final int ADDRESS = 19;

    private Specs() {}

    public static byte[] xdr(Object... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object part : parts) {
            if (part instanceof Integer number) {
                out.writeBytes(ByteBuffer.allocate(4).putInt(number).array());
            } else if (part instanceof String text) {
                byte[] bytes = text.getBytes(UTF_8);
                out.writeBytes(xdr(bytes.length, bytes, new byte[-bytes.length & 3]));
            } else if (part instanceof List<?> list) {
                out.writeBytes(xdr(list.size(), xdr(list.toArray())));
            } else {
                out.writeBytes((byte[]) part);
            }
        }
        return out.toByteArray();
    }

    public static byte[] named(String type) {
        return xdr(2000, type);
    }

    /** An argument, a struct's field or an enum's case. */
    public static byte[] part(String name, Object type) {
        return xdr("", name, type);
    }

    public static byte[] function(String name, byte[]... arguments) {
        return xdr(0, "", name, List.of(arguments), List.of());
    }

    public static byte[] struct(String name, byte[]... fields) {
        return xdr(1, "", "", name, List.of(fields));
    }

    public static byte[] enumeration(String name, byte[]... cases) {
        return xdr(3, "", "", name, List.of(cases));
    }

    public static byte[] topic(String name, Object type) {
        return xdr(part(name, type), 1);
    }

    public static byte[] data(String name, Object type) {
        return xdr(part(name, type), 0);
    }

    public static byte[] event(String name, List<String> prefix, Spec.DataFormat format, byte[]... params) {
        return xdr(5, "", "", name, prefix, List.of(params), Spec.DataFormat.BY_NUMBER.indexOf(format));
    }
}
