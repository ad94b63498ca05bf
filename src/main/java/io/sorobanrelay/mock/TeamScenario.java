package io.sorobanrelay.mock;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.mock.state.MockCall;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What a team gets from definition files: a factory's pool, a treasury's alerts, a guard, and a token's tables over its whole past. */
public final class TeamScenario {
    private static final String FACTORY = Vals.contract("factory");
    private static final String POOL = Vals.contract("pool");
    private static final String VAULT = Vals.contract("demo vault");
    private static final SCVal ADMIN = Scv.toSymbol("Admin");
    private static final String TREASURY = Vals.account("demo treasury");
    private static final String CUSTOMER = Vals.account("customer");
    private static final long UNIT = 10_000_000;

    /** The new pair, its swap, a large payment in, the fake, the window, and the change of admin. */
    private static final int ANNOUNCEMENTS = 6;

    private static final String TREASURY_FILE = """
            wallets: %s
            balances: ["%s"]
            destinations: {chat: "@demo_treasury"}
            alerts:
              large: {when: {direction: in, amount: {atLeast: 10000}}}
              fake:
                when: {verified: false}
                template: "🎭 <b>Not the real thing</b>: the treasury was sent {{amount}}"
              outflow:
                when: {direction: out}
                over: {window: 10m, sum: {amount: {atLeast: 20000}}}
            tables:
              received: {event: transfer, when: {direction: in}, key: {asset: asset}, add: {amount: amount}, count: payments}
            """;

    private static final String USDC_FILE = """
            extends: sep41-token
            id: %s
            startLedger: %s
            types: {amount: {decimals: 7, symbol: USDC}}
            tables:
              holders:
                - {event: transfer, key: {holder: to}, add: {net: amount}, count: received}
                - {event: transfer, key: {holder: from}, subtract: {net: amount}}
              hourly: {event: transfer, key: {hour: event.hour}, add: {volume: amount}, count: transfers}
            """;

    private static final String FACTORY_FILE = """
            extends: soroswap-factory
            id: %s
            startLedger: %s
            destinations: {chat: "@demo_swaps"}
            """;

    private static final String POOLS_FILE = """
            extends: soroswap-pair
            discover: {contract: factory, event: new_pair, field: pair}
            types: {token0: {decimals: 7, symbol: USDC}, token1: {decimals: 7, symbol: XLM}}
            events: {swap: {computed: {price: {formula: amount_1_out / amount_0_in, decimals: 4}}}}
            tables:
              candles: {event: swap, key: {at: event.1m}, first: {open: price}, max: {high: price}, min: {low: price}, last: {close: price}}
            destinations: {chat: "@demo_swaps"}
            """;

    private static final String VAULT_FILE = """
            id: %s
            destinations: {chat: "@demo_guard"}
            storage:
              admin: {instance: Admin, value: bare, fields: {admin: address}}
            calls:
              set_admin: {new_admin: address}
            alerts:
              takeover:
                events: storage.admin
                template: |
                  🚨 <b>The admin of {{event.contract}} changed</b>, and it emitted no event
                  From <code>{{previous.admin}}</code> to <code>{{admin}}</code>
            """;

    private final String usdc;
    private final String lumen;

    private TeamScenario(MockChain chain) {
        usdc = chain.storage().deploy(TokenScenario.USDC, chain.network());
        lumen = chain.storage().deploy(Asset.NATIVE, chain.network());
        chain.storage().entries().hold(TREASURY, TokenScenario.USDC, chain.network(), 26_000 * UNIT);
        chain.storage()
                .deploy(
                        VAULT,
                        key -> key.equals(Scv.toLedgerKeyContractInstance())
                                ? MockStorage.instance(Map.of(ADMIN, Vals.address(TREASURY)))
                                : null);
    }

    /** Closes the token's past, most of which only the lake has, so it comes before any other scenario. */
    public static Scenario on(MockChain chain, Instant now) {
        TeamScenario team = new TeamScenario(chain);
        TokenScenario.past(chain, team.usdc, now);
        chain.retain(TokenScenario.KEPT_LEDGERS + 100);
        SCVal stranger = Vals.address(Scenario.CALLER);
        MockCall takeover =
                MockCall.of(VAULT, "set_admin", stranger).writing(Observed.Durability.INSTANCE, ADMIN, stranger);
        return new Scenario(
                Map.of(),
                team.definitions(),
                team.ledgers(),
                Map.of(
                        Collections.max(team.ledgers().keySet()),
                        List.of(MockCall.of(VAULT, "set_admin", stranger).failing(4), takeover)),
                ANNOUNCEMENTS,
                (step, time) -> team.later(step));
    }

    private Map<String, String> definitions() {
        return Map.of(
                "treasury",
                TREASURY_FILE.formatted(TREASURY, TokenScenario.USDC.name()),
                "usdc",
                USDC_FILE.formatted(usdc, TokenScenario.PAST_FROM),
                "factory",
                FACTORY_FILE.formatted(FACTORY, Scenario.FIRST_LEDGER - 1),
                "pools",
                POOLS_FILE,
                "vault",
                VAULT_FILE.formatted(VAULT));
    }

    private Map<Long, List<MockEvent>> ledgers() {
        List<List<MockEvent>> story = List.of(
                List.of(newPair(FACTORY, POOL, usdc, lumen)),
                swap(0),
                List.of(payment(usdc, CUSTOMER, TREASURY, 50_000)),
                List.of(payment(TokenScenario.CONTRACT, Vals.account("trickster"), TREASURY, 1_000_000)),
                List.of(payment(usdc, TREASURY, Vals.account("payee0"), 8_000)),
                List.of(payment(usdc, TREASURY, Vals.account("payee1"), 7_000)),
                List.of(payment(usdc, TREASURY, Vals.account("payee2"), 9_000)));
        return IntStream.range(0, story.size())
                .boxed()
                .collect(Collectors.toMap(i -> Scenario.FIRST_LEDGER + 10 + i, story::get));
    }

    private List<MockEvent> later(int step) {
        return step % 6 == 3 ? swap(step) : List.of(TokenScenario.transfer(usdc, step));
    }

    public static MockEvent newPair(String factory, String pair, String token0, String token1) {
        return MockEvent.of(
                factory,
                "SoroswapFactory",
                List.of(Scv.toSymbol("new_pair")),
                Vals.struct(Map.of(
                        "pair",
                        Vals.address(pair),
                        "token_0",
                        Vals.address(token0),
                        "token_1",
                        Vals.address(token1),
                        "new_pairs_length",
                        Vals.u32(1))));
    }

    /** Of a pair's first token for its second, in base units. */
    public static MockEvent swap(String pair, String to, long in, long out) {
        SCVal none = Vals.i128(0);
        return MockEvent.of(
                pair,
                "SoroswapPair",
                List.of(Scv.toSymbol("swap")),
                Vals.struct(Map.of(
                        "to",
                        Vals.address(to),
                        "amount_0_in",
                        Vals.i128(in),
                        "amount_1_in",
                        none,
                        "amount_0_out",
                        none,
                        "amount_1_out",
                        Vals.i128(out))));
    }

    /** One transaction: the payment into the pool, and the swap. */
    private List<MockEvent> swap(int number) {
        long paid = 250 + 10L * (number % 40);
        MockEvent swap = swap(POOL, CUSTOMER, paid * UNIT, paid * UNIT * (400 + number * 7L % 23) / 100);
        return Stream.of(payment(usdc, CUSTOMER, POOL, paid), swap)
                .map(event -> event.inTransaction(DigestUtils.sha256Hex("swap " + number)))
                .toList();
    }

    /** Of whole units of what calls itself USDC. */
    public static MockEvent payment(String token, String from, String to, long whole) {
        return MockEvent.of(
                token,
                "transfer",
                List.of(Vals.address(from), Vals.address(to), Vals.text(TokenScenario.USDC.name())),
                Vals.i128(whole * UNIT));
    }
}
