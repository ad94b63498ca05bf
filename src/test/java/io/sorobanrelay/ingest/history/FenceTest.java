package io.sorobanrelay.ingest.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.app.BatchRoutes;
import io.sorobanrelay.app.CamelRuntime;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.ingest.batch.Batch;
import io.sorobanrelay.ingest.missing.MissingTable;
import io.sorobanrelay.ingest.missing.Need;
import io.sorobanrelay.ingest.missing.StretchTable;
import io.sorobanrelay.ingest.projection.Projections;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a reader may still commit after the world has moved on. */
class FenceTest {
    @TempDir
    Path dir;

    private final CamelRuntime routes = new CamelRuntime();
    private Rig rig;
    private Ops ops;

    private HistorySchedule open(Dialect dialect) {
        rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/coin.yaml", Market.coin(World.START));
        new Market(rig.chain, 1).trade(9, 100);
        rig.chain.close(World.START + 1100, List.of());
        rig.chain.retain(100);
        settleWithoutReading();
        ops = Ops.of(rig.config(), rig.clock);
        BatchRoutes.load(
                routes,
                rig.assembly.definitions(rig.config(), rig.clock),
                Stored.writer(rig.database()),
                RpcSettings.rpcOfACommand(rig.config(), rig.clock),
                new Projections(List.of()),
                new KnownTerms(),
                destination -> {},
                ops);
        routes.startForCommand();
        return reader();
    }

    private void settleWithoutReading() {
        rig.start("HISTORY_URL=" + dir.resolve("nowhere")).settle();
        rig.until(() -> assertThat(rig.count(
                        "missing where to_ledger >= " + rig.chain.window().oldest()))
                .isZero());
        rig.stop();
        rig.set("HISTORY_URL=" + rig.rpc.lakeUrl());
    }

    private HistorySchedule reader() {
        Catalog catalog = rig.assembly.definitions(rig.config(), rig.clock).forService();
        return new HistorySchedule(
                rig.config(),
                () -> Optional.of(catalog),
                rig.database(),
                RpcSettings.rpc(rig.config(), rig.clock, method -> {}),
                true,
                ops);
    }

    private PassSteps steps(HistorySchedule reader) {
        return new PassSteps(reader, rig.database(), () -> true, () -> false, ops);
    }

    /** Does what the route of a pass does, on this thread. */
    private void run(HistorySchedule reader, Pass pass) {
        PassSteps steps = steps(reader);
        while (steps.hasMore(pass)) {
            routes.send(BatchRoutes.TAKE, steps.read(pass));
        }
        steps.release(pass);
    }

    @AfterEach
    void close() {
        routes.close();
        rig.close();
    }

    @ParameterizedTest
    @EnumSource
    void aClaimKeepsOthersOutUntilItRunsOutAndItsReaderThenCommitsNothing(Dialect dialect) throws InterruptedException {
        HistorySchedule frozen = open(dialect);
        Pass first = frozen.awaitDue().get(0);
        Batch inHand = steps(frozen).read(first);
        assertThat(inHand.offered()).isNotEmpty();
        rig.execute("update stretches set claimed_until = 1");
        frozen.renew();
        assertThat(reader().awaitDue()).isEmpty();

        rig.execute("update stretches set claimed_until = 1");
        HistorySchedule successor = reader();
        Pass second = successor.awaitDue().get(0);
        frozen.renew();
        routes.send(BatchRoutes.TAKE, inHand);
        steps(frozen).release(first);
        assertThat(rig.count("events")).isZero();
        assertThat(rig.count("stretches where claim = '" + second.claim.token() + "'"))
                .isOne();

        run(successor, second);
        assertThat(rig.count("coin_transfer")).isEqualTo(9);
        assertThat(rig.count("missing") + rig.count("stretches")).isZero();
    }

    @Test
    void aReaderWithAnotherDefinitionNeitherClaimsNorCommits() throws InterruptedException {
        HistorySchedule outdated = open(Dialect.SQLITE);
        Pass pass = outdated.awaitDue().get(0);
        rig.write("contracts/coin.yaml", Market.coin(World.START).replace("count: times", "count: n"));
        settleWithoutReading();
        run(outdated, pass);
        assertThat(rig.count("events")).isZero();
        assertThat(outdated.awaitDue()).isEmpty();
        assertThat(Need.ledgers(MissingTable.wanted(rig.database())).size()).isEqualTo(1000);
    }

    @Test
    void aStretchThatAnotherIsClaimingIsPassedOverWithoutWaiting() {
        open(Dialect.POSTGRESQL);
        rig.write("contracts/coin.yaml", Market.coin(World.START - 1000));
        settleWithoutReading();
        StretchTable.Offer offer = new StretchTable.Offer(
                Set.of(Stored.watch(rig.database(), Market.TOKEN)), new Ranges.Range(1, World.START + 999), 1);
        rig.database().transaction(uncommitted -> {
            assertThat(StretchTable.claim(uncommitted, offer, 1, ops.now())
                            .orElseThrow()
                            .ledgers()
                            .first())
                    .isEqualTo(World.START - 1000);
            assertThat(StretchTable.claim(rig.database(), offer, 5, ops.now())
                            .orElseThrow()
                            .ledgers())
                    .isEqualTo(Ranges.of(World.START, World.START + 999));
            return true;
        });
    }
}
