package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assumptions;

/** Programs that only some tests need. */
public final class Tools {
    private Tools() {}

    /** @param output both of its streams */
    public record Result(int exitCode, String output) {}

    /** Runs a program that the test {@linkplain #need needs} to its end, with nothing but PATH in its environment. */
    public static Result run(String input, String... command) throws IOException {
        need(command[0]);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().retainAll(Set.of("PATH"));
        Process process = builder.start();
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.onExit().join().exitValue(), output);
    }

    /**
     * Skips the calling test without the program. Under {@code -Drelay.requireTools}, as in CI, it fails the test instead, unless
     * the comma list {@code -Drelay.optionalTools} names the program.
     */
    public static void need(String program) {
        boolean found = JarProcess.isInstalled(program);
        boolean optional = List.of(System.getProperty("relay.optionalTools", "").split(",", -1))
                .contains(program);
        assertThat(found || optional || System.getProperty("relay.requireTools") == null)
                .as("%s is on PATH", program)
                .isTrue();
        Assumptions.assumeTrue(found, program + " is not on PATH");
    }
}
