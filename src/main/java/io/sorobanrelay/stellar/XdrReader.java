package io.sorobanrelay.stellar;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.common.Text;
import io.sorobanrelay.stellar.ScVal.ScAddress;
import io.sorobanrelay.stellar.ScVal.ScBool;
import io.sorobanrelay.stellar.ScVal.ScBytes;
import io.sorobanrelay.stellar.ScVal.ScEntry;
import io.sorobanrelay.stellar.ScVal.ScError;
import io.sorobanrelay.stellar.ScVal.ScInstance;
import io.sorobanrelay.stellar.ScVal.ScInstanceKey;
import io.sorobanrelay.stellar.ScVal.ScInt;
import io.sorobanrelay.stellar.ScVal.ScMap;
import io.sorobanrelay.stellar.ScVal.ScNonce;
import io.sorobanrelay.stellar.ScVal.ScText;
import io.sorobanrelay.stellar.ScVal.ScVec;
import io.sorobanrelay.stellar.ScVal.ScVoid;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads contract values from XDR. The SDK's reader cannot be used on chain data: it refuses today's address kinds and a
 * final empty string, accepts truncated input, and allocates whatever length the bytes claim.
 *
 * <p>Memory use is proportional to the input, whatever the input says about itself.
 */
public final class XdrReader {
    /** Far above the network's limits on one event or ledger entry. */
    public static final int MAX_BYTES = 1 << 20;

    /** The Soroban host refuses values nested more than 100 deep. */
    public static final int MAX_DEPTH = 256;

    private static final int MAX_SYMBOL_BYTES = 32;
    private static final int CONTRACT_DATA = 6;

    /** Field names recur in every event, and would be most of a decoded page's memory. */
    private static final @Nullable ScText[] SYMBOLS = new ScText[1024];

    private final ByteBuffer in;

    private XdrReader(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    public static ScVal read(String base64) throws XdrException {
        return read(base64, MAX_BYTES);
    }

    public static ScVal read(String base64, int maxBytes) throws XdrException {
        return parse(base64, maxBytes, reader -> reader.value(1));
    }

    /** The value held by a contract-data {@code LedgerEntryData}, as getLedgerEntries returns it. */
    public static ScVal readContractData(String base64) throws XdrException {
        return parse(base64, MAX_BYTES, reader -> {
            if (reader.in.getInt() != CONTRACT_DATA || reader.in.getInt() != 0) {
                throw new XdrException("not a contract data entry");
            }
            reader.address();
            reader.value(1); // key
            reader.in.getInt(); // durability
            return reader.value(1);
        });
    }

    private interface Grammar {
        ScVal readFrom(XdrReader reader) throws XdrException;
    }

    private static ScVal parse(String base64, int maxBytes, Grammar grammar) throws XdrException {
        int padding = base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0;
        if (base64.length() * 3L / 4 - padding > maxBytes) {
            throw new XdrException("over the limit of " + maxBytes + " bytes");
        }
        XdrReader reader;
        try {
            reader = new XdrReader(Base64.getDecoder().decode(base64));
        } catch (IllegalArgumentException e) {
            throw new XdrException("not base64");
        }
        try {
            ScVal value = grammar.readFrom(reader);
            if (reader.in.hasRemaining()) {
                throw new XdrException(Text.count(reader.in.remaining(), "byte") + " left over after the value");
            }
            return value;
        } catch (BufferUnderflowException e) {
            throw new XdrException("the XDR is cut short");
        }
    }

    private ScVal value(int depth) throws XdrException {
        if (depth > MAX_DEPTH) {
            throw new XdrException("nested more than " + MAX_DEPTH + " deep");
        }
        int type = in.getInt();
        return switch (type) {
            case 0 -> new ScBool(flag());
            case 1 -> ScVoid.VOID;
            case 2 -> new ScError(in.getInt(), Integer.toUnsignedLong(in.getInt()));
            case 13 -> new ScBytes(HexFormat.of().formatHex(opaque(MAX_BYTES)));
            // 22 is protocol 28's executable tag, a string on the wire.
            case 14, 22 -> new ScText(false, text(MAX_BYTES));
            case 15 -> symbol(text(MAX_SYMBOL_BYTES));
            case 16 -> flag() ? vector(depth) : ScVoid.VOID;
            case 17 -> flag() ? map(depth) : ScVoid.VOID;
            case 18 -> new ScAddress(address());
            case 19 -> new ScInstance(executable(), flag() ? map(depth) : new ScMap(List.of()));
            case 20 -> new ScInstanceKey();
            case 21 -> new ScNonce(in.getLong());
            default -> integer(type);
        };
    }

    private static ScText symbol(String name) {
        // Racing threads can only replace one immutable entry with another.
        int slot = name.hashCode() & (SYMBOLS.length - 1);
        ScText known = SYMBOLS[slot];
        if (known == null || !known.value().equals(name)) {
            known = new ScText(true, name);
            SYMBOLS[slot] = known;
        }
        return known;
    }

    private ScInt integer(int discriminant) throws XdrException {
        IntType type = IntType.of(discriminant);
        if (type == null) {
            throw new XdrException("unknown value type " + discriminant);
        }
        byte[] bytes = fixed(type.bytes());
        return new ScInt(type, type.signed() ? new BigInteger(bytes) : new BigInteger(1, bytes));
    }

    // The lists grow as items are really read, never to the count that the input claims.
    private ScVec vector(int depth) throws XdrException {
        List<ScVal> items = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            items.add(value(depth + 1));
        }
        return new ScVec(items);
    }

    private ScMap map(int depth) throws XdrException {
        List<ScEntry> entries = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            entries.add(new ScEntry(value(depth + 1), value(depth + 1)));
        }
        return new ScMap(entries);
    }

    private String address() throws XdrException {
        int kind = in.getInt();
        if ((kind == 0 || kind == 3) && in.getInt() != 0) {
            throw new XdrException("unknown key type in an address");
        }
        return switch (kind) {
            case 0 -> StrKeys.account(fixed(32));
            case 1 -> StrKeys.contract(fixed(32));
            case 2 -> StrKeys.muxedAccount(in.getLong(), fixed(32));
            case 3 -> StrKeys.claimableBalance(fixed(32));
            case 4 -> StrKeys.liquidityPool(fixed(32));
            default -> throw new XdrException("unknown address type " + kind);
        };
    }

    private String executable() throws XdrException {
        int kind = in.getInt();
        return switch (kind) {
            case 0 -> "wasm:" + HexFormat.of().formatHex(fixed(32));
            case 1 -> "stellar_asset";
            case 2 -> "external:" + address() + ":" + text(MAX_BYTES);
            default -> throw new XdrException("unknown executable type " + kind);
        };
    }

    private boolean flag() throws XdrException {
        int flag = in.getInt();
        if (flag != 0 && flag != 1) {
            throw new XdrException("a boolean is " + flag);
        }
        return flag == 1;
    }

    private String text(int maxBytes) throws XdrException {
        return new String(opaque(maxBytes), UTF_8).replace('\0', '\uFFFD');
    }

    private byte[] opaque(int maxBytes) throws XdrException {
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

    private int length() throws XdrException {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new XdrException("a length of " + Integer.toUnsignedString(length) + " runs past the end");
        }
        return length;
    }

    private byte[] fixed(int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
