package io.sorobanrelay.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fault of one term must not keep an instance degraded after it. */
class ChangeOfTermTest {
    @TempDir
    Path dir;

    @Test
    void aSendThatOutlastsTheTermLeavesNoFaultOnTheStandby() {
        try (Receiver receiver = new Receiver();
                Rig rig = new Rig(dir, Dialect.POSTGRESQL)) {
            CountDownLatch answer = new CountDownLatch(1);
            receiver.status = call -> World.stall(answer) ? 204 : 500;
            rig.start("WEBHOOK_URL=" + receiver.url(), "WEBHOOK_SECRET=" + Receiver.SECRET, "NOTIFY_ENABLED=false")
                    .emitClaims(1, 1);
            rig.until(() -> assertThat(receiver.calls).hasSize(1));
            // Every claim is now refused, as if another instance led.
            rig.execute("delete from lease");
            rig.untilStill(() -> assertThat(rig.log()).contains("no longer leads"));

            rig.execute("alter table outbox rename to away");
            answer.countDown();
            rig.untilStill(() -> assertThat(rig.log()).contains("sending is held up"));
            rig.execute("alter table away rename to outbox");

            rig.untilStill(
                    () -> assertThat(rig.getJson("/health").path("problems")).isEmpty());
        }
    }

    @Test
    void anEditThatTheNextTermPlacesNoLongerWaits() {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL)) {
            rig.start().settle();
            Runnable allow = rig.refuse("insert", "members");
            rig.write("contracts/own.yaml", "id: " + Vals.contract("pool"));
            rig.untilHealth(503, "an edit of the definitions has to wait");

            // As if another instance had led and stopped between two renewals.
            rig.execute("with next as (update control set epoch = epoch + 1) update lease set until = 0");
            allow.run();

            rig.until(
                    () -> assertThat(rig.count("watches where left_at is null")).isEqualTo(3));
            rig.untilHealth(200);
        }
    }
}
