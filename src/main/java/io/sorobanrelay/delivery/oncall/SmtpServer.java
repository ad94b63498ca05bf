package io.sorobanrelay.delivery.oncall;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Parsers;
import jakarta.mail.Authenticator;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server that {@code SMTP_URL} names.
 *
 * @param user empty if it needs no login
 */
public record SmtpServer(String host, int port, boolean beginsWithTls, String user, String password) {
    private static final Pattern URL =
            Pattern.compile("(?i)(smtps?)://(?:([^:]*):(.*)@)?([\\w.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?/?");

    static SmtpServer parse(String text) {
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw new IllegalArgumentException(
                    "must be smtp://user:password@host:587, or smtps:// for a server that begins with TLS");
        }
        boolean tls = url.group(1).equalsIgnoreCase("smtps");
        return new SmtpServer(
                url.group(4),
                url.group(5) == null ? (tls ? 465 : 587) : Parsers.port(url.group(5)),
                tls,
                decoded(url.group(2)),
                decoded(url.group(3)));
    }

    private static String decoded(@Nullable String part) {
        try {
            return URLDecoder.decode(requireNonNullElse(part, "").replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("has a % that is no escape; write it as %25");
        }
    }

    List<String> secrets() {
        return password.isEmpty() ? List.of() : List.of(password);
    }

    /** Nothing crosses a network in the clear, and the certificate must be the host's. A server on this machine that gets no password may have any. */
    Session session(Duration timeout) {
        Properties properties = new Properties();
        Map.<String, Object>of(
                        "host",
                        host,
                        "port",
                        port,
                        "auth",
                        !user.isEmpty(),
                        "ssl.enable",
                        beginsWithTls,
                        "starttls.enable",
                        true,
                        "starttls.required",
                        !beginsWithTls && !Urls.isLoopback(host),
                        "ssl.checkserveridentity",
                        true,
                        "connectiontimeout",
                        timeout.toMillis(),
                        "timeout",
                        timeout.toMillis(),
                        "writetimeout",
                        timeout.toMillis())
                .forEach((name, value) -> properties.setProperty("mail.smtp." + name, value.toString()));
        if (Urls.isLoopback(host) && user.isEmpty()) {
            properties.setProperty("mail.smtp.ssl.trust", "*");
            properties.setProperty("mail.smtp.ssl.checkserveridentity", "false");
        }
        return Session.getInstance(properties, new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return new PasswordAuthentication(user, password);
            }
        });
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
