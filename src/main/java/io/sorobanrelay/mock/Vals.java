package io.sorobanrelay.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.StrKeys;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Short ways to build contract values with the SDK. */
public final class Vals {
    private Vals() {}

    public static SCVal u32(long value) {
        return Scv.toUint32(value);
    }

    public static SCVal u64(long value) {
        return Scv.toUint64(BigInteger.valueOf(value));
    }

    public static SCVal i128(long value) {
        return Scv.toInt128(BigInteger.valueOf(value));
    }

    public static SCVal text(String value) {
        return Scv.toString(value.getBytes(UTF_8));
    }

    public static SCVal address(String strkey) {
        return StrKeys.toValue(strkey);
    }

    /** A struct, whose symbol keys are sorted as on chain. */
    public static SCVal struct(Map<String, SCVal> fields) {
        LinkedHashMap<SCVal, SCVal> entries = new LinkedHashMap<>();
        new TreeMap<>(fields).forEach((name, value) -> entries.put(Scv.toSymbol(name), value));
        return Scv.toMap(entries);
    }

    /** A valid account that nobody holds the key to, the same for the same seed. */
    public static String account(String seed) {
        return StrKeys.account(DigestUtils.sha256(seed));
    }

    public static String contract(String seed) {
        return StrKeys.contract(DigestUtils.sha256(seed));
    }
}
