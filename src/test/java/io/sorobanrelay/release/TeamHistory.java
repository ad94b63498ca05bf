package io.sorobanrelay.release;

import static io.sorobanrelay.mock.Vals.account;
import static io.sorobanrelay.mock.Vals.address;
import static io.sorobanrelay.mock.Vals.i128;
import static io.sorobanrelay.mock.Vals.text;
import static io.sorobanrelay.support.StreamHistory.MAX_I128;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.time.Duration;
import java.util.List;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What 0.2.0 was written with: the first release's {@link History}, and a team's token, pools and wallets. Its ledgers must not change. */
final class TeamHistory {
    static final long UNIT = 10_000_000;
    static final Asset USDC = new Asset("USDC", account("issuer"));
    static final String COIN = USDC.contractId(Network.TESTNET);
    static final String FACTORY = Vals.contract("factory");

    /** Retention has deleted the event that named this pool. */
    static final String OLD_POOL = Vals.contract("old pool");

    static final String NEW_POOL = Vals.contract("new pool");

    /** It was named during the outage, so the pinned database does not know it. */
    static final String UNSEEN_POOL = Vals.contract("unseen pool");

    static final String OLD_WALLET = account("old wallet");

    /** It joined the list after the outage, and lacks every ledger before that. */
    static final String NEW_WALLET = account("new wallet");

    /** These two have each made two of the four transfers that set off the alert {@code burst}. */
    static final String CAROL = account("carol");

    static final String DAVE = account("dave");

    /** She has made all four, and her breach has been told. */
    static final String ERIN = account("erin");

    /** The one wallet of {@code savings.yaml}. */
    static final String WHALE = account("whale");

    static final String SHOP = account("shop");
    static final String TRADER = account("trader");

    static final String POOLS_CHAT = "-1005550004444";
    static final String TREASURY_CHAT = "-1005550005555";
    static final String CAROLS_FOLLOWER = "701";
    static final String TRADERS_FOLLOWER = "702";

    private static final Duration LONG_AGO = Duration.ofDays(40);
    private static final int KEPT_LEDGERS = 20;

    private final World world;
    private final MovableClock clock;
    private final History first;

    TeamHistory(World world, MovableClock clock) {
        this.world = world;
        this.clock = clock;
        first = new History(world, clock);
        clock.set(clock.instant().minus(LONG_AGO));
    }

    static void configure(World world, Receiver sink) {
        listWallets(world, OLD_WALLET, NEW_WALLET);
        world.set(
                "COIN_CONTRACT_ID=" + COIN,
                "FACTORY_CONTRACT_ID=" + FACTORY,
                "SINK_URL=" + sink.url(),
                "FOLLOW_ENABLED=true",
                "EVENT_RETENTION_DAYS=30");
    }

    static void listWallets(World world, String... wallets) {
        world.write("contracts/treasury.txt", String.join("\n", wallets) + "\n");
    }

    void playAll() {
        beforeTheReset();
        longAgo();
        beforeTheOutage();
        duringTheOutage();
        whileDestinationsAnswer();
        whileDestinationsAreDown();
    }

    void beforeTheReset() {
        first.beforeTheReset();
    }

    /** Retention deletes all of these but the swap that does not fit its definition. */
    void longAgo() {
        close(newPair(OLD_POOL), mint(WHALE, 9000), pay(WHALE, OLD_WALLET, 500), payLumens(OLD_WALLET, SHOP, 9));
        close(swap(OLD_POOL, 900), swap(OLD_POOL, text("long ago")), swap(OLD_POOL, 20), sync(), sync());
    }

    /** The new wallet is not listed yet. Other definitions store its first payment, and none wants its second. */
    void beforeTheOutage() {
        clock.advance(LONG_AGO);
        close(pay(WHALE, NEW_WALLET, 70), payLumens(SHOP, NEW_WALLET, 11), swap(OLD_POOL, 3));
    }

    void duringTheOutage() {
        close(newPair(UNSEEN_POOL), swap(UNSEEN_POOL, 60), swap(OLD_POOL, 4000), pay(OLD_WALLET, SHOP, 30));
        world.chain.close(world.chain.window().latest() + 2 * KEPT_LEDGERS, List.of());
        world.chain.retain(KEPT_LEDGERS);
    }

    /** The first large payment begins the cooldown of the alert {@code whale}. */
    void whileDestinationsAnswer() {
        first.whileDestinationsAnswer();
        close(pay(ERIN, SHOP, 1), pay(ERIN, SHOP, 1), pay(ERIN, SHOP, 1), pay(ERIN, SHOP, 1), pay(WHALE, ERIN, 1000));
        close(pay(CAROL, SHOP, 1), pay(DAVE, SHOP, 1), mint(SHOP, 8), newPair(NEW_POOL), swap(NEW_POOL, 5));
    }

    /** The cooldown holds back both large payments. The wallets and the coin share the last event. */
    void whileDestinationsAreDown() {
        first.whileDestinationsAreDown();
        MockEvent refused = pay(SHOP, DAVE, 7);
        close(
                pay(CAROL, SHOP, 2),
                pay(DAVE, SHOP, 2),
                pay(account("one"), SHOP, 2000),
                pay(account("two"), SHOP, 3000),
                new MockEvent(COIN, refused.topics(), refused.value(), null, false),
                swap(NEW_POOL, text("not an amount")),
                swap(OLD_POOL, 6),
                pay(OLD_WALLET, NEW_WALLET, 40));
    }

    static MockEvent pay(String from, String to, long whole) {
        return transfer(USDC, from, to, whole);
    }

    static MockEvent payLumens(String from, String to, long whole) {
        return transfer(Asset.NATIVE, from, to, whole);
    }

    static MockEvent mint(String to, long whole) {
        return MockEvent.of(COIN, "mint", List.of(address(to), text(USDC.name())), i128(whole * UNIT));
    }

    static MockEvent newPair(String pool) {
        return TeamScenario.newPair(FACTORY, pool, COIN, History.TOKEN);
    }

    static MockEvent swap(String pool, long amount) {
        return swap(pool, i128(amount));
    }

    static MockEvent sync() {
        return MockEvent.of(OLD_POOL, "sync", List.of(), Scv.toInt128(MAX_I128));
    }

    private static MockEvent swap(String pool, SCVal amount) {
        return MockEvent.of(pool, "swap", List.of(address(TRADER)), amount);
    }

    private static MockEvent transfer(Asset asset, String from, String to, long whole) {
        return MockEvent.of(
                asset.contractId(Network.TESTNET),
                "transfer",
                List.of(address(from), address(to), text(asset.name())),
                i128(whole * UNIT));
    }

    private void close(MockEvent... events) {
        clock.advance(Duration.ofSeconds(5));
        world.emit(events);
    }
}
