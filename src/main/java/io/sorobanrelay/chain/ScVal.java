package io.sorobanrelay.chain;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A Soroban contract value, as {@link XdrReader} reads it. */
public sealed interface ScVal {
    record ScBool(boolean value) implements ScVal {}

    record ScVoid() implements ScVal {
        public static final ScVoid VOID = new ScVoid();
    }

    /** @param token what it is counted in, once a definition has found that from the rest of its event */
    record ScInt(IntType type, BigInteger value, @Nullable Token token) implements ScVal {
        public ScInt(IntType type, BigInteger value) {
            this(type, value, null);
        }

        public ScInt in(Token unit) {
            return new ScInt(type, value, unit);
        }
    }

    /** The {@code asset} of a wallet's movement. No contract emits one. */
    record ScToken(Token token) implements ScVal {}

    /** A number that a SQL query gave. No contract emits one. */
    record ScDecimal(BigDecimal value) implements ScVal {}

    record ScBytes(String hex) implements ScVal {}

    /** A symbol or a string. NUL and invalid UTF-8 have become U+FFFD, since PostgreSQL can hold neither. */
    record ScText(boolean symbol, String value) implements ScVal {}

    record ScAddress(String strkey) implements ScVal {}

    record ScVec(List<ScVal> items) implements ScVal {
        /** Void past the end. */
        public ScVal at(int index) {
            return index < items.size() ? items.get(index) : ScVoid.VOID;
        }
    }

    record ScEntry(ScVal key, ScVal value) {}

    record ScMap(List<ScEntry> entries) implements ScVal {
        /** The value under a symbol or string key. */
        public @Nullable ScVal get(String name) {
            for (ScEntry entry : entries) {
                if (entry.key() instanceof ScText key && key.value().equals(name)) {
                    return entry.value();
                }
            }
            return null;
        }
    }

    record ScError(int type, long code) implements ScVal {}

    /** A contract instance: what it runs, and its instance storage. */
    record ScInstance(String executable, ScMap storage) implements ScVal {}

    record ScInstanceKey() implements ScVal {}

    record ScNonce(long nonce) implements ScVal {}

    /** The type's name as a definition file spells it. */
    default String typeName() {
        if (this instanceof ScInt number) {
            return number.type().label();
        }
        if (this instanceof ScText text) {
            return text.symbol() ? "symbol" : "string";
        }
        return this instanceof ScAddress
                ? "address"
                : getClass().getSimpleName().substring("Sc".length()).toLowerCase(Locale.ROOT);
    }
}
