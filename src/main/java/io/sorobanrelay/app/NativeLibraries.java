package io.sorobanrelay.app;

import io.sorobanrelay.platform.common.OperatorError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * SQLite, zstd and Snappy each unpack a library from the jar into the temporary folder, and load it from there. Hardened hosts and
 * containers mount that folder {@code noexec}. Kafka's LZ4 needs no help: without its library it runs in Java.
 */
public final class NativeLibraries {
    private static final List<String> FOLDER_PROPERTIES =
            List.of("org.sqlite.tmpdir", "ZstdTempFolder", "org.xerial.snappy.tempdir");

    private NativeLibraries() {}

    /**
     * Sends them to the data folder if the temporary one will not do. It must come before any of them is used.
     *
     * @throws OperatorError if neither folder will do
     */
    public static void place(Supplier<Path> dataDir) {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        if (allowsExecution(temporary)) {
            return;
        }
        Path own = dataDir.get().resolve("native").toAbsolutePath().normalize();
        if (!allowsExecution(own)) {
            throw new OperatorError("SQLite, lakes and Kafka's compression need a folder that can be written and allows"
                    + " execution, and neither " + temporary + " nor " + own
                    + " does. Name one with -Djava.io.tmpdir=FOLDER in JAVA_TOOL_OPTIONS");
        }
        FOLDER_PROPERTIES.forEach(name -> System.getProperties().putIfAbsent(name, own.toString()));
    }

    private static boolean allowsExecution(Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Path trial = Files.createTempFile(folder, "relay", null);
            boolean allowed = trial.toFile().setExecutable(true) && Files.isExecutable(trial);
            Files.delete(trial);
            return allowed;
        } catch (IOException e) {
            return false;
        }
    }
}
