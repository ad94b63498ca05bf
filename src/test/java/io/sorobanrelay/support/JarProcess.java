package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The packaged jar, or the launcher, in a process of its own with only the environment given. */
public final class JarProcess implements AutoCloseable {
    public static final Path JAR = Path.of("target/soroban-relay.jar").toAbsolutePath();

    private final Process process;
    private final Path out;
    private final Path err;

    private JarProcess(List<String> command, Path dir, Map<String, String> env) throws IOException {
        out = Files.createTempFile(dir, "out", ".log");
        err = Files.createTempFile(dir, "err", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH", System.getenv("PATH"), "JAVA_HOME", System.getProperty("java.home"), "LC_ALL", "C"));
        builder.environment().putAll(env);
        process = builder.start();
    }

    /** Plain {@code java -jar} in the C locale. The two flags only make a short run start sooner. */
    public static JarProcess jar(Path dir, Map<String, String> env, String... args) throws IOException {
        return java(dir, env, List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), args);
    }

    public static JarProcess java(Path dir, Map<String, String> env, List<String> flags, String... args)
            throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(flags);
        command.addAll(List.of("-jar", JAR.toString()));
        command.addAll(List.of(args));
        return new JarProcess(command, dir, env);
    }

    public static JarProcess launcher(Path dir, Map<String, String> env, String... args) throws IOException {
        return script(Path.of("relay").toAbsolutePath(), dir, env, args);
    }

    public static JarProcess script(Path script, Path dir, Map<String, String> env, String... args) throws IOException {
        return new JarProcess(
                Stream.concat(Stream.of(script.toString()), Stream.of(args)).toList(), dir, env);
    }

    public String out() {
        return read(out);
    }

    public String err() {
        return read(err);
    }

    /** Waits for the pattern on stdout, and gives its first group. */
    public String awaitOut(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await().pollInterval(Duration.ofMillis(25))
                .atMost(World.PATIENCE)
                .until(() -> pattern.matcher(out()).find() || !process.isAlive());
        Matcher found = pattern.matcher(out());
        assertThat(found.find()).as("%s in:%n%s%n%s", regex, out(), err()).isTrue();
        return found.group(Math.min(1, found.groupCount()));
    }

    public String url() {
        return awaitOut("listening on (http://[\\d.:]+)").replace("0.0.0.0", "127.0.0.1");
    }

    public int exitCode() throws InterruptedException {
        assertThat(process.waitFor(World.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .as("exited:%n%s%n%s", out(), err())
                .isTrue();
        return process.exitValue();
    }

    public Duration processorTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** @param name such as STOP */
    public void signal(String name) {
        run("sh", "-c", "kill -" + name + " " + pid());
    }

    /** Runs another program, which must succeed. */
    public static void run(String... command) {
        try {
            Process other =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(other.getInputStream().readAllBytes(), UTF_8);
            assertThat(other.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean isInstalled(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .anyMatch(dir -> Files.isExecutable(Path.of(dir, program)));
    }

    /** Sends SIGTERM. */
    public void terminate() {
        process.destroy();
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
