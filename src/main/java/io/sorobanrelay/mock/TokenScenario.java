package io.sorobanrelay.mock;

import io.sorobanrelay.chain.Asset;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.stellar.sdk.xdr.SCVal;

/** A SEP-41 token with seven decimals, whose transfers take both of the shapes that the standard allows. */
public final class TokenScenario {
    public static final String CONTRACT = Vals.contract("token");

    /** The asset that its transfers name. {@link #CONTRACT} is not that asset's own, so a wallet takes it for a fake. */
    public static final Asset USDC = new Asset("USDC", Vals.account("issuer"));

    public static final int CYCLE = 5;
    public static final long PAST_FROM = Scenario.TIP - 5000;
    /** How many ledgers the RPC keeps where a lake is shown off. */
    public static final int KEPT_LEDGERS = 1000;

    private static final int PAST_TRANSFERS = 390;
    private static final long UNIT = 10_000_000;
    private static final long[] AMOUNTS = {250, 25_000, 9_999, 10_000, 12};

    private TokenScenario() {}

    public static void deploy(MockChain chain) {
        chain.storage()
                .deploy(
                        CONTRACT,
                        MockWasm.withSpec(MockWasm.functions("transfer", "balance", "decimals", "symbol")),
                        Map.of("decimals", Vals.u32(7), "symbol", Vals.text("USDC")));
    }

    /** Closes the ledgers from {@link #PAST_FROM} to well before any scenario's, with a transfer in every tenth. */
    public static void past(MockChain chain, String contractId, Instant now) {
        for (int n = 0; n < PAST_TRANSFERS; n++) {
            long ledger = PAST_FROM + 10L * n;
            chain.closeAt(ledger, now.minusSeconds(5 * (Scenario.TIP - ledger)), List.of(transfer(contractId, n)));
        }
    }

    /** The transfers repeat in a cycle of five, two of which are of 10,000 or more. */
    public static MockEvent transfer(String contractId, int n) {
        SCVal amount = Vals.i128(AMOUNTS[n % AMOUNTS.length] * UNIT);
        return MockEvent.of(
                contractId,
                "transfer",
                List.of(
                        Vals.address(Vals.account("payer" + n % 3)),
                        Vals.address(Vals.account("payee" + n % 4)),
                        Vals.text(USDC.name())),
                n % AMOUNTS.length == 3 ? Vals.struct(Map.of("amount", amount, "to_muxed_id", Vals.u64(n))) : amount);
    }
}
