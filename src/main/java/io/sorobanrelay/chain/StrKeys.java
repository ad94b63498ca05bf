package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Base32;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.StrKey;
import org.stellar.sdk.xdr.AccountID;
import org.stellar.sdk.xdr.Hash;
import org.stellar.sdk.xdr.PublicKey;
import org.stellar.sdk.xdr.PublicKeyType;
import org.stellar.sdk.xdr.SCAddress;
import org.stellar.sdk.xdr.SCAddressType;
import org.stellar.sdk.xdr.SCVal;
import org.stellar.sdk.xdr.SCValType;
import org.stellar.sdk.xdr.Uint256;

/** Addresses as text (SEP-23). They are encoded here, since the SDK knows only two of the six kinds, and would be the dearest step of decoding an event. */
public final class StrKeys {
    private static final byte[] BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".getBytes(ISO_8859_1);
    private static final Pattern SHAPE = Pattern.compile("[GC][A-Z2-7]{55}");
    private static final Pattern NEWER_SHAPE = Pattern.compile("[MW][A-Z2-7]{68}|B[A-Z2-7]{57}|L[A-Z2-7]{55}");

    /** The same few addresses are in most events. One copy of each also spares memory, and hashing it again. */
    private static final @Nullable Known[] RECENT = new Known[4096];

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Known(byte[] key, String strkey) {}

    private StrKeys() {}

    /** What an M or a W address stands for: a G account or a C contract, and an id within it. */
    public record Muxed(String holder, BigInteger id) {
        /** Empty unless the holder is a G or C address, and the id is a u64. */
        public Optional<String> strkey() {
            if (!SHAPE.matcher(holder).matches() || id.signum() < 0 || id.bitLength() > Long.SIZE) {
                return Optional.empty();
            }
            return Optional.of(
                    holder.startsWith("G")
                            ? muxedAccount(id.longValue(), payload(holder))
                            : muxedContract(id.longValue(), payload(holder)));
        }
    }

    public static String account(byte[] key) {
        return remembered('G', key);
    }

    public static String contract(byte[] hash) {
        return remembered('C', hash);
    }

    private static String remembered(char prefix, byte[] key) {
        // Racing threads can only replace one immutable entry with another.
        int slot = ((key[0] << 8 | (key[1] & 0xFF)) ^ prefix) & (RECENT.length - 1);
        Known known = RECENT[slot];
        if (known == null || known.strkey().charAt(0) != prefix || !Arrays.equals(known.key(), key)) {
            known = new Known(key.clone(), encode(prefix, key));
            RECENT[slot] = known;
        }
        return known.strkey();
    }

    static String muxedAccount(long id, byte[] key) {
        return encode('M', ByteBuffer.allocate(40).put(key).putLong(id).array());
    }

    static String muxedContract(long id, byte[] hash) {
        return encode('W', ByteBuffer.allocate(40).put(hash).putLong(id).array());
    }

    static String claimableBalance(byte[] hash) {
        return encode('B', ByteBuffer.allocate(33).put((byte) 0).put(hash).array());
    }

    static String liquidityPool(byte[] hash) {
        return encode('L', hash);
    }

    public static boolean isContract(String text) {
        return text.startsWith("C") && isAccountOrContract(text);
    }

    /** Whether this is a G or C address with a correct checksum. */
    public static boolean isAccountOrContract(String text) {
        if (!SHAPE.matcher(text).matches()) {
            return false;
        }
        try {
            return (text.startsWith("C") ? StrKey.decodeContract(text) : StrKey.decodeEd25519PublicKey(text)).length
                    == 32;
        } catch (RuntimeException e) {
            return false;
        }
    }

    /** Whether this is an address of any of the six kinds, with a correct checksum. */
    public static boolean isAddress(String text) {
        return isAccountOrContract(text)
                || (NEWER_SHAPE.matcher(text).matches()
                        && encode(text.charAt(0), payload(text)).equals(text));
    }

    /** Empty for anything but a correct M or W address. */
    public static Optional<Muxed> muxed(String text) {
        if (!(text.startsWith("M") || text.startsWith("W")) || !isAddress(text)) {
            return Optional.empty();
        }
        byte[] payload = payload(text);
        String holder = encode(text.startsWith("M") ? 'G' : 'C', Arrays.copyOf(payload, 32));
        return Optional.of(new Muxed(holder, new BigInteger(1, payload, 32, 8)));
    }

    /** The G or C address behind a muxed one. Any other address is its own holder. */
    public static String holder(String address) {
        return muxed(address).map(Muxed::holder).orElse(address);
    }

    private static byte[] payload(String strkey) {
        byte[] bytes = new Base32().decode(strkey);
        return Arrays.copyOfRange(bytes, 1, bytes.length - 2);
    }

    /** A G or C address for the SDK's encoder. Its own Address class refuses accounts that are not curve points. */
    public static SCAddress toXdr(String strkey) {
        SCAddress address = new SCAddress();
        if (strkey.startsWith("C")) {
            address.setDiscriminant(SCAddressType.SC_ADDRESS_TYPE_CONTRACT);
            address.setContractId(new Hash(StrKey.decodeContract(strkey)));
        } else {
            PublicKey key = new PublicKey();
            key.setDiscriminant(PublicKeyType.PUBLIC_KEY_TYPE_ED25519);
            key.setEd25519(new Uint256(StrKey.decodeEd25519PublicKey(strkey)));
            address.setDiscriminant(SCAddressType.SC_ADDRESS_TYPE_ACCOUNT);
            address.setAccountId(new AccountID(key));
        }
        return address;
    }

    /** The same as a contract value. */
    public static SCVal toValue(String strkey) {
        return new SCVal.Builder()
                .discriminant(SCValType.SCV_ADDRESS)
                .address(toXdr(strkey))
                .build();
    }

    /** The first five and last four characters. */
    public static String shorten(String address) {
        return address.substring(0, 5) + "…" + address.substring(address.length() - 4);
    }

    private static String encode(char prefix, byte[] payload) {
        // The kind, the payload, the checksum with its low byte first, and zeros that fill the last group.
        byte[] key = new byte[payload.length + 7];
        key[0] = (byte) ((prefix - 'A') << 3);
        System.arraycopy(payload, 0, key, 1, payload.length);
        int crc = xmodem(key, payload.length + 1);
        key[payload.length + 1] = (byte) crc;
        key[payload.length + 2] = (byte) (crc >> 8);
        byte[] text = new byte[key.length / 5 * 8];
        for (int group = 0; group < key.length / 5; group++) {
            long bits = 0;
            for (int i = 0; i < 5; i++) {
                bits = bits << 8 | (key[5 * group + i] & 0xFF);
            }
            for (int i = 0; i < 8; i++) {
                text[8 * group + i] = BASE32[(int) (bits >> (35 - 5 * i)) & 31];
            }
        }
        return new String(text, 0, ((payload.length + 3) * 8 + 4) / 5, ISO_8859_1);
    }

    private static int xmodem(byte[] bytes, int length) {
        int crc = 0;
        for (int i = 0; i < length; i++) {
            int top = (crc >> 8 ^ bytes[i]) & 0xFF;
            top ^= top >> 4;
            crc = (crc << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF;
        }
        return crc;
    }
}
