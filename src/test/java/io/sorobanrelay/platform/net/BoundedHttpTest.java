package io.sorobanrelay.platform.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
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

    @Test
    void aCallThatGetsNoAnswerEndsAtItsDeadlineOrWhenItsThreadIsInterrupted() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            URI address = URI.create("http://127.0.0.1:" + silent.getLocalPort());
            BoundedHttp http = new BoundedHttp(null);
            FutureTask<BoundedHttp.Reply> call = new FutureTask<>(() -> http.get(address, Duration.ofHours(1), 100));
            Thread caller = new Thread(call);
            caller.start();
            try (Socket asked = silent.accept()) {
                assertThat(asked.getInputStream().readNBytes(3)).asString(UTF_8).isEqualTo("GET");
                caller.interrupt();
                assertThatThrownBy(() -> call.get(World.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                        .cause()
                        .hasMessage("interrupted");
            }
            assertThatThrownBy(() -> http.get(address, Duration.ofMillis(50), 100))
                    .hasMessage("no answer within 50 ms");
        }
    }
}
