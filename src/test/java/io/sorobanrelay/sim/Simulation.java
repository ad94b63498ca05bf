package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.sim.Instances.Instance;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One seed: the packaged jar follows 200 contracts, Mimir's and streams among them, and backfills one. It has chats, a webhook, named
 * alerts, sinks, tables, storage, calls, a balance, a managed list and a reader. Its definitions are edited, its old events are pruned, and everything around it fails.
 */
final class Simulation implements AutoCloseable {
    /** The last ledger that is past retention. */
    static final long OLD = World.START + 900;

    /** Where the history ends. Only what comes after it is announced. */
    static final long LIVE = World.START + 30_000;

    private static final String AWAY_FOR_A_START = "file away for one start";

    final Stage stage;
    final Traffic traffic;
    final Blows blows;
    final Audience audience;

    private final Instances instances;
    private final Weather weather;
    private final Editors editors;
    private final Random random;
    private final Layout layout;

    enum Layout {
        SQLITE,
        POSTGRESQL,
        REPLICAS
    }

    /**
     * @param postgres a server that nothing else uses, since it is crashed
     * @param edits which kinds of edit are dealt, by name
     */
    Simulation(Path dir, long seed, Supplier<EmbeddedPostgres> postgres, List<String> flags, Predicate<String> edits) {
        random = new Random(seed * 7919);
        layout = List.of(Layout.values()).get((int) (seed % 3));
        World world = new World(dir, Dialect.SQLITE, Clock.systemUTC());
        Receiver receiver = new Receiver();
        world.set(
                "DATABASE_URL=" + (layout == Layout.SQLITE ? "" : TestPostgres.newDatabase(postgres.get())),
                "STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT,
                "TELEGRAM_STREAM_CHAT_ID=" + Audience.STREAM_CHAT,
                "WEBHOOK_URL=" + receiver.url(),
                "WEBHOOK_SECRET=" + Receiver.SECRET,
                "INDEXER_START_LEDGER=" + LIVE,
                "WATCH_CONTRACT_IDS=" + String.join(",", Traffic.QUIET) + "," + Purse.TOKEN,
                "START_LOOKBACK_LEDGERS=5000",
                "EVENT_RETENTION_DAYS=1",
                "OPS_TOKEN=" + Api.OPS_TOKEN,
                "INDEXER_BACKOFF_MAX_MS=1000",
                "STARTUP_HEALTH_RETRY_MS=100",
                "RPC_TIMEOUT_MS=3000",
                "TELEGRAM_SEND_TIMEOUT_MS=5000",
                "EVENT_DEDUP_WINDOW=" + (random.nextBoolean() ? 0 : 256));
        Folder folder = new Folder(IntStream.range(0, layout == Layout.REPLICAS ? 2 : 1)
                .mapToObj(replica -> dir.resolve("contracts" + replica))
                .toList());
        weather = new Weather(world, receiver, seed * 31);
        instances = new Instances(world, folder, flags);
        stage = new Stage(world, receiver, weather, folder, instances);
        traffic = new Traffic(stage, seed);
        blows = new Blows(stage, random);
        editors = new Editors(stage, edits, seed);
        audience = new Audience(stage, traffic, new Onlooker(stage));
    }

    /**
     * Returns once everything has been delivered.
     *
     * @param kills at least one, since retention runs when a leader starts
     * @param upsets whether to deal the other blows too
     */
    void run(int kills, boolean upsets) throws Exception {
        traffic.begin();
        instances.until("the first payment", traffic.payments::hasBegun);
        weather.stuck.add(traffic.vault.sinkPath());
        IntStream.range(0, stage.folder().copies().size()).forEach(instances::launch);
        audience.onlooker().follow();
        traffic.customers.begin();
        List<String> plan = new ArrayList<>(Collections.nCopies(kills - 1, "kill"));
        if (upsets) {
            plan.addAll(List.of("database", "clock"));
            plan.addAll(layout == Layout.REPLICAS ? List.of("freeze", "slow commit") : List.of());
        }
        Collections.shuffle(plan, random);
        // The edits begin after it, so it is early. It is not always first, so that other blows meet the first
        // backfill.
        plan.add(Math.min(plan.size(), random.nextInt(2)), "prune");
        for (String blow : plan) {
            Instance leader = instances.awaitLeader();
            editors.look(leader);
            blows.awaitMoment(random.nextBoolean() ? weather.pageServed : weather.messageArrived);
            weather.count(
                    switch (blow) {
                        case "prune" -> prune();
                        case "kill" -> blows.kill(leader);
                        case "freeze" -> blows.freeze(leader);
                        case "clock" -> blows.stepClock(leader);
                        case "slow commit" -> blows.slowCommit();
                        default -> layout == Layout.SQLITE ? blows.lockSqlite() : blows.crashPostgres();
                    },
                    "the relay");
        }
        instances.awaitLeader();
        blows.awaitMoment(weather.messageArrived);
        weather.note("the blows are over");
        editors.end();
        weather.note("the edits are over");
        settle();
    }

    /** Kills the leader once the old events are stored, so that the next one prunes them. Then the edits begin. */
    private String prune() {
        instances.until("the old events are stored, and the wallets' sink has them", () -> {
            List<JsonNode> contracts = stage.api().contracts().stream()
                    .filter(contract -> traffic.isEdited(contract.path("name").asText()))
                    .toList();
            return contracts.stream().allMatch(one -> one.path("ledger").asLong() > LIVE && isWhole(one))
                    && traffic.purse
                            .sunk()
                            .containsAll(traffic.purse.emitted.stream()
                                    .map(Placed::id)
                                    .filter(id -> id.ledger() <= OLD)
                                    .map(EventId::toString)
                                    .toList());
        });
        weather.note("the old events are stored");
        if (editors.deals(AWAY_FOR_A_START)) {
            weather.count("edit: " + AWAY_FOR_A_START, traffic.vault.name);
            traffic.vault.without(any -> true, () -> traffic.vault.awayFor(this::killUntilPruned));
        } else {
            killUntilPruned();
        }
        weather.note("the old events are pruned");
        editors.begin(traffic.edited);
        return "kill -9";
    }

    /** A standby that has led before may have had its pass too soon, and its next is ten minutes later. */
    private void killUntilPruned() {
        for (int tries = 1; tries <= 2; tries++) {
            blows.kill(instances.awaitLeader());
            instances.awaitLeader();
            String old = "toLedger=" + OLD + "&contract=" + traffic.purse.name + "," + traffic.factory.name;
            if (instances.within(
                    20, "old events are pruned", () -> stage.api().events(old).isEmpty())) {
                break;
            }
        }
        weather.stuck.remove(traffic.vault.sinkPath());
    }

    /** Whether an entry of /contracts lacks no ledger, apart from those that retention makes unwanted. */
    static boolean isWhole(JsonNode contract) {
        return contract.path("missing")
                .valueStream()
                .allMatch(range -> range.path("to").asLong() <= OLD);
    }

    private void settle() throws Exception {
        weather.calm = true;
        traffic.customers.end();
        traffic.end();
        instances.untilAllHaveStarted();
        instances.until("the managed list is followed", traffic.customers::areFollowed);
        Api api = stage.api();
        String tip = EventId.endOf(instances.tip()).toString();
        instances.until(
                "every definition has read to the tip, and lacks nothing",
                () -> api.contracts().stream()
                        .allMatch(contract -> contract.path("cursor").asText().equals(tip)
                                && isWhole(contract)
                                && contract.path("failedEventCount").asLong() == 0));
        instances.until(
                "the mirror is whole",
                () -> api.get("/ready").path("status").asText().equals("ready"));
        instances.until("the balance has been read", traffic.safe::hasItsBalance);
        instances.until("the sinks have everything", api::sinksHaveEverything);
        instances.until("the alerts on rows have seen every change", stage.internals()::hasLookedAtEveryRow);
        instances.until("the outbox is empty", stage.internals()::hasNoMail);
        instances.until(
                "the feed and the tokens are read", () -> audience.onlooker().isOver(traffic));
    }

    /** Empty when the promise was kept. */
    List<String> faults() throws IOException {
        Checks checks = new Checks();
        checks.faults.addAll(editors.faults);
        audience.check(checks);
        traffic.edited.forEach(definition -> new Verdict(definition, checks).check());
        return checks.faults;
    }

    @Override
    public void close() {
        editors.close();
        traffic.close();
        audience.onlooker().close();
        instances.close();
        stage.receiver().close();
        stage.world().close();
    }
}
