package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A table that changes in each ledger, first with no client and then with a thousand on its feed. */
final class TableFeeds {
    private static final int CLIENTS = 1000;
    private static final int ROWS = 50;
    private static final int LEDGERS = 12;
    private static final String TOKEN = Vals.contract("token");

    private final World world;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    private final AtomicLong askedAt = new AtomicLong();
    private long ledgers;

    private TableFeeds(World world) {
        this.world = world;
        world.rpc.intercept((method, request, exchange) -> {
            askedAt.compareAndSet(0, System.nanoTime());
            return false;
        });
    }

    static void measure(World world, String label) throws Exception {
        world.withoutMimir();
        world.set("POLL_INTERVAL_MS=", "BOT_TOKEN=", "SSE_MAX_CLIENTS=" + CLIENTS);
        world.write(
                "contracts/token.yaml",
                "extends: sep41-token\nid: " + TOKEN
                        + "\ntables: {holders: {event: transfer, key: {holder: to}, last: {paid: amount}}}");
        TableFeeds feeds = new TableFeeds(world);
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run");
                Selector clients = Selector.open()) {
            relay.awaitOut("following");
            List<long[]> alone = feeds.play(clients);
            for (int n = 0; n < CLIENTS; n++) {
                SocketChannel client = SocketChannel.open(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(),
                        URI.create(relay.url()).getPort()));
                client.write(UTF_8.encode("GET /tables/token/holders/stream HTTP/1.1\r\nHost: localhost\r\n\r\n"));
                client.configureBlocking(false).register(clients, SelectionKey.OP_READ, "");
            }
            feeds.awaitAll(clients, "event: ready", 1);
            List<long[]> followed = feeds.play(clients);
            Benchmark.report(
                    "%s: %d rows change in each of %d ledgers. From the request for the page to its commit, median ms: %d with no client and %d with %,d. From the commit to the last client: median %d ms, slowest %d ms; peak %d MB",
                    label,
                    ROWS,
                    LEDGERS,
                    sorted(alone, 0)[LEDGERS / 2],
                    sorted(followed, 0)[LEDGERS / 2],
                    CLIENTS,
                    sorted(followed, 1)[LEDGERS / 2],
                    sorted(followed, 1)[LEDGERS - 1],
                    Benchmark.megabytes(relay, "VmHWM"));
            for (SelectionKey client : clients.keys()) {
                client.channel().close();
            }
        }
    }

    private static long[] sorted(List<long[]> times, int which) {
        return times.stream().mapToLong(pair -> pair[which]).sorted().toArray();
    }

    /** For each ledger, the milliseconds from the request for it to its commit, and from then until every client has every row. */
    private List<long[]> play(Selector clients) throws IOException, InterruptedException {
        List<long[]> times = new ArrayList<>();
        for (int n = 0; n < LEDGERS; n++) {
            long amount = ++ledgers;
            long closed = System.nanoTime();
            world.chain.close(IntStream.range(0, ROWS)
                    .mapToObj(row -> MockEvent.of(
                            TOKEN,
                            "transfer",
                            List.of(Vals.address(Calls.SENDER), Vals.address(Vals.account("holder" + row))),
                            Vals.i128(amount)))
                    .toList());
            askedAt.set(0);
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> world.count("control where last_seq >= " + amount * ROWS) == 1);
            long committed = System.nanoTime();
            awaitAll(clients, "\"paid\":\"" + amount + "\"", ROWS);
            times.add(
                    new long[] {(committed - askedAt.get()) / 1_000_000, (System.nanoTime() - committed) / 1_000_000});
            TimeUnit.NANOSECONDS.sleep(closed + TimeUnit.SECONDS.toNanos(5) - System.nanoTime());
        }
        return times;
    }

    private void awaitAll(Selector clients, String text, int times) throws IOException {
        for (int left = clients.keys().size(); left > 0; clients.selectedKeys().clear()) {
            assertThat(clients.select(30_000))
                    .as("%d clients lack %s", left, text)
                    .isPositive();
            for (SelectionKey client : clients.selectedKeys()) {

                assertThat(((SocketChannel) client.channel()).read(buffer.clear()))
                        .isNotNegative();
                String read = (String) client.attachment() + UTF_8.decode(buffer.flip());
                client.attach(read);
                // A chunk's framing can fall between two messages, and never within one.
                if (Pattern.compile(text, Pattern.LITERAL)
                                .matcher(read)
                                .results()
                                .count()
                        == times) {
                    client.attach("");
                    left--;
                }
            }
        }
    }
}
