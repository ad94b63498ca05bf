package io.sorobanrelay.release;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** What one release wrote and answered. The README beside its folder describes the files. */
enum Release {
    V0_1_0 {
        @Override
        void play(World world, MovableClock clock) {
            new History(world, clock).playAll();
        }
    },
    V0_2_0 {
        @Override
        void play(World world, MovableClock clock) {
            new TeamHistory(world, clock).playAll();
        }

        @Override
        void configure(World world, Receiver webhook, Receiver sink) throws IOException {
            super.configure(world, webhook, sink);
            TeamHistory.configure(world, sink);
        }
    };

    /** By the setting that holds a receiver's URL, what a dump has in place of that URL's key. */
    private static final Map<String, String> STAND_INS =
            Map.of("WEBHOOK_URL", "127.0.0.1#00000000", "SINK_URL", "127.0.0.1#11111111");

    /** Closes the ledgers that the release read. Call it with the clock at {@link #began}. */
    abstract void play(World world, MovableClock clock);

    /** Gives the world the definitions and the settings that the release last ran with. */
    void configure(World world, Receiver webhook, Receiver sink) throws IOException {
        try (Stream<Path> files = Files.list(folder().resolve("contracts"))) {
            for (Path file : files.toList()) {
                world.write("contracts/" + file.getFileName(), Files.readString(file));
            }
        }
        History.configure(world, webhook);
    }

    String version() {
        return name().substring(1).replace('_', '.');
    }

    Path folder() {
        return Path.of("src/test/resources/release", version());
    }

    JsonNode answers() throws IOException {
        return World.json(Files.readString(folder().resolve("answers.json")));
    }

    /** The time from which the history's close times are counted. */
    Instant began() throws IOException {
        return Instant.parse(answers().path("began").asText());
    }

    List<String> names() throws IOException {
        return Files.readAllLines(folder().resolve("names.txt"));
    }

    void save(World world, Dialect dialect, String dump) throws IOException {
        String text = dump;
        for (var key : keys(world).entrySet()) {
            text = text.replace(key.getValue(), key.getKey());
        }
        Files.writeString(dump(dialect), text);
    }

    /** Fills the world's empty database, with no migration. */
    void load(World world, Dialect dialect) throws IOException, SQLException {
        String text = Files.readString(dump(dialect));
        for (var key : keys(world).entrySet()) {
            text = text.replace(key.getKey(), key.getValue());
        }
        Jdbc.execute(world, text);
    }

    private Path dump(Dialect dialect) {
        return folder().resolve(dialect.name().toLowerCase(Locale.ROOT) + ".sql");
    }

    /** By stand-in. A key holds a digest of the URL, whose port differs in every run. Another key would look like a new receiver. */
    private static Map<String, String> keys(World world) {
        Map<String, String> keys = new HashMap<>();
        STAND_INS.forEach((setting, standIn) -> {
            if (world.env.containsKey(setting)) {
                keys.put(
                        standIn,
                        "127.0.0.1#"
                                + DigestUtils.sha256Hex(world.env.get(setting)).substring(0, 8));
            }
        });
        return keys;
    }
}
