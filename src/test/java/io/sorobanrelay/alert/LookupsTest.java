package io.sorobanrelay.alert;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.StoredOpenings;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;

class LookupsTest {
    private static final Alerting MARKET = Alerts.builtIn("mimir-market");
    private static final Alerting SQUAD = Alerts.builtIn("mimir-squad");

    private final MovableClock clock = new MovableClock();
    private final MockChain chain = new MockChain(Network.TESTNET, clock);
    private final MockRpc rpc = new MockRpc(chain, 0);
    private final AtomicInteger calls = new AtomicInteger();
    private final Config config = Configs.of("STELLAR_RPC_URL=" + rpc.url());
    private Database database;
    private long watchId;
    private Lookups lookups;

    @BeforeEach
    void open(@TempDir Path dir) {
        database = Events.database(dir);
        watchId = Stored.watch(database, SQUAD.watchKey());
        lookups = new Lookups(
                new ContractReader(RpcSettings.rpc(config, clock, method -> {})),
                new StoredOpenings(database),
                any -> Map.of(),
                Ops.of(config, clock));
        // Claim 2 is private, and 3 has no entry.
        chain.storage().deploy(World.MARKET, key -> {
            long id = Scv.fromUint64(key.getVec().getSCVec()[1]).longValue();
            return id == 3 ? null : MimirScenario.claim("Question " + id, id == 2);
        });
        rpc.intercept((method, parameters, exchange) -> calls.incrementAndGet() < 0);
    }

    @AfterEach
    void close() {
        rpc.close();
        database.close();
    }

    private static DecodedEvent decode(Alerting alerting, MockEvent event) {
        return alerting.schema().decode(Events.at(10, 0, event));
    }

    /** The deadline is a minute off, so that a slow machine changes nothing. */
    private List<String> questions(Alerting alerting, List<DecodedEvent> events, List<DecodedEvent> nearby) {
        var facts = lookups.find(alerting, events, nearby, System.nanoTime() + World.PATIENCE.toNanos());
        return events.stream()
                .map(event -> facts.apply(event).entrySet().stream()
                        .filter(fact -> fact.getKey().endsWith(".question"))
                        .map(fact -> ScJson.text(fact.getValue()))
                        .collect(Collectors.joining()))
                .toList();
    }

    private List<String> questionsOfClaims(long... ids) {
        return questions(
                MARKET,
                LongStream.of(ids)
                        .mapToObj(id -> decode(MARKET, World.MIMIR.claimChallenged(id, 5)))
                        .toList(),
                List.of());
    }

    @Test
    void aPageTakesOneCallAndShowsNothingPrivateOrAbsent() {
        assertThat(questionsOfClaims(1, 2, 3, 1)).containsExactly("Question 1", "", "", "Question 1");
        assertThat(calls).hasValue(1);
    }

    @Test
    void anAnswerIsKeptForTenMinutes() {
        questionsOfClaims(1, 2);
        clock.advance(Duration.ofMinutes(10).minusMillis(1));
        assertThat(questionsOfClaims(1, 2)).containsExactly("Question 1", "");
        assertThat(calls).hasValue(1);
        clock.advance(Duration.ofMillis(1));
        questionsOfClaims(1);
        assertThat(calls).hasValue(2);
    }

    @Test
    void aFailureLeavesTheFactOutAndIsNotRemembered() {
        rpc.fail("getLedgerEntries", RpcFault.ERROR, 1);
        assertThat(questionsOfClaims(1)).containsExactly("");
        assertThat(questionsOfClaims(1)).containsExactly("Question 1");
    }

    @Test
    void pastTheDeadlineMessagesGoWithout() {
        rpc.intercept((method, parameters, exchange) -> World.stall(new CountDownLatch(1)));
        DecodedEvent event = decode(MARKET, World.MIMIR.claimChallenged(1, 5));
        long longAgo = System.nanoTime() - World.PATIENCE.toNanos();
        assertThat(lookups.find(MARKET, List.of(event), List.of(), longAgo).apply(event))
                .isEmpty();
    }

    @Test
    void anOpeningEventIsFoundAmongTheStoredOnesAndOtherwiseInThePage() {
        Stored.store(
                database,
                List.of(
                        StoredEvent.of(watchId, decode(SQUAD, World.MIMIR.marketCreated(1, "Stored"))),
                        StoredEvent.of(
                                Stored.watch(database, "contracts:others"),
                                decode(SQUAD, World.MIMIR.marketCreated(3, "Of another watch")))));
        List<DecodedEvent> page = List.of(
                decode(SQUAD, World.MIMIR.marketCreated(1, "Later")),
                decode(SQUAD, World.MIMIR.marketCreated(2, "In the page")));
        List<DecodedEvent> deposits = LongStream.of(1, 2, 3)
                .mapToObj(id -> decode(SQUAD, World.MIMIR.deposited(id, 5)))
                .toList();
        assertThat(questions(SQUAD, deposits, page)).containsExactly("Stored", "In the page", "");
        assertThat(calls).hasValue(0);
    }

    @Test
    void anOpeningEventIsFoundBehindManyOfAnotherSubject() {
        Stored.store(
                database,
                IntStream.range(0, 30)
                        .mapToObj(n -> Events.at(10, n, World.MIMIR.marketCreated(n < 29 ? 1 : 2, "Number " + n)))
                        .map(raw -> StoredEvent.of(watchId, SQUAD.schema().decode(raw)))
                        .toList());
        List<DecodedEvent> deposits = LongStream.of(1, 2)
                .mapToObj(id -> decode(SQUAD, World.MIMIR.deposited(id, 5)))
                .toList();
        assertThat(questions(SQUAD, deposits, List.of())).containsExactly("Number 0", "Number 29");
    }
}
