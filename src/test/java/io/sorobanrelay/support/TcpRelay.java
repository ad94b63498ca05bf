package io.sorobanrelay.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;

/** Passes connections on to a loopback port, and can mistreat the open ones as a network would. */
public final class TcpRelay implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Link> links = new CopyOnWriteArrayList<>();

    private enum Fate {
        PASS,
        SILENT,
        CLOSE_AT_NEXT_REQUEST
    }

    private record Link(Socket client, Socket target, AtomicReference<Fate> fate) {
        void close() throws IOException {
            client.close();
            target.close();
        }
    }

    /** @param targetPort asked once for each connection */
    public TcpRelay(IntSupplier targetPort) throws IOException {
        run(() -> {
            while (true) {
                Socket client = server.accept();
                Link link = new Link(
                        client,
                        new Socket(InetAddress.getLoopbackAddress(), targetPort.getAsInt()),
                        new AtomicReference<>(Fate.PASS));
                links.add(link);
                run(() -> pump(link, link.client(), link.target()));
                run(() -> pump(link, link.target(), link.client()));
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Each ends with its socket's exception.
    private void run(Callable<Boolean> work) {
        threads.submit(work);
    }

    private static boolean pump(Link link, Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[8192];
        try {
            for (int read;
                    (read = from.getInputStream().read(buffer)) >= 0
                            && link.fate().get() != Fate.CLOSE_AT_NEXT_REQUEST; ) {
                if (link.fate().get() == Fate.PASS) {
                    to.getOutputStream().write(buffer, 0, read);
                }
            }
        } finally {
            if (link.fate().get() != Fate.SILENT) {
                link.close();
            }
        }
        return true;
    }

    public int port() {
        return server.getLocalPort();
    }

    /** The open connections carry nothing more, and are not closed. New ones work. */
    public void silence() {
        links.forEach(link -> link.fate().set(Fate.SILENT));
    }

    /** The open connections close just as their next request is sent, as when a server's idle limit wins the race. */
    public void closeAtNextRequest() {
        links.forEach(link -> link.fate().set(Fate.CLOSE_AT_NEXT_REQUEST));
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Link link : links) {
            link.close();
        }
        threads.shutdownNow();
    }
}
