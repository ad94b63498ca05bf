package io.sorobanrelay.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.World;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;

/** Release 0.2.0 kept the plug-ins' state in the core's rows. Its pinned data has none pending, so this test adds some. */
class PluginStateTest extends OnPinnedData {
    @ParameterizedTest
    @EachDialect
    void anUpgradeMovesItToThePluginsTablesAndAResetForgetsIt(Dialect dialect) throws Exception {
        load(Release.V0_2_0, dialect);
        String told = EventId.endOf(World.START).toString();
        Jdbc.execute(
                rig, "update contracts set told_through = '" + told + "' where contract_id = '" + World.MARKET + "'");
        Jdbc.execute(
                rig,
                "update contracts set walk_asked = 3, incomplete = true where contract_id = '" + History.STREAMS + "'");
        Jdbc.execute(rig, "update control set mirror_version = 41");

        Cli.run(rig, "migrate").succeeded();
        assertThat(Jdbc.rows(rig, "select * from mimir_contracts"))
                .containsExactly(Map.of("contract_id", World.MARKET, "told_through", told));
        assertThat(Jdbc.rows(rig, "select contract_id, version, walk_asked from stream_mirrors where incomplete"))
                .containsExactly(Map.of("contract_id", History.STREAMS, "version", "41", "walk_asked", "3"));

        Cli.run(rig, "cursor", "reset", "--force").succeeded();
        assertThat(Jdbc.count(rig, "mimir_contracts")).isZero();
        assertThat(Jdbc.rows(rig, "select version, walk_asked from stream_mirrors where not incomplete"))
                .containsExactly(Map.of("version", "42", "walk_asked", "0"));
    }
}
