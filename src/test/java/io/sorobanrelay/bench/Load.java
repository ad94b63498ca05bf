package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Closed-loop HTTP load, over plain sockets so that it takes little of the processor from the server.
 *
 * @param perSecond without those that were {@code refused} with a 503
 */
record Load(double perSecond, double p99Millis, double slowestMillis, long refused) {
    private static final int CONNECTIONS = 16;
    private static final AtomicLong REQUESTS = new AtomicLong();

    /** @param paths gives each request's path and query. A parameter that no route knows is added, so that no address repeats */
    static Load run(String url, Duration length, Function<Random, String> paths) {
        long end = System.nanoTime() + length.toNanos();
        AtomicLong refused = new AtomicLong();
        List<CompletableFuture<long[]>> clients = IntStream.range(0, CONNECTIONS)
                .mapToObj(seed -> CompletableFuture.supplyAsync(
                        () -> client(URI.create(url).getPort(), end, new Random(seed + end), paths, refused),
                        task -> new Thread(task).start()))
                .toList();
        long[] nanos = clients.stream()
                .map(CompletableFuture::join)
                .flatMapToLong(LongStream::of)
                .sorted()
                .toArray();
        return new Load(
                (double) (nanos.length - refused.get()) * 1e9 / (double) (System.nanoTime() - end + length.toNanos()),
                (double) nanos[nanos.length * 99 / 100] / 1e6,
                (double) nanos[nanos.length - 1] / 1e6,
                refused.get());
    }

    private static long[] client(
            int port, long end, Random random, Function<Random, String> paths, AtomicLong refused) {
        LongStream.Builder nanos = LongStream.builder();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream(), 64 << 10);
            for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
                String path = paths.apply(random) + "&n=" + REQUESTS.incrementAndGet();
                socket.getOutputStream().write(("GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n").getBytes(UTF_8));
                String status = line(in);
                if (status.startsWith("HTTP/1.1 503")) {
                    refused.incrementAndGet();
                } else if (!status.startsWith("HTTP/1.1 200")) {
                    throw new IllegalStateException(path + " was answered " + status);
                }
                in.skipNBytes(contentLength(in));
                nanos.add(System.nanoTime() - start);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return nanos.build().toArray();
    }

    /** Reads to the end of the headers. */
    static long contentLength(InputStream in) throws IOException {
        long length = 0;
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
            length = header.regionMatches(true, 0, "content-length:", 0, 15)
                    ? Long.parseLong(header.substring(15).strip())
                    : length;
        }
        return length;
    }

    private static String line(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
