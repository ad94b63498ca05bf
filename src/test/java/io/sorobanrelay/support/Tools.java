package io.sorobanrelay.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Assumptions;

/** Programs that only some tests need. */
public final class Tools {
    private Tools() {}

    /** Skips the calling test without the program, or fails it under {@code -Drelay.requireTools}, as in CI. */
    public static void need(String program) {
        boolean found = JarProcess.isInstalled(program);
        assertThat(found || System.getProperty("relay.requireTools") == null)
                .as("%s is on PATH", program)
                .isTrue();
        Assumptions.assumeTrue(found, program + " is not on PATH");
    }
}
