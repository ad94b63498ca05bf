package io.sorobanrelay.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server that takes mail only after STARTTLS and a login. While it is open, this JVM trusts its certificate alone. */
public final class MailServer implements AutoCloseable {
    public static final String PASSWORD = "mail p@ss/word";

    public final List<MimeMessage> received = new CopyOnWriteArrayList<>();

    /** Given after the text of the next messages. */
    public final Queue<Integer> refusals = new ConcurrentLinkedQueue<>();

    private final SSLContext before = SSLContext.getDefault();
    private final SMTPServer server;

    /** @param names of its certificate, as keytool takes them */
    public MailServer(Path dir, String names) throws IOException, GeneralSecurityException {
        Path file = dir.resolve("mail.p12");
        Tools.Result made = Tools.run(
                "",
                "keytool",
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=mail",
                "-ext",
                "san=" + names,
                "-keystore",
                file.toString(),
                "-storepass",
                "keystore");
        assertThat(made.exitCode()).as(made.output()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "keystore".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "keystore".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        SSLContext.setDefault(tls);
        server = SMTPServer.port(0)
                .bindAddress(InetAddress.getLoopbackAddress())
                .enableTLS()
                .requireTLS()
                .startTlsSocketFactory(tls, false)
                .requireAuth()
                .authenticationHandlerFactory(new EasyAuthenticationHandlerFactory((user, password, context) -> {
                    if (!user.equals("relay@example.com") || !password.equals(PASSWORD)) {
                        throw new LoginFailedException();
                    }
                }))
                .messageHandler((context, from, to, data) -> take(data))
                .build();
        server.start();
    }

    private void take(byte[] data) throws RejectException {
        Integer refusal = refusals.poll();
        if (refusal != null) {
            throw new RejectException(refusal, "refused");
        }
        try {
            received.add(new MimeMessage(null, new ByteArrayInputStream(data)));
        } catch (MessagingException e) {
            throw new IllegalStateException(e);
        }
    }

    public String[] settings(String password) {
        return new String[] {
            "SMTP_URL=smtp://relay%40example.com:"
                    + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@127.0.0.1:"
                    + server.getPortAllocated(),
            "SMTP_FROM=relay@example.com"
        };
    }

    @Override
    public void close() {
        server.stop();
        SSLContext.setDefault(before);
    }
}
