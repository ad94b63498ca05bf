package io.sorobanrelay.platform.net;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Test;

class BoundedHttpTest {
    @Test
    void aConnectionThatIsClosedWithNoAnswerIsToldInPlainWords() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            new Thread(() -> {
                        try (Socket client = server.accept()) {
                            client.shutdownOutput();
                            client.getInputStream().transferTo(OutputStream.nullOutputStream());
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    })
                    .start();
            URI address = URI.create("http://127.0.0.1:" + server.getLocalPort());
            assertThatThrownBy(() -> new BoundedHttp(null).get(address, World.PATIENCE, 100))
                    .hasMessage("the connection was closed before a whole answer came");
        }
    }
}
