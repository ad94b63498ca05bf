package io.sorobanrelay.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.plugin.tricklepay.StreamScenario;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The core with no plug-in, and with one that it has never heard of. */
class PluginsTest {
    private static final String ID = TokenScenario.CONTRACT;

    @TempDir
    Path dir;

    @Test
    void theCoreFollowsAnnouncesAndServesWithoutAnyPlugin() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.assembly = new Assembly(List.of());
            rig.write(
                    "contracts/usdc.yaml",
                    "extends: sep41-token\nid: " + ID + "\ndestinations: {chat: '" + World.CHAT + "'}");
            rig.emit(TokenScenario.transfer(ID, 1), World.MIMIR.claimCreated(1, "art"));
            rig.start("STREAM_CONTRACT_ID=" + StreamScenario.CONTRACT).settle();

            assertThat(rig.posts)
                    .singleElement()
                    .extracting(ChatPost::text)
                    .asString()
                    .contains("250000000000 transferred");
            assertThat(rig.getJson("/events").findValuesAsText("contract")).containsExactly("usdc");
            assertThat(rig.get("/health").statusCode()).isEqualTo(200);
            assertThat(rig.get("/streams").statusCode()).isEqualTo(404);
            assertThat(rig.getJson("/").findValuesAsText("path"))
                    .contains("/", "/events/stream", "/docs")
                    .noneMatch(path -> path.matches("/(streams|accounts).*"));
            assertThat(Cli.run(rig, "--help").succeeded().out())
                    .contains("check")
                    .doesNotContain("reconcile", "scan");
            rig.stop();
            assertThat(Cli.run(rig, "cursor", "reset", "--force").succeeded().out())
                    .contains("1 event set aside");
        }
    }

    @Test
    void aProjectionsWritesCommitWithThePageOnceItHasWhatItNeeds() {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            Cli.run(rig, "migrate").succeeded();
            rig.execute("create table seen (event_id text primary key, answer text)");
            rig.assembly = new Assembly(List.of(new Seen(null)));
            rig.emit(TokenScenario.transfer(ID, 1), TokenScenario.transfer(ID, 2));
            Runnable mend = rig.refuse("insert", "seen");
            rig.start("WATCH_CONTRACT_IDS=" + ID)
                    .until(() -> assertThat(rig.log()).contains("planted fault"));
            assertThat(rig.count("events")).isZero();
            mend.run();
            rig.untilCaughtUp();
            assertThat(rig.count("seen join events e on event_id = " + Place.idSql(Dialect.SQLITE)
                            + " where answer = 'fetched'"))
                    .isEqualTo(2);
        }
    }

    private record Seen(String answer) implements Plugin, Projection {
        @Override
        public boolean follows(String contractId) {
            return contractId.equals(ID);
        }

        @Override
        public Input read(DecodedEvent event) {
            return event::raw;
        }

        @Override
        public Outcome apply(Sql transaction, List<Input> events) {
            List<Query> writes = events.stream()
                    .map(event -> Query.of(
                            "insert into seen values (?, ?)", event.raw().key(), answer))
                    .toList();
            return answer == null
                    ? new Projection.Needs(() -> new Seen("fetched"))
                    : new Projection.Applied(writes, Map.of(), () -> {});
        }

        @Override
        public List<Projection> projections(Config config, ContractReader chain, Ops ops) {
            return List.of(this);
        }
    }
}
