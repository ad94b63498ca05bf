package io.sorobanrelay.support;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.mock.LoopbackServer;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Short ways to have contracts called on a mock chain. */
public final class Calls {
    public static final String SENDER = Vals.account("sender");

    private Calls() {}

    /** A call that writes one entry, or with no value removes it. */
    public static MockCall write(String contract, Observed.Durability durability, SCVal key, SCVal value) {
        return MockCall.of(contract, "write").writing(durability, key, value);
    }

    /** Closes a ledger with a transaction for each call, and gives its number. */
    public static long run(World world, MockCall... calls) {
        world.chain.call(SENDER, List.of(calls), List.of());
        return world.chain.window().latest();
    }

    /** The case of a Rust enum. */
    public static SCVal key(String name, SCVal... parts) {
        return Scv.toVec(
                Stream.concat(Stream.of(Scv.toSymbol(name)), Stream.of(parts)).toList());
    }

    /** By method, how often the RPC is called from now on. */
    public static Map<String, Integer> counted(World world) {
        Map<String, Integer> asked = new ConcurrentHashMap<>();
        world.rpc.intercept((method, parameters, exchange) -> asked.merge(method, 1, Integer::sum) < 0);
        return asked;
    }

    public static void withoutGetLedgers(World world) {
        world.rpc.intercept((method, parameters, exchange) -> {
            if (method.equals("getLedgers")) {
                LoopbackServer.reply(exchange, 200, world.rpc.reply("unknown", parameters));
            }
            return method.equals("getLedgers");
        });
    }
}
