package io.sorobanrelay.platform.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BackupTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @EnumSource
    void aBackupTakenWhileRunningRestoresAndTheServiceCatchesUp(Dialect dialect) throws IOException {
        boolean sqlite = dialect == Dialect.SQLITE;
        if (!sqlite) {
            Tools.need("pg_dump");
        }
        try (Rig rig = new Rig(dir, dialect).start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT)) {
            StreamHistory history = new StreamHistory(rig.chain, 5);
            String url = rig.env.getOrDefault("DATABASE_URL", "").replace("?schema=public", "");
            Path copy = dir.resolve("copy");
            rig.chain.run(time -> history.calls(50, time));
            rig.emitClaims(1, 2);
            rig.settle();
            if (sqlite) {
                Cli.run(rig, "backup", copy.toString()).succeeded();
            } else {
                JarProcess.run("pg_dump", "-Fc", "-n", "soroban_relay", "-f", copy.toString(), url);
            }
            rig.chain.run(time -> history.calls(50, time));
            rig.emitClaims(3, 3);
            rig.settle();
            rig.stop();
            rig.closeDatabase();
            if (sqlite) {
                Files.copy(copy, dir.resolve("data/relay.db"), StandardCopyOption.REPLACE_EXISTING);
            } else {
                JarProcess.run("psql", url, "-c", "drop schema soroban_relay cascade");
                JarProcess.run("pg_restore", "--no-owner", "-d", url, copy.toString());
            }
            assertThat(rig.count("events")).isEqualTo(52);
            rig.start().settle();
            assertThat(rig.count("events")).isEqualTo(103);
            assertThat(rig.claims()).containsExactly(1L, 2L, 3L, 3L);
            rig.until(() -> assertThat(StreamHistory.listAll(rig, rig.url() + "/streams?limit=100"))
                    .isEqualTo(history.expected(rig.now())));
        }
    }
}
