package io.sorobanrelay.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;

/** What one release wrote and answered. The README beside its folder describes the files. */
record Release(Path folder) {
    static final Release FIRST = of("0.1.0");

    private static final String ANY_WEBHOOK = "127.0.0.1#00000000";

    static Release of(String version) {
        return new Release(Path.of("src/test/resources/release", version));
    }

    Path dump(Dialect dialect) {
        return folder.resolve(dialect.name().toLowerCase(Locale.ROOT) + ".sql");
    }

    JsonNode answers() throws IOException {
        return World.json(Files.readString(folder.resolve("answers.json")));
    }

    /** When the history's first ledger closed. */
    Instant began() throws IOException {
        return Instant.parse(answers().path("began").asText());
    }

    List<String> names() throws IOException {
        return Files.readAllLines(folder.resolve("names.txt"));
    }

    void save(World world, Dialect dialect, String dump) throws IOException {
        Files.writeString(dump(dialect), dump.replace(webhookKey(world), ANY_WEBHOOK));
    }

    /** Fills the world's empty database, with no migration. */
    void load(World world, Dialect dialect) throws IOException, SQLException {
        Jdbc.execute(world, Files.readString(dump(dialect)).replace(ANY_WEBHOOK, webhookKey(world)));
    }

    /** The key holds a digest of the URL, whose port differs in every run. Another key would look like a new webhook. */
    private static String webhookKey(World world) {
        return "127.0.0.1#"
                + DigestUtils.sha256Hex(world.env.get("WEBHOOK_URL").getBytes(UTF_8))
                        .substring(0, 8);
    }
}
