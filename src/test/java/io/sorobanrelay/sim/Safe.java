package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.support.Calls;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;

/** A contract that emits nothing and is followed by its storage and calls, and a wallet whose balance is kept. */
final class Safe {
    static final String NAME = "safe";

    private static final String CONTRACT = Vals.contract("safe");
    private static final String KEEPER = Vals.account("keeper");
    private static final Asset ASSET = new Asset("GAS", Vals.account("gas issuer"));
    private static final int SLOTS = 4;

    private final Stage stage;
    private final MockChain chain;

    /** What must be stored and told, in order. Each write has a number that no other has. */
    private final List<String> news = new CopyOnWriteArrayList<>();

    private final Map<Integer, Long> slots = new ConcurrentHashMap<>();
    private volatile long count;
    private final AtomicLong balance = new AtomicLong(1_000_000);

    Safe(Stage stage) {
        this.stage = stage;
        chain = stage.world().chain;
        chain.storage()
                .deploy(
                        CONTRACT,
                        key -> key.equals(Scv.toLedgerKeyContractInstance()) ? MockStorage.instance(Map.of()) : null);
        chain.storage().entries().hold(KEEPER, ASSET, chain.network(), balance.get());
        stage.folder().write(NAME + ".yaml", "id: " + CONTRACT + """

    storage:
      count: {instance: Count, value: bare, fields: {n: u64}}
      slots: {persistent: [Slot, {slot: u32}], value: bare, fields: {n: u64}}
    calls:
      put: {n: u64}
    alerts:
      all: {events: [call.put, storage.slots]}
    """);
        stage.folder().write("gas.yaml", "wallets: " + KEEPER + "\nbalances: '" + ASSET.name() + "'");
    }

    /** The keeper's payment in the ledger that is closing. */
    Stream<MockEvent> payment(Random random) {
        if (random.nextBoolean()) {
            return Stream.empty();
        }
        long amount = 1L + random.nextInt(100);

        chain.storage().entries().hold(KEEPER, ASSET, chain.network(), balance.addAndGet(-amount));
        return Stream.of(MockEvent.of(
                ASSET.contractId(chain.network()),
                "transfer",
                List.of(Vals.address(KEEPER), Vals.address(CONTRACT), Vals.text(ASSET.name())),
                Vals.i128(amount)));
    }

    /** One call that works, perhaps through another contract, and one that fails. */
    void call(Random random) {
        long n = count + 1;
        int slot = random.nextInt(SLOTS);
        boolean removes = slots.containsKey(slot) && random.nextInt(3) == 0;
        MockCall put = MockCall.of(CONTRACT, "put", Vals.u64(n))
                .writing(Observed.Durability.INSTANCE, Scv.toSymbol("Count"), Vals.u64(n))
                .writing(
                        Observed.Durability.PERSISTENT,
                        Calls.key("Slot", Vals.u32(slot)),
                        removes ? null : Vals.u64(n));
        chain.alsoCall(
                KEEPER,
                List.of(
                        random.nextBoolean()
                                ? put
                                : MockCall.of(Vals.contract("router"), "route").calling(put),
                        put.failing(1)));
        news.add("call.put " + n + " -");
        news.add("storage.slots " + (removes ? "-" : n) + " " + Objects.toString(slots.get(slot), "-"));
        slots.compute(slot, (same, old) -> removes ? null : n);
        count = n;
    }

    private static String line(JsonNode event) {
        return event.path("name").asText() + " " + event.at("/fields/n").asText("-") + " "
                + event.at("/previous/n").asText("-");
    }

    private JsonNode rows(String table) {
        return stage.api().get("/tables/" + table).path("rows");
    }

    /** A balance is read a moment after its ledger has committed. */
    boolean hasItsBalance() {
        return rows("gas/balances").at("/0/balance").asLong() == balance.get();
    }

    void check(Checks checks) {
        List<JsonNode> stored = stage.api().events("contract=" + NAME);
        Map<Boolean, List<JsonNode>> failed = stored.stream()
                .filter(event -> !event.path("name").asText().equals("storage.count"))
                .collect(Collectors.partitioningBy(
                        event -> event.at("/call/failed").asBoolean()));
        checks.same(NAME + " events", failed.get(false).stream().map(Safe::line).toList(), news);
        checks.that(
                failed.get(true).size() == count,
                NAME + " failed calls: " + failed.get(true).size() + " of " + count);
        checks.same(
                NAME + " counts",
                stored.stream()
                        .filter(event -> event.path("name").asText().equals("storage.count")
                                && !event.path("txHash").asText().isEmpty())
                        .map(event -> event.at("/fields/n").asLong())
                        .toList(),
                LongStream.rangeClosed(1, count).boxed().toList());
        List<String> heard = stage.taken(Stage.HOOK, NAME::equals).stream()
                .map(call -> line(call.event()))
                .distinct()
                .toList();
        checks.that(
                heard.equals(news),
                NAME + " webhook: it heard " + heard.size() + " of " + news.size() + ", or not in their order");
        checks.same(
                NAME + " slots",
                rows(NAME + "/slots")
                        .valueStream()
                        .collect(Collectors.toMap(
                                row -> row.path("slot").asInt(),
                                row -> row.path("n").asLong())),
                slots);
        checks.that(rows(NAME + "/count").at("/0/n").asLong() == count, NAME + " count: it is not " + count);
        checks.that(hasItsBalance(), "balance: it is not " + balance);
    }
}
