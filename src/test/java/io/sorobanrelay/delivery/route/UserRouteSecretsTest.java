package io.sorobanrelay.delivery.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserRouteSecretsTest {
    private static final String FAILURE = "I/O error from https://me:hunter2@127.0.0.1:9/hook/hunter2?key=hunter2 (500)"
            + " Cannot POST /hunter2 kafka:topic?password=hunter2 me:hunter2@127.0.0.1 https://me:hunter2/x@127.0.0.1";

    @TempDir
    Path dir;

    @Test
    void aFailureKeepsItsHostAndLosesTheRestOfItsAddress() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            String fail = "steps: [{throwException: {exceptionType: java.io.IOException, message: '" + FAILURE + "'}}]";
            rig.write("contracts/mimir-market.yaml", "destinations: {route: keep}");
            rig.write(
                    "routes/keep.yaml",
                    "- route: {id: keep, from: {uri: 'direct:keep', " + fail + "}}\n"
                            + "- route: {id: tick, from: {uri: 'timer:tick?delay=0&repeatCount=1', " + fail + "}}\n");
            rig.start().emit(World.MIMIR.claimCreated(1, "a"));
            rig.untilHealth(503, "I/O error from https://127.0.0.1:9", "(500)");
            rig.until(() -> assertThat(rig.log()).contains("Error processing exchange"));
            assertThat(rig.get("/health").body()
                            + rig.log()
                            + rig.rows("select * from outbox")
                            + Files.readString(dir.resolve("data/audit.jsonl")))
                    .doesNotContain("hunter2");
        }
    }
}
