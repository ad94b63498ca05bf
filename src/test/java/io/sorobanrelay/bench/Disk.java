package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.TestPostgres;
import io.sorobanrelay.support.World;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The room that a relay's database takes. It has a plain connection, so it can look at the database of any release. */
final class Disk implements AutoCloseable {
    private final Dialect dialect;
    private final Path file;
    private final Connection connection;

    Disk(World world, Dialect dialect, EmbeddedPostgres postgres) throws SQLException {
        this.dialect = dialect;
        file = world.dir.resolve("data/relay.db");
        connection = dialect == Dialect.SQLITE
                ? DriverManager.getConnection("jdbc:sqlite:" + file)
                : postgres.getDatabase("postgres", TestPostgres.name(world.env.get("DATABASE_URL")))
                        .getConnection();
    }

    Connection connection() {
        return connection;
    }

    /** Of every table and index. On SQLite that is the file after a checkpoint, with its free pages. */
    long bytes() throws SQLException, IOException {
        if (dialect == Dialect.POSTGRESQL) {
            return number("select sum(pg_total_relation_size(oid)) from pg_class"
                    + " where relnamespace = 'soroban_relay'::regnamespace and relkind in ('r', 'm', 'S')");
        }
        assertThat(number("pragma wal_checkpoint(truncate)"))
                .as("the checkpoint was held up")
                .isZero();
        return Files.size(file);
    }

    /** The largest comes first. A table of PostgreSQL includes the long values that are kept apart from it. */
    Map<String, Long> relations() throws SQLException {
        String sql = dialect == Dialect.POSTGRESQL
                ? "select relname, pg_table_size(oid) from pg_class"
                        + " where relnamespace = 'soroban_relay'::regnamespace and relkind in ('r', 'm', 'S', 'i')"
                : "select name, sum(pgsize) from dbstat group by name union all"
                        + " select '(free pages)', freelist_count * page_size from pragma_freelist_count, pragma_page_size";
        Map<String, Long> sizes = new LinkedHashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql + " order by 2 desc")) {
            while (rows.next()) {
                sizes.put(rows.getString(1), rows.getLong(2));
            }
        }
        return sizes;
    }

    /** With the write-ahead log. PostgreSQL's log is the whole server's, and its temporary files count too. */
    long bytesWithLog() throws SQLException {
        if (dialect == Dialect.POSTGRESQL) {
            return number("select pg_database_size(current_database()) + (select sum(size) from pg_ls_waldir())"
                    + " + (select coalesce(sum(size), 0) from pg_ls_tmpdir())");
        }
        try (Stream<Path> files = Files.list(file.getParent())) {
            return files.filter(one -> one.toString().startsWith(file.toString()))
                    .mapToLong(one -> one.toFile().length())
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SQLite sorts and vacuums in files that it deletes as it opens them, so only the process's descriptors show them. */
    static long temporaryBytes(JarProcess process) {
        long bytes = 0;
        try (Stream<Path> open = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
            for (Path descriptor : open.toList()) {
                bytes += Files.readSymbolicLink(descriptor).toString().endsWith("(deleted)")
                        ? Files.size(descriptor)
                        : 0;
            }
        } catch (IOException | UncheckedIOException e) {
            // The process closed a file or ended meanwhile. The next sample will be whole.
        }
        return bytes;
    }

    private long number(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getLong(1);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
