package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GroupsTest {
    private static final String FACTORY = Vals.contract("factory");
    private static final String TELL = "\ndestinations: {chat: '" + World.CHAT + "'}\n";
    static final String PINGS = "\nevents: {ping: {value: bare, fields: {n: u32}, template: 'claim #{{n}}'}}" + TELL;
    static final String DISCOVER = "discover: {contract: factory, event: new_pair, field: pair}";
    private static final String FROM_START = "\nstartLedger: " + World.START;

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/factory.yaml", "extends: soroswap-factory\nid: " + FACTORY + FROM_START);
        return rig;
    }

    static String pool(int n) {
        return Vals.contract("pool" + n);
    }

    static MockEvent ping(int pool, long n) {
        return MockEvent.of(pool(pool), "ping", List.of(), Vals.u32(n));
    }

    static MockEvent newPair(int pool) {
        return TeamScenario.newPair(FACTORY, pool(pool), FACTORY, FACTORY);
    }

    static List<Long> pings(Rig rig) {
        return rig.events("contract=pools").stream()
                .map(event -> event.at("/fields/n").asLong())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void aDiscoveredContractIsReadFromTheLedgerThatNamedItAndItsMembershipOutlivesRetention(Dialect dialect) {
        try (Rig rig = rig(dialect)) {
            rig.write("contracts/pools.yaml", "ids: " + pool(0) + "\n" + DISCOVER + PINGS);
            rig.start("EVENT_RETENTION_DAYS=1").emit(ping(1, 99));
            rig.emit(ping(1, 1), newPair(1), ping(1, 2), ping(2, 98));
            rig.emit(ping(1, 3));
            rig.settle();
            rig.emit(ping(0, 4), ping(1, 5));
            rig.settle();
            assertThat(pings(rig)).isEqualTo(World.ids(1, 5));
            assertThat(rig.claims()).isEqualTo(World.ids(1, 5));
            assertThat(rig.contract("pools").path("discovered").asInt()).isOne();

            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());
            rig.restart().emit(ping(1, 6));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 6));
        }
    }

    @ParameterizedTest
    @EnumSource
    void storedEventsDiscoverTooAndTheirContractsHistoryIsNotAnnounced(Dialect dialect) {
        try (Rig rig = rig(dialect)) {
            rig.emit(newPair(1), ping(1, 1));
            rig.chain.close(World.START + 5000, List.of());
            rig.start().settle();
            rig.edit("pools.yaml", DISCOVER + PINGS, "pools");
            rig.until(() -> assertThat(pings(rig)).containsExactly(1L));
            rig.emit(ping(1, 2));
            rig.settle();
            assertThat(rig.claims()).containsExactly(2L);
            assertThat(rig.contract("pools").path("missing")).isEmpty();
        }
    }

    @Test
    void idBecomingIdsRepeatsNothingAndMissesNothingOfTheStop() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/pools.yaml", "id: " + pool(0) + PINGS);
            rig.start().emit(ping(0, 1));
            rig.settle();
            rig.stop();
            rig.emit(ping(0, 2));
            rig.chain.close(World.START + 5000, List.of(ping(1, 3)));
            rig.write("contracts/pools.yaml", "ids: [" + pool(0) + ", " + pool(1) + "]" + PINGS);
            rig.start().settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 3));
            rig.until(() -> assertThat(pings(rig)).isEqualTo(World.ids(1, 3)));

            rig.edit("pools.yaml", "ids: [" + pool(1) + "]" + PINGS, "pools");
            rig.emit(ping(0, 99), ping(1, 4));
            rig.settle();
            assertThat(rig.claims()).isEqualTo(World.ids(1, 4));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aResetOfAGroupKeepsTheEventsThatAnotherDefinitionHas(Dialect dialect) {
        try (Rig rig = rig(dialect)) {
            rig.write("contracts/pools.yaml", "ids: [" + pool(0) + ", " + pool(1) + "]" + PINGS);
            rig.start("WATCH_CONTRACT_IDS=").edit("one.yaml", "id: " + pool(1), "one");
            rig.emit(ping(0, 1), ping(1, 2));
            rig.settle();
            rig.stop();
            Cli.run(rig, "cursor", "reset", "--force", "--contract", "pools").succeeded();
            assertThat(Stored.all(rig.database()))
                    .extracting(event -> event.raw().contractId())
                    .containsExactly(pool(1));
            assertThat(rig.count("events where retired")).isEqualTo(2);
            assertThat(rig.count("members where address = '" + pool(0) + "'")).isZero();
        }
    }

    /** Whatever the order of events, edits, restarts and refusals by the RPC. */
    @ParameterizedTest
    @CsvSource({"SQLITE, 1", "POSTGRESQL, 2"})
    void aGroupEndsWithExactlyTheEventsOfItsMembersAndAnnouncesEachLiveOneOnceInOrder(Dialect dialect, long seed) {
        Random random = new Random(seed + Long.getLong("relay.seed", 0));
        try (Rig rig = rig(dialect)) {
            Set<Integer> listed = new TreeSet<>(Set.of(0));
            Supplier<String> ids = () -> listed.stream().map(GroupsTest::pool).collect(Collectors.joining("\n"));
            rig.write("contracts/ids.txt", ids.get());
            rig.write("contracts/pools.yaml", "ids: ./ids.txt\n" + DISCOVER + FROM_START + PINGS);
            rig.start().settle();
            Set<Integer> discovered = new HashSet<>();
            Map<Long, Integer> pools = new TreeMap<>();
            Set<Long> live = new TreeSet<>();
            for (int step = 0; step < 40; step++) {
                List<MockEvent> ledger = new ArrayList<>();
                int named = 20 + random.nextInt(40);
                if (named < 40) {
                    discovered.add(named);
                    ledger.add(newPair(named));
                }
                for (int i = 0; i < 12; i++) {
                    int pool = i == 0 ? named : random.nextInt(40);
                    long n = pools.size() + 1L;
                    pools.put(n, pool);
                    ledger.add(ping(pool, n));
                    if (listed.contains(pool) || discovered.contains(pool)) {
                        live.add(n);
                    }
                }
                rig.chain.close(rig.chain.window().latest() + (random.nextInt(6) == 0 ? 300 : 1), ledger);
                switch (random.nextInt(12)) {
                    case 0, 1 -> {
                        listed.add(random.nextInt(20));
                        rig.edit("ids.txt", ids.get() + "\n# " + step, "pools");
                    }
                    case 2 -> rig.restart();
                    case 3 -> rig.rpc.fail("getEvents", RpcFault.HTTP_500, 2);
                    case 4, 5, 6 -> rig.untilCaughtUp();
                    default -> rig.clock.advance(Duration.ofSeconds(1));
                }
            }
            rig.settle();
            assertThat(pings(rig))
                    .isEqualTo(pools.keySet().stream()
                            .filter(n -> live.contains(n) || listed.contains(pools.get(n)))
                            .toList());
            assertThat(rig.claims()).doesNotHaveDuplicates().containsAll(live).isSubsetOf(pings(rig));
            assertThat(rig.claims().stream()
                            .collect(Collectors.groupingBy(pools::get))
                            .values())
                    .allSatisfy(its -> assertThat(its).isSorted());
        }
    }

    @Test
    void checkWarnsOfAFactoryWithNoStartAndNamesWhatADiscoveryLacks() {
        try (Rig rig = rig(Dialect.SQLITE)) {
            rig.write("contracts/factory.yaml", "extends: soroswap-factory\nid: " + FACTORY);
            rig.emit(newPair(1), ping(1, 7));
            Function<String, Cli> check = text -> Cli.run(
                    rig,
                    "check",
                    rig.write("contracts/pools.yaml", text + PINGS).toString());
            Cli good = check.apply(DISCOVER).succeeded();
            assertThat(good.err()).contains("factory has no startLedger");
            assertThat(good.out()).contains("claim #7");
            check.apply(DISCOVER.replace("factory", "plant")).assertFailed(1, "nothing of that name is followed");
            check.apply(DISCOVER.replace("new_pair", "new_pool")).assertFailed(1, "factory has new_pair");
            check.apply(DISCOVER.replace("field: pair", "field: new_pairs_length"))
                    .assertFailed(1, "are pair, token_0, token_1");
        }
    }
}
