package io.sorobanrelay.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.World;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A managed list that a back end changes through whichever instance answers, and whose customers are paid as soon as they are promised. */
final class Customers implements AutoCloseable {
    static final String NAME = "customers";

    private static final String TOKEN = Vals.contract("customers' token");
    private static final String PAYER = Vals.account("payer");
    private static final int AT_ONCE = 6;

    private final Stage stage;
    private final ScheduledExecutorService backEnd = Executors.newSingleThreadScheduledExecutor();
    private final List<Customer> listed = new CopyOnWriteArrayList<>();

    /** By amount, which no two share. */
    private final Map<Long, Deposit> deposits = new ConcurrentHashMap<>();

    private int made;

    private static final class Customer {
        final String address;
        final long from;

        /** What the answer to its removal said, or 0 if no answer came. */
        volatile long until = Long.MAX_VALUE;

        Customer(String address, long from) {
            this.address = address;
            this.from = from;
        }
    }

    private record Deposit(Customer to, long ledger) {
        boolean isPromised() {
            return ledger >= to.from && ledger < to.until;
        }
    }

    Customers(Stage stage) {
        this.stage = stage;
        stage.folder().write(NAME + ".yaml", """
                lists: {customers: managed}
                wallets: customers
                tokens: {%s: {decimals: 7, symbol: OWN}}
                tables: {sums: {event: transfer, key: {who: to, asset: asset}, add: {total: amount}}}
                alerts: {deposit: {events: transfer}}
                """.formatted(TOKEN));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The check at the end fails if it has made no changes.
    void begin() {
        backEnd.scheduleWithFixedDelay(this::change, 0, 400, TimeUnit.MILLISECONDS);
    }

    private void change() {
        boolean removes = listed.size() >= AT_ONCE;
        Customer leaver = removes ? listed.remove(0) : null;
        String address = removes ? leaver.address : Vals.account("customer" + ++made);
        try {
            JsonNode answer = World.json(stage.api().text(removes ? "DELETE" : "PUT", "/lists/customers/" + address));
            if (removes) {
                leaver.until = answer.path("fromLedger").asLong(0);
            } else if (answer.has("fromLedger")) {
                listed.add(new Customer(address, answer.path("fromLedger").asLong()));
            }
        } catch (Api.Unavailable e) {
            if (removes) {
                leaver.until = 0;
            }
        }
    }

    /** For the ledger that is closing. The newest customer is paid in every one. */
    Stream<MockEvent> deposits(long ledger, Random random) {
        List<Customer> now = List.copyOf(listed);
        return (now.isEmpty()
                        ? Stream.<Customer>empty()
                        : Stream.of(now.get(now.size() - 1), now.get(random.nextInt(now.size()))))
                .map(customer -> {
                    long amount = deposits.size() + 1L;
                    deposits.put(amount, new Deposit(customer, ledger));
                    return MockEvent.of(
                            TOKEN,
                            "transfer",
                            List.of(Vals.address(PAYER), Vals.address(customer.address)),
                            Vals.i128(amount));
                });
    }

    static boolean owns(Placed event) {
        return event.event().contractId().equals(TOKEN);
    }

    void end() throws InterruptedException {
        backEnd.shutdown();
        assertThat(backEnd.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    /** Whether the leader has taken up every change. A removal waits for a later ledger, which is an hour away if the clock was set forward. */
    boolean areFollowed() {
        return stage.world().count("list_promises")
                        + stage.world()
                                .count(
                                        "list_entries where state = 'LEAVING' and changed_at < (select max(chain_time) from watches where name = 'customers')")
                == 0;
    }

    void check(Checks checks) {
        List<Long> stored = stage.api().events("contract=" + NAME).stream()
                .map(event -> event.at("/fields/amount").asLong())
                .toList();
        Set<Long> heard = stage.taken(Stage.HOOK, NAME::equals).stream()
                .map(call -> call.event().at("/fields/amount").asLong())
                .collect(Collectors.toSet());
        List<Long> promised = deposits.keySet().stream()
                .filter(amount -> deposits.get(amount).isPromised())
                .toList();
        checks.that(!promised.isEmpty(), "customers: no deposit was promised");
        checks.that(
                deposits.values().stream().allMatch(one -> one.ledger() >= one.to().from),
                "customers: a write answered with a ledger after the next");
        checks.same(
                "customers stored", stored.stream().filter(promised::contains).toList(), promised);
        checks.same(
                "customers announced", heard.stream().filter(promised::contains).toList(), promised);
        checks.same(
                "customers table",
                stage.api().column(NAME, "sums", "who", "total"),
                stored.stream()
                        .collect(Collectors.groupingBy(
                                amount -> deposits.get(amount).to().address,
                                Collectors.summingLong(amount -> amount))));
    }

    @Override
    public void close() {
        backEnd.shutdownNow();
    }
}
