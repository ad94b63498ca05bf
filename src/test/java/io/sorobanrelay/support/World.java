package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.Main;
import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.mock.ChatPost;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DotEnv;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Databases;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.plugin.mimir.MimirScenario;
import io.sorobanrelay.plugin.mimir.MimirSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** What surrounds the service in a test: a chain, its RPC, Telegram and a database, all real or on loopback. */
public class World implements AutoCloseable {
    private static final AtomicInteger PORTS = new AtomicInteger();

    public static final String TOKEN = "7700123456:AAtest-token_that-must-never-be-shown";
    public static final String RPC_KEY = "rpc-key-0123456789";
    public static final String CHAT = "-1001234567890";
    public static final String MARKET = MimirSettings.MOCK_MARKET;
    public static final String SQUAD = MimirSettings.MOCK_SQUAD;
    public static final MimirScenario MIMIR = new MimirScenario(MARKET, SQUAD);
    public static final long START = 200_000;
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Pattern CLAIM = Pattern.compile("[Cc]laim #(\\d+)");

    /** What the next start is made of. */
    public Assembly assembly = Main.ASSEMBLY;

    public final Path dir;
    public final MockChain chain;
    public final MockRpc rpc;
    public final List<ChatPost> posts = new CopyOnWriteArrayList<>();
    public final MockTelegram telegram = new MockTelegram(posts::add);
    public final Map<String, String> env = new HashMap<>();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Database database;

    public World(Path dir, Dialect dialect, Clock clock) {
        this(dir, dialect, clock, Network.TESTNET);
    }

    public World(Path dir, Dialect dialect, Clock clock, Network network) {
        this.dir = dir;
        chain = new MockChain(network, clock);
        chain.close(START, List.of());
        chain.keepTipFresh(true);
        rpc = new MockRpc(chain, 0);
        set(
                "DATA_DIR=" + dir.resolve("data"),
                "STELLAR_RPC_URL=" + rpc.url() + "/v1/" + RPC_KEY,
                "TELEGRAM_API_ROOT=" + telegram.url(),
                "MARKET_CONTRACT_ID=" + MARKET,
                "SQUAD_CONTRACT_ID=" + SQUAD,
                "BOT_TOKEN=" + TOKEN,
                "TELEGRAM_CHAT_ID=" + CHAT,
                "POLL_INTERVAL_MS=1000",
                "INTER_SEND_DELAY_MS=0",
                "PORT=0",
                "HOST=127.0.0.1");
        if (network.equals(Network.MAINNET)) {
            set("NETWORK=mainnet");
        }
        if (dialect == Dialect.POSTGRESQL) {
            set("DATABASE_URL=" + TestPostgres.newDatabase());
        }
    }

    /** Takes {@code NAME=value} entries, for the next start. */
    public final void set(String... entries) {
        env.putAll(Configs.map(entries));
    }

    /** Puts a file in the data folder. */
    public Path write(String name, String text) {
        try {
            Path file = dir.resolve("data").resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void withoutMimir() {
        set("MARKET_CONTRACT_ID=", "SQUAD_CONTRACT_ID=", "TELEGRAM_CHAT_ID=");
    }

    public Config config() {
        return assembly.config(env, DotEnv.ABSENT);
    }

    /** Closes a ledger with these events. */
    public List<MockChain.Placed> emit(MockEvent... events) {
        return chain.close(List.of(events));
    }

    /** Closes a ledger in which these claims, both ends included, are created. */
    public List<MockChain.Placed> emitClaims(long first, long last) {
        return chain.close(LongStream.rangeClosed(first, last)
                .mapToObj(id -> MIMIR.claimCreated(id, "crypto"))
                .toList());
    }

    /** Has the mock Telegram refuse every such call. */
    public void refuseTelegram(String refused, int status, String description) {
        telegram.intercept((method, request, exchange) -> {
            if (method.equals(refused)) {
                MockTelegram.refuse(exchange, status, description, Map.of());
            }
            return method.equals(refused);
        });
    }

    public static List<Long> ids(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    /** The claims that a chat has been told of, in order, with any repeats. */
    public List<Long> claims(String chat) {
        return posts.stream()
                .filter(post -> post.chat().equals(chat))
                .flatMap(post -> claimsIn(post.text()).stream())
                .toList();
    }

    public List<Long> claims() {
        return claims(CHAT);
    }

    public static List<Long> claimsIn(String text) {
        return CLAIM.matcher(text)
                .results()
                .map(claim -> Long.valueOf(claim.group(1)))
                .toList();
    }

    /** A connection of the test's own, beside the service's. */
    public synchronized Database database() {
        if (database == null) {
            database = Databases.open(config());
        }
        return database;
    }

    public List<Row> rows(String sql) {
        return database().read(Query.of(sql));
    }

    /** @param from a table, with any where clause */
    public long count(String from) {
        return rows("select count(*) as n from " + from).get(0).number("n");
    }

    public void execute(String sql) {
        database().write(Query.of(sql));
    }

    /** Makes every such write fail, as a full disk would, until the returned action is run. */
    public Runnable refuse(String operation, String table) {
        if (database().dialect() == Dialect.SQLITE) {
            execute("create trigger refusal before " + operation + " on " + table
                    + " begin select raise(abort, 'planted fault'); end");
            return () -> execute("drop trigger refusal");
        }
        execute(
                "create or replace function refuse() returns trigger as $$ begin raise 'planted fault'; end $$ language plpgsql");
        execute("create trigger refusal before " + operation + " on " + table
                + " for each row execute function refuse()");
        return () -> execute("drop trigger refusal on " + table);
    }

    /** @param headers names and values in turn */
    public HttpResponse<String> request(String method, String url, String... headers) {
        return send(method, url, "", headers);
    }

    public HttpResponse<String> send(String method, String url, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .timeout(PATIENCE)
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body));
        try {
            return http.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Sends bytes that an HTTP client would refuse to, and reads until the server closes the connection. */
    public static String rawRequest(String url, String request) {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Below the range that the system hands out, so that no other socket gets it before the caller binds it. Each JVM has a stretch of its own. */
    public static int freePort() throws IOException {
        for (int tries = 0; ; tries++) {
            int port = 10_000 + (int) (ProcessHandle.current().pid() % 100) * 200 + PORTS.getAndIncrement() % 200;
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                if (tries == 200) {
                    throw e;
                }
            }
        }
    }

    public static JsonNode json(String text) {
        return Json.parseOrMissing(text.getBytes(UTF_8));
    }

    /** Holds a mock's thread until the latch opens or the mock closes. */
    public static boolean stall(CountDownLatch until) {
        try {
            until.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    public synchronized void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    @Override
    public void close() {
        closeDatabase();
        rpc.close();
        telegram.close();
    }
}
