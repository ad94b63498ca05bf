package io.sorobanrelay.chain.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrInput;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Finds the spec in a contract's code. No other part of the module is looked into. */
public final class Wasm {
    /** Several times the network's limit on a contract's code. */
    public static final int MAX_BYTES = 1 << 20;

    private static final int CONTRACT_CODE = 7;
    private static final long MAGIC_AND_VERSION = 0x0061736D_01000000L;
    private static final ByteBuffer SPEC_SECTION = ByteBuffer.wrap("contractspecv0".getBytes(UTF_8));

    private Wasm() {}

    /** The code in a contract-code {@code LedgerEntryData}, as getLedgerEntries returns it. */
    public static byte[] inEntry(String base64) throws XdrException {
        return XdrInput.parse(base64, MAX_BYTES, in -> {
            if (in.int32() != CONTRACT_CODE) {
                throw new XdrException("not a contract code entry");
            }
            if (in.flag()) {
                in.fixed(48); // cost inputs
            }
            in.fixed(32); // hash
            return in.opaque(MAX_BYTES);
        });
    }

    /** The sections that hold the spec, joined. Empty if there are none. */
    public static byte[] spec(byte[] module) throws XdrException {
        ByteBuffer in = ByteBuffer.wrap(module);
        if (module.length < Long.BYTES || in.getLong() != MAGIC_AND_VERSION) {
            throw new XdrException("it does not begin as Wasm does");
        }
        ByteArrayOutputStream spec = new ByteArrayOutputStream();
        while (in.hasRemaining()) {
            boolean custom = in.get() == 0;
            ByteBuffer section = sized(in);
            if (custom && sized(section).equals(SPEC_SECTION)) {
                spec.write(module, section.arrayOffset() + section.position(), section.remaining());
            }
        }
        return spec.toByteArray();
    }

    /** A length in LEB128, and then that many bytes. */
    private static ByteBuffer sized(ByteBuffer in) throws XdrException {
        long length = 0;
        for (int shift = 0; shift < Integer.SIZE && in.hasRemaining(); shift += 7) {
            byte next = in.get();
            length |= (next & 0x7FL) << shift;
            if (next >= 0) {
                if (length > in.remaining()) {
                    break;
                }
                ByteBuffer part = in.slice(in.position(), (int) length);
                in.position(in.position() + (int) length);
                return part;
            }
        }
        throw new XdrException("a Wasm section is cut short");
    }
}
