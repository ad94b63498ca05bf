package io.sorobanrelay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.Main;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** One command, run in this JVM with a world's settings. */
public record Cli(int exitCode, String out, String err) {
    public static Cli run(World world, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Main.commandLine(new Session(
                        world.assembly,
                        world::config,
                        new PrintStream(out, true, UTF_8),
                        new PrintStream(err, true, UTF_8)))
                .execute(args);
        Cli result = new Cli(exitCode, out.toString(UTF_8), err.toString(UTF_8));
        assertThat(result.out + result.err).doesNotContain(World.TOKEN, World.RPC_KEY, TestPostgres.PASSWORD, "\tat ");
        return result;
    }

    public Cli succeeded() {
        assertThat(exitCode).as(err).isZero();
        return this;
    }

    public JsonNode json() {
        return World.json(succeeded().out);
    }

    public void assertFailed(int expectedCode, String cause) {
        assertThat(err).contains(cause);
        assertThat(exitCode).isEqualTo(expectedCode);
    }
}
