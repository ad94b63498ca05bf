package io.sorobanrelay.chain;

import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScBytes;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScError;
import io.sorobanrelay.chain.ScVal.ScInstance;
import io.sorobanrelay.chain.ScVal.ScInstanceKey;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScNonce;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads contract values from XDR. The SDK's reader cannot be used on chain data: it refuses today's address kinds and a
 * final empty string, accepts truncated input, and allocates whatever length the bytes claim.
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

    private final XdrInput in;

    private XdrReader(XdrInput in) {
        this.in = in;
    }

    public static ScVal read(String base64) throws XdrException {
        return read(base64, MAX_BYTES);
    }

    public static ScVal read(String base64, int maxBytes) throws XdrException {
        return XdrInput.parse(base64, maxBytes, in -> new XdrReader(in).value(1));
    }

    static ScVal read(byte[] xdr, int maxBytes) throws XdrException {
        XdrInput.requireAtMost(xdr.length, maxBytes);
        return XdrInput.parse(xdr, in -> new XdrReader(in).value(1));
    }

    /** One value, where more may follow. */
    public static ScVal next(XdrInput in) throws XdrException {
        return new XdrReader(in).value(1);
    }

    /** What an instance runs, as {@link ScInstance} has it. */
    public static String nextExecutable(XdrInput in) throws XdrException {
        return new XdrReader(in).executable();
    }

    /** The value held by a contract-data {@code LedgerEntryData}, as getLedgerEntries returns it. */
    public static ScVal readContractData(String base64) throws XdrException {
        return XdrInput.parse(base64, MAX_BYTES, in -> {
            XdrReader reader = new XdrReader(in);
            if (in.int32() != CONTRACT_DATA || in.int32() != 0) {
                throw new XdrException("not a contract data entry");
            }
            reader.address();
            reader.value(1); // key
            in.int32(); // durability
            return reader.value(1);
        });
    }

    private ScVal value(int depth) throws XdrException {
        if (depth > MAX_DEPTH) {
            throw new XdrException("nested more than " + MAX_DEPTH + " deep");
        }
        int type = in.int32();
        return switch (type) {
            case 0 -> new ScBool(in.flag());
            case 1 -> ScVoid.VOID;
            case 2 -> new ScError(in.int32(), Integer.toUnsignedLong(in.int32()));
            case 13 -> new ScBytes(HexFormat.of().formatHex(in.opaque(MAX_BYTES)));
            // 22 is protocol 28's executable tag, a string on the wire.
            case 14, 22 -> new ScText(false, in.text(MAX_BYTES));
            case 15 -> symbol(in.text(MAX_SYMBOL_BYTES));
            case 16 -> in.flag() ? vector(depth) : ScVoid.VOID;
            case 17 -> in.flag() ? map(depth) : ScVoid.VOID;
            case 18 -> new ScAddress(address());
            case 19 -> new ScInstance(executable(), in.flag() ? map(depth) : new ScMap(List.of()));
            case 20 -> new ScInstanceKey();
            case 21 -> new ScNonce(in.int64());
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
        byte[] bytes = in.fixed(type.bytes());
        return new ScInt(type, type.signed() ? new BigInteger(bytes) : new BigInteger(1, bytes));
    }

    private ScVec vector(int depth) throws XdrException {
        return new ScVec(in.list(same -> value(depth + 1)));
    }

    private ScMap map(int depth) throws XdrException {
        return new ScMap(in.list(same -> new ScEntry(value(depth + 1), value(depth + 1))));
    }

    private String address() throws XdrException {
        int kind = in.int32();
        if ((kind == 0 || kind == 3) && in.int32() != 0) {
            throw new XdrException("unknown key type in an address");
        }
        return switch (kind) {
            case 0 -> StrKeys.account(in.fixed(32));
            case 1 -> StrKeys.contract(in.fixed(32));
            case 2 -> StrKeys.muxedAccount(in.int64(), in.fixed(32));
            case 3 -> StrKeys.claimableBalance(in.fixed(32));
            case 4 -> StrKeys.liquidityPool(in.fixed(32));
            case 5 -> StrKeys.muxedContract(in.int64(), in.fixed(32));
            default -> throw new XdrException("unknown address type " + kind);
        };
    }

    private String executable() throws XdrException {
        int kind = in.int32();
        return switch (kind) {
            case 0 -> "wasm:" + HexFormat.of().formatHex(in.fixed(32));
            case 1 -> "stellar_asset";
            case 2 -> "external:" + address() + ":" + in.text(MAX_BYTES);
            default -> throw new XdrException("unknown executable type " + kind);
        };
    }
}
