package io.sorobanrelay.support;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A factory, its pools and a token, with a seeded history, and the definitions that follow them. */
public final class Market {
    public static final String FACTORY = Vals.contract("factory");
    public static final String TOKEN = Vals.contract("coin");
    /** Its holders are 0 to 2 as payers and 0 to 3 as payees. */
    public static final String PAYEE = Vals.account("payee1");

    public final List<MockChain.Placed> emitted = new CopyOnWriteArrayList<>();
    /** Each pool's sum of the numbers that it has pinged. */
    public final Map<String, Long> sums = new ConcurrentHashMap<>();

    private final MockChain chain;
    private final Random random;
    private int pools;
    private int oldest;
    private long pings;

    public Market(MockChain chain, long seed) {
        this.chain = chain;
        this.random = new Random(seed);
    }

    /** A pool's ping is announced as the claim of its number. */
    public static void define(World world, long start) {
        world.withoutMimir();
        world.write("contracts/factory.yaml", "extends: soroswap-factory\nid: " + FACTORY + "\nstartLedger: " + start);
        world.write("contracts/pools.yaml", """
                discover: {contract: factory, event: new_pair, field: pair}
                events: {ping: {value: bare, fields: {n: u32}, template: 'claim #{{n}}'}}
                tables: {sums: {event: ping, key: {pool: event.contractId}, add: {total: n}, first: {opening: n}, last: {latest: n}}}
                destinations: {chat: '#'}
                """.replace("'#'", "'" + World.CHAT + "'"));
        world.write("contracts/coin.yaml", coin(start));
        world.write("contracts/purse.yaml", "wallets: " + PAYEE + "\nstartLedger: " + start);
    }

    public static String coin(long start) {
        return "extends: sep41-token\nid: " + TOKEN + "\nstartLedger: " + start
                + "\ntables: {received: {event: transfer, key: {holder: to}, add: {total: amount}, count: times}}";
    }

    public static MockEvent newPair(String pool) {
        return TeamScenario.newPair(FACTORY, pool, TOKEN, TOKEN);
    }

    /** Closes so many ledgers, each some way after the last, with a ping and a transfer and now and then a new pool. Gives the pings. */
    public synchronized List<Long> trade(int ledgers, int apart) {
        List<Long> numbers = new ArrayList<>();
        for (int i = 0; i < ledgers; i++) {
            List<MockEvent> events = new ArrayList<>();
            if (i == 0 ? pools == oldest || ledgers > 1 : random.nextInt(ledgers) < 4) {
                events.add(newPair(Vals.contract("pool" + pools++)));
            }
            String pool = Vals.contract("pool" + (events.isEmpty() ? random.nextInt(oldest, pools) : pools - 1));
            numbers.add(++pings);
            sums.merge(pool, pings, Long::sum);
            events.add(MockEvent.of(pool, "ping", List.of(), Vals.u32(pings)));
            events.add(TokenScenario.transfer(TOKEN, random.nextInt(60)));
            emitted.addAll(chain.close(chain.window().latest() + apart, events));
        }
        return numbers;
    }

    /** From now on only new pools trade. An old one is not announced until history has named it. */
    public void retirePools() {
        oldest = pools;
    }

    /** What differs between the database and the chain. */
    public List<String> faults(World world) {
        List<String> faults = new ArrayList<>();
        List<String> stored = Stored.all(world.database()).stream()
                .sorted(Comparator.comparing(StoredEvent::place))
                .map(StoredEvent::raw)
                .distinct()
                .map(raw -> raw.contractId()
                        + raw.key()
                        + raw.txHash()
                        + raw.closedAt().toEpochMilli()
                        + raw.value())
                .toList();
        if (!stored.equals(emitted.stream()
                .map(one -> one.event().contractId()
                        + one.id()
                        + one.txHash()
                        + one.closedAt().toEpochMilli()
                        + one.event().value())
                .toList())) {
            faults.add("the events differ: " + stored.size() + " for " + emitted.size());
        }
        if (!world.rows("select pool, cast(total as bigint) as total from pools_sums").stream()
                .collect(Collectors.toMap(row -> row.text("pool"), row -> row.number("total")))
                .equals(sums)) {
            faults.add("the pools' table differs");
        }
        String payee = ScEncoder.base64(Vals.address(PAYEE));
        long paid = emitted.stream()
                .filter(one -> one.event().topics().contains(payee))
                .count();
        if (world.count("coin_received where holder = '" + PAYEE + "' and cast(times as bigint) = " + paid) != 1
                || world.count("purse_transfer") != paid) {
            faults.add("the payee's transfers differ");
        }
        return faults;
    }
}
