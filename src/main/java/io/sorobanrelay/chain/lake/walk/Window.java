package io.sorobanrelay.chain.lake.walk;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.observed.Xdr;
import java.util.ArrayList;
import java.util.List;

/** The part of a ledger that has just been walked, and so is known to be sound. */
interface Window {
    int int32(int at);

    /** Where the value of this type that begins here ends. */
    int end(long type, int at);

    Xdr copy(int from, int to);

    /** Whether the contract whose 32 bytes begin here may be wanted. */
    boolean admits(int at);

    default Xdr value(int at) {
        return copy(at, end(Steps.VALUE, at));
    }

    /** So many values in a row. */
    default List<Xdr> values(int at, long count) {
        List<Xdr> values = new ArrayList<>();
        for (int next = at;
                values.size() < count;
                next += values.get(values.size() - 1).size()) {
            values.add(value(next));
        }
        return values;
    }

    static String contractId(Xdr hash) {
        return StrKeys.contract(hash.bytes());
    }
}
