package io.sorobanrelay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.common.Host;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A webhook receiver on a plain socket, so that it takes little of the processor from the sender. */
final class PlainReceiver implements AutoCloseable {
    final List<String> bodies = Collections.synchronizedList(new ArrayList<>());
    private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private volatile long first;
    private volatile long last;

    PlainReceiver() throws IOException {
        Host.daemons("receiver").newThread(this::serve).start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort() + "/hook";
    }

    /** From the first request to the last. */
    double seconds() {
        return (double) (last - first) / 1e9;
    }

    private void serve() {
        while (!server.isClosed()) {
            try (Socket socket = server.accept()) {
                socket.setTcpNoDelay(true);
                InputStream in = new BufferedInputStream(socket.getInputStream());
                while (true) {
                    String body = new String(in.readNBytes((int) Load.contentLength(in)), UTF_8);
                    last = System.nanoTime();
                    first = bodies.isEmpty() ? last : first;
                    bodies.add(body);
                    socket.getOutputStream().write("HTTP/1.1 204 No Content\r\n\r\n".getBytes(UTF_8));
                }
            } catch (IOException closed) {
                // The sender connects again if it has more.
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
