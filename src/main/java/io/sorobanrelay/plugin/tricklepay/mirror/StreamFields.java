package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScInt;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads the fields that a stream's events and its stored entry share. */
record StreamFields(Source source) {
    interface Source {
        @Nullable
        ScVal get(String name);
    }

    /** A field is missing or has another type. */
    static final class Absent extends Exception {
        private static final long serialVersionUID = 1L;

        Absent(String name) {
            super("it has no usable " + name, null, false, false);
        }
    }

    StreamState state(BigInteger withdrawn, boolean cancelled) throws Absent {
        return new StreamState(
                address("sender"),
                address("recipient"),
                address("token"),
                number("total_amount"),
                withdrawn,
                number("start_time"),
                number("end_time"),
                number("cliff_time"),
                cancelled);
    }

    BigInteger number(String name) throws Absent {
        if (source.get(name) instanceof ScInt number
                && number.value().signum() >= 0
                && number.value().bitLength() < 128) {
            return number.value();
        }
        throw new Absent(name);
    }

    String address(String name) throws Absent {
        if (source.get(name) instanceof ScAddress address) {
            return address.strkey();
        }
        throw new Absent(name);
    }

    boolean flag(String name) throws Absent {
        if (source.get(name) instanceof ScBool flag) {
            return flag.value();
        }
        throw new Absent(name);
    }
}
