package io.sorobanrelay.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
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

    /** The route must be stopped, with something to claim. */
    private static void stopInMidClaim(Rig rig, ManagedRouteMBean route, String lock, String claim) throws Exception {
        try (Connection holder = rig.database().writer().getConnection();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("set local idle_in_transaction_session_timeout = 0");
            statement.execute("lock table " + lock);
            route.start();
            rig.untilStill(() -> assertThat(rig.count(
                            "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock' and query like '"
                                    + claim + "%'"))
                    .isOne());
            route.stop(1);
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

            stopInMidClaim(rig, route("sink-dispatch"), "sinks", "select sinks.*");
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
}
