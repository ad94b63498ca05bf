package io.sorobanrelay.mock.practice;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** A token, a treasury, a vault, an exchange and a lending pool, whose story repeats every {@link #CYCLE} ledgers. The guides show its figures. */
public final class PracticeChain {
    public static final long FIRST_LEDGER = 500_000;
    public static final int CYCLE = 10;

    private static final long UNIT = 10_000_000;
    private static final String TREASURY = Vals.account("demo treasury");
    private static final String VAULT = Vals.contract("demo vault");
    private static final String FACTORY = Vals.contract("factory");
    private static final String PAIR = Vals.contract("pair");
    private static final String POOL = Vals.contract("lending pool");
    private static final String TEAM = Vals.account("team");
    private static final String STRANGER = Vals.account("stranger");
    private static final SCVal ADMIN = Scv.toSymbol("Admin");

    /** For each ledger of the cycle: the USDC that the treasury receives, or pays if it is negative. */
    private static final long[] PAYMENTS = {0, 24_000, 0, -8_000, -7_000, -9_000, 0, 0, 0, 0};

    /** For each ledger of the cycle: the price of a lumen, in ten-thousandths of a USDC. */
    private static final long[] PRICES = {2500, 2510, 2490, 2520, 2500, 2300, 2290, 2310, 2300, 2400};

    private final MockChain chain;
    private final String usdc;
    private final String lumen;
    private long treasury = 1_000;
    private volatile int closed;

    public PracticeChain(MockChain chain) {
        this.chain = chain;
        usdc = chain.storage().deploy(TokenScenario.USDC, chain.network());
        lumen = chain.storage().deploy(Asset.NATIVE, chain.network());
        chain.storage().entries().hold(TREASURY, Asset.NATIVE, chain.network(), 350 * UNIT);
        chain.storage()
                .deploy(
                        VAULT,
                        MockWasm.withSpec(MockWasm.functions("set_admin", "upgrade", "deposit", "withdraw")),
                        Map.of());
        chain.storage().deploy(POOL, new MockStorage.Contract() {
            @Override
            public @Nullable SCVal entry(SCVal key) {
                return key.equals(Scv.toLedgerKeyContractInstance()) ? MockStorage.instance(Map.of()) : null;
            }

            @Override
            public @Nullable SCVal call(String function, List<SCVal> arguments) {
                return function.equals("collateral_price") ? Vals.i128(PRICES[(closed - 1) % CYCLE] * 1000) : null;
            }
        });
    }

    /** By what the guides call them. */
    public Map<String, String> addresses() {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("USDC", usdc);
        all.put("vault", VAULT);
        all.put("treasury", TREASURY);
        all.put("factory", FACTORY);
        all.put("lending pool", POOL);
        return all;
    }

    public void closeLedger() {
        int step = closed % CYCLE;
        List<MockEvent> events = new ArrayList<>(List.of(TokenScenario.transfer(usdc, closed)));
        if (closed == 0) {
            events.add(TeamScenario.newPair(FACTORY, PAIR, lumen, usdc));
        }
        events.add(MockEvent.of(
                PAIR,
                "SoroswapPair",
                List.of(Scv.toSymbol("sync")),
                Vals.struct(Map.of(
                        "new_reserve_0",
                        Vals.i128(1_000_000 * UNIT),
                        "new_reserve_1",
                        Vals.i128(100 * PRICES[step] * UNIT)))));
        long paid = PAYMENTS[step];
        if (paid != 0) {
            String other = Vals.account(paid > 0 ? "customer" : "supplier" + step);
            events.add(TeamScenario.payment(
                    usdc, paid > 0 ? other : TREASURY, paid > 0 ? TREASURY : other, Math.abs(paid)));
        }
        treasury += paid;
        synchronized (chain) {
            chain.storage().entries().hold(TREASURY, TokenScenario.USDC, chain.network(), treasury * UNIT);
            chain.call(FIRST_LEDGER + closed, step == 0 ? TEAM : STRANGER, calls(step), events);
            closed++;
        }
    }

    /** The team holds the vault at the start of each cycle. The stranger fails to take it, and then succeeds. */
    private List<MockCall> calls(int step) {
        return switch (step) {
            case 0 ->
                closed > 0
                        ? List.of(setAdmin(TEAM))
                        : List.of(setAdmin(TEAM), borrow("alice", 10_000, 1_700), borrow("bob", 40_000, 2_000));
            case 7 -> List.of(setAdmin(STRANGER).failing(4));
            case 8 -> List.of(setAdmin(STRANGER));
            default -> List.of();
        };
    }

    private static MockCall setAdmin(String admin) {
        return MockCall.of(VAULT, "set_admin", Vals.address(admin))
                .writing(Observed.Durability.INSTANCE, ADMIN, Vals.address(admin));
    }

    private static MockCall borrow(String who, long lumens, long dollars) {
        SCVal owner = Vals.address(Vals.account(who));
        return MockCall.of(POOL, "borrow", owner)
                .writing(
                        Observed.Durability.PERSISTENT,
                        Scv.toVec(List.of(Scv.toSymbol("Position"), owner)),
                        Vals.struct(Map.of("collateral", Vals.i128(lumens * UNIT), "debt", Vals.i128(dollars * UNIT))));
    }
}
