package io.sorobanrelay.platform.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Tools;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real PgBouncer in front of a test's database. It takes only TLS, with a certificate for 127.0.0.1. */
public final class PgBouncer implements AutoCloseable {
    final Path certificate;
    private final Process process;
    private final URI database;
    private final int port = World.freePort();

    public PgBouncer(Path dir, String databaseUrl, String poolMode) throws IOException {
        Tools.need("pgbouncer");
        Tools.need("openssl");
        database = URI.create(databaseUrl);
        certificate = dir.resolve("server.crt");
        Path key = dir.resolve("server.key");
        JarProcess.run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:prime256v1",
                "-nodes",
                "-days",
                "2",
                "-subj",
                "/CN=pooler",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                key.toString(),
                "-out",
                certificate.toString());
        Path settings = Files.writeString(
                dir.resolve("pgbouncer.ini"),
                String.join(
                        "\n",
                        "[databases]",
                        "* = host=127.0.0.1 user=postgres port=" + database.getPort(),
                        "[pgbouncer]",
                        "listen_addr = 127.0.0.1",
                        "listen_port = " + port,
                        "unix_socket_dir =",
                        "auth_type = any",
                        "pool_mode = " + poolMode,
                        // So that consecutive transactions really do get different sessions.
                        "server_round_robin = 1",
                        "min_pool_size = 4",
                        "client_tls_sslmode = require",
                        "client_tls_key_file = " + key,
                        "client_tls_cert_file = " + certificate,
                        ""));
        List<String> command = new ArrayList<>(List.of("pgbouncer", settings.toString()));
        // It refuses to run as root.
        if (System.getProperty("user.name").equals("root")) {
            JarProcess.run("chmod", "-R", "a+rX", dir.toString());
            command.addAll(1, List.of("-u", "nobody"));
        }
        Path log = dir.resolve("pgbouncer.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(log).content().contains("process up"));
    }

    public String url(String query) {
        return "postgresql://postgres@127.0.0.1:" + port + database.getPath() + "?" + query;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
