package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Optional;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Turns a value back into the SDK's form, to be part of a storage key or to be kept. */
public final class ScEncoder {
    private ScEncoder() {}

    public static Optional<SCVal> encode(ScVal value) {
        if (value instanceof ScInt number) {
            return Optional.of(integer(number.type(), number.value()));
        }
        if (value instanceof ScText text) {
            // Text that was not valid UTF-8 is no longer what the contract holds.
            return text.value().contains("\uFFFD")
                    ? Optional.empty()
                    : Optional.of(
                            text.symbol()
                                    ? Scv.toSymbol(text.value())
                                    : Scv.toString(text.value().getBytes(UTF_8)));
        }
        if (value instanceof ScAddress address && StrKeys.isAccountOrContract(address.strkey())) {
            return Optional.of(StrKeys.toValue(address.strkey()));
        }
        return value instanceof ScVal.ScBytes bytes
                ? Optional.of(Scv.toBytes(HexFormat.of().parseHex(bytes.hex())))
                : Optional.empty();
    }

    /** The same, and also for a truth value, a list or a map. Whatever cannot be encoded is void. */
    public static SCVal encodeWhole(ScVal value) {
        if (value instanceof ScVal.ScVec list) {
            return Scv.toVec(list.items().stream().map(ScEncoder::encodeWhole).toList());
        }
        if (value instanceof ScVal.ScMap map) {
            LinkedHashMap<SCVal, SCVal> entries = new LinkedHashMap<>();
            map.entries().forEach(entry -> entries.put(encodeWhole(entry.key()), encodeWhole(entry.value())));
            return Scv.toMap(entries);
        }
        return value instanceof ScVal.ScBool bool
                ? Scv.toBoolean(bool.value())
                : encode(value).orElseGet(Scv::toVoid);
    }

    public static String base64(SCVal value) {
        try {
            return value.toXdrBase64();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SCVal integer(IntType type, BigInteger value) {
        return switch (type) {
            case U32 -> Scv.toUint32(value.longValueExact());
            case I32 -> Scv.toInt32(value.intValueExact());
            case U64 -> Scv.toUint64(value);
            case I64 -> Scv.toInt64(value.longValueExact());
            case TIMEPOINT -> Scv.toTimePoint(value);
            case DURATION -> Scv.toDuration(value);
            case U128 -> Scv.toUint128(value);
            case I128 -> Scv.toInt128(value);
            case U256 -> Scv.toUint256(value);
            case I256 -> Scv.toInt256(value);
        };
    }
}
