package io.sorobanrelay.definition.schema;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.Token;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an event's fields can depend on beside the event itself: the decimals of a token, what a factory said of a contract, and the name of an error. A fact
 * never changes once it is known. Its key is the token's contract id, or comes from {@link #keptKey} or {@link #errorKey}.
 */
public interface Facts {
    Facts NONE = key -> null;
    String ERROR = "error ";

    enum Kind {
        TOKEN,
        ERROR_NAME,
        /** An event gives it. The chain is asked for the others. */
        KEPT;

        public static Kind of(String key) {
            return key.startsWith(ERROR) ? ERROR_NAME : key.indexOf(' ') < 0 ? TOKEN : KEPT;
        }
    }

    /** Null while it is not known. A token's is an {@link ScVal.ScToken}. */
    @Nullable
    ScVal find(String key);

    static String keptKey(Field kept, String contractId) {
        return kept.origin() + " " + contractId;
    }

    /** Of the name that a contract's spec gives an error. That fact is void if it gives none. */
    static String errorKey(String contractId, long code) {
        return ERROR + code + " " + contractId;
    }

    default Token token(String contractId) {
        return find(contractId) instanceof ScVal.ScToken known ? known.token() : Token.awaited(contractId);
    }

    /** As they were before these became known. */
    default Facts without(Set<String> keys) {
        return key -> keys.contains(key) ? null : find(key);
    }
}
