package io.sorobanrelay.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import org.apache.camel.api.management.mbean.ManagedRouteMBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A route that is stopped while the database holds up its claim, as when a stall costs the lease, must not keep what it claimed. */
class ForcedStopTest {
    private static final String POOL = Vals.contract("pool");
    private static final MockEvent PING = MockEvent.of(POOL, "ping", List.of(), Vals.u32(1));

    @TempDir
    Path dir;

    private static ManagedRouteMBean route(String id) throws JMException {
        ObjectName name = new ObjectName("org.apache.camel:context=soroban-relay,type=routes,name=\"" + id + "\"");
        return JMX.newMBeanProxy(ManagementFactory.getPlatformMBeanServer(), name, ManagedRouteMBean.class);
    }

    /** Locks the table until it is closed. */
    private static Connection lock(Rig rig, String table) throws SQLException {
        Connection holder = rig.database().writer().getConnection();
        holder.setAutoCommit(false);
        try (Statement statement = holder.createStatement()) {
            statement.execute("set local idle_in_transaction_session_timeout = 0");
            statement.execute("lock table " + table);
        }
        return holder;
    }

    private static void untilHeldUp(Rig rig, String query) {
        rig.untilStill(() -> assertThat(rig.count(
                        "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query like '"
                                + query + "%'"))
                .isPositive());
    }

    /** The route must be stopped, with something to claim. */
    private static void stopInMidClaim(Rig rig, ManagedRouteMBean route, String table, String claim) throws Exception {
        try (Connection holder = lock(rig, table)) {
            route.start();
            untilHeldUp(rig, claim);
            route.stop(1);
            holder.commit();
        }
        rig.untilStill(() -> assertThat(route.getExchangesInflight()).isZero());
        route.start();
    }

    @Test
    void aSinkIsStillFed() throws Exception {
        try (Receiver receiver = new Receiver();
                Rig rig = new Rig(dir, Dialect.POSTGRESQL).withJmx()) {
            rig.write(
                    "contracts/own.yaml",
                    "id: " + POOL + "\nsink: {webhook: '" + receiver.url() + "', secret: " + Receiver.SECRET + "}");
            rig.start().settle();
            route("sink-dispatch").stop();
            rig.emit(PING);
            rig.settle();

            stopInMidClaim(rig, route("sink-dispatch"), "readers", "select r.id, r.watch");
            rig.until(() -> assertThat(receiver.calls).hasSize(1));
        }
    }

    @Test
    void historyIsStillRead() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withJmx()) {
            rig.write("contracts/own.yaml", "id: " + POOL);
            rig.emit(PING);
            rig.chain.close(World.START + 5000, List.of());
            rig.start().settle();
            route("history-dispatch").stop();
            rig.edit("own.yaml", "id: " + POOL + "\nstartLedger: " + World.START, "own");
            rig.until(() -> assertThat(rig.count("stretches")).isPositive());
            assertThat(rig.count("events")).isZero();

            stopInMidClaim(rig, route("history-dispatch"), "stretches in exclusive mode", "with due as");
            rig.until(() -> assertThat(rig.count("missing")).isZero());

            assertThat(rig.count("events")).isOne();
        }
    }

    @Test
    void aLookThatOutlastsTheTermLeavesNoFaultOnTheStandby() throws Exception {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL).withJmx()) {
            rig.write("contracts/own.yaml", "id: " + POOL + "\nstartLedger: " + World.START);
            rig.chain.close(World.START + 5000, List.of());
            rig.chain.retain(100);
            rig.start("HISTORY_URL=" + dir.resolve("nowhere")).untilHealth(503, "HISTORY_URL");
            try (Connection holder = lock(rig, "stretches")) {
                untilHeldUp(rig, "select%from stretches");
                // Every claim is now refused, as if another instance led.
                rig.execute("delete from lease");
                rig.untilStill(() -> assertThat(rig.log()).contains("no longer leads"));
                holder.commit();
            }
            rig.untilStill(() ->
                    assertThat(route("history-dispatch").getExchangesInflight()).isZero());
            rig.untilStill(
                    () -> assertThat(rig.getJson("/health").path("problems")).isEmpty());
        }
    }
}
