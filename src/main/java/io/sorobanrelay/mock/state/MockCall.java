package io.sorobanrelay.mock.state;

import io.sorobanrelay.chain.observed.Observed;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.xdr.SCVal;

/**
 * A call of a contract, with what it writes and the calls that it makes. One that a transaction makes is that whole transaction.
 *
 * @param error the number of the contract's error that it fails with, after its own calls; null if it returns
 */
public record MockCall(
        String contractId,
        String function,
        List<SCVal> args,
        List<Write> writes,
        List<MockCall> calls,
        @Nullable Integer error) {
    /** @param value null to remove the entry */
    public record Write(
            String contractId,
            Observed.Durability durability,
            SCVal key,
            @Nullable SCVal value) {}

    public static MockCall of(String contractId, String function, SCVal... args) {
        return new MockCall(contractId, function, List.of(args), List.of(), List.of(), null);
    }

    public MockCall writing(Observed.Durability durability, SCVal key, @Nullable SCVal value) {
        return new MockCall(
                contractId,
                function,
                args,
                Stream.concat(writes.stream(), Stream.of(new Write(contractId, durability, key, value)))
                        .toList(),
                calls,
                error);
    }

    /** It goes on if that call fails. */
    public MockCall calling(MockCall other) {
        return new MockCall(
                contractId,
                function,
                args,
                writes,
                Stream.concat(calls.stream(), Stream.of(other)).toList(),
                error);
    }

    public MockCall failing(int code) {
        return new MockCall(contractId, function, args, writes, calls, code);
    }

    /** Those that are not undone. */
    Stream<Write> lastingWrites() {
        return error != null
                ? Stream.empty()
                : Stream.concat(writes.stream(), calls.stream().flatMap(MockCall::lastingWrites));
    }
}
