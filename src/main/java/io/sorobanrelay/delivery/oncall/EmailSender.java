package io.sorobanrelay.delivery.oncall;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.chat.SpacedPace;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.config.YamlNode;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.Transport;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.mail.MailComponent;
import org.apache.camel.component.mail.MailConfiguration;
import org.apache.camel.component.mail.MailEndpoint;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends an alert as plain text, through camel-mail. */
public final class EmailSender implements Sender, Probed {
    public static final SettingGroup SETTINGS = new SettingGroup("E-mail");
    private static final Setting.Parser<String> ADDRESS = Parsers.matching(
            "[\\w+'-]+(\\.[\\w+'-]+)*@[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*",
            "must be one e-mail address, such as oncall@example.com");
    public static final Setting<SmtpServer> URL = SETTINGS.declare(
                    "SMTP_URL",
                    SmtpServer::parse,
                    "The server for `email` destinations: `smtp://user:password@host:587`, which must offer STARTTLS unless it is on this machine, or `smtps://…`.")
            .secret(SmtpServer::secrets);
    public static final Setting<String> FROM =
            SETTINGS.declare("SMTP_FROM", ADDRESS, "The address that they come from.");

    private static final Duration GAP = Duration.ofSeconds(1);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int SUBJECT_CHARS = 120;

    private final Config config;
    private final Pace pace;
    private @Nullable CamelContext camel;
    private @Nullable Producer producer;

    public EmailSender(Config config, ServiceClock clock) {
        this.config = config;
        this.pace = new SpacedPace(GAP, config, clock);
    }

    @Override
    public String scheme() {
        return "email";
    }

    @Override
    public List<String> keys() {
        return List.of("email");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return entry.get("email").items().stream()
                .map(item -> new Destination(this, item.setting(config, ADDRESS)))
                .toList();
    }

    @Override
    public boolean isChat() {
        return true;
    }

    @Override
    public boolean isOn(String address) {
        return !config.isMock()
                || config.find(URL)
                        .filter(server -> Urls.isLoopback(server.host()))
                        .isPresent();
    }

    @Override
    public boolean reaches(String address) {
        return isOn(address) && config.isSet(URL) && config.isSet(FROM);
    }

    /** Logs are read by more people than the files are. */
    @Override
    public String label(String address) {
        return "e-mail " + address.substring(0, Math.min(2, address.indexOf('@'))) + "…"
                + address.substring(address.indexOf('@'));
    }

    @Override
    public List<String> problems(List<Destination> used) {
        return used.stream().anyMatch(one -> one.isOn() && !one.isReached())
                ? List.of("SMTP_URL and SMTP_FROM are required with an `email` destination")
                : List.of();
    }

    @Override
    public Pace pace() {
        return pace;
    }

    /** The subject is its first line. */
    @Override
    public List<String> format(Notice notice) {
        Notice.Incident incident = notice.incident();
        String text = TelegramHtml.visibleText(notice.text()).strip();
        // A mail program would decode =?…?= in a subject.
        String subject = Text.brief(text.lines().findFirst().orElse(incident.source()), SUBJECT_CHARS)
                .replace("=?", "= ?");
        return List.of("[" + (incident.ends() ? "resolved" : incident.severity().word()) + "] " + subject + "\n" + text
                + TelegramHtml.links(notice.text()).stream()
                        .map(link -> "\n" + link)
                        .collect(Collectors.joining()));
    }

    @Override
    public synchronized void open(CamelContext context) {
        camel = context;
    }

    /** It is made for the first message, since most relays send none. */
    private synchronized Producer producer() throws Exception {
        if (producer == null) {
            MailConfiguration settings = new MailConfiguration(camel);
            settings.configure(URI.create("smtp://relay"));
            settings.setHost(config.get(URL).host());
            settings.setPort(config.get(URL).port());
            settings.setSession(config.get(URL).session(TIMEOUT));
            settings.setFrom(config.get(FROM));
            settings.setContentType("text/plain; charset=UTF-8");
            Producer made = new MailEndpoint("smtp://relay", new MailComponent(camel), settings).createProducer();
            made.start();
            producer = made;
        }
        return producer;
    }

    @Override
    public void send(Parcel parcel) {
        OutboxMessage message = parcel.first().message();
        String[] parts = message.body().split("\n", 2);
        try {
            Producer mail = producer();
            Exchange exchange = mail.getEndpoint().createExchange();
            exchange.setProperty(Exchange.CHARSET_NAME, UTF_8.name());
            exchange.getMessage().setBody(parts[1]);
            exchange.getMessage()
                    .setHeaders(new HashMap<>(Map.of(
                            "To",
                            parcel.address(),
                            "Subject",
                            parts[0],
                            "X-Relay-Message-Id",
                            message.messageId(),
                            "Auto-Submitted",
                            "auto-generated")));
            mail.process(exchange);
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
        } catch (Exception e) {
            throw new SendException(failure(e, parcel.address()));
        }
    }

    /** A reply from 500 up is final, and one below asks for another try. Only what is refused after its text is the message's own fault. */
    private SendFailure failure(Exception thrown, String address) {
        String reason =
                "the mail server did not take it: " + Causes.describe(thrown).replace(address, "the address");
        Optional<SMTPSendFailedException> ofSend = Causes.find(thrown, SMTPSendFailedException.class);
        int reply = ofSend.map(SMTPSendFailedException::getReturnCode)
                .or(() -> Causes.find(thrown, SMTPAddressFailedException.class)
                        .map(SMTPAddressFailedException::getReturnCode))
                .orElse(0);
        if (reply >= 500
                && ofSend.filter(refusal -> refusal.getCommand().equals(".")).isPresent()) {
            return new SendFailure.MessageFault(reason);
        }
        boolean lasting = reply >= 500
                || Causes.find(thrown, AuthenticationFailedException.class).isPresent()
                || Causes.find(thrown, SSLHandshakeException.class).isPresent()
                || reason.contains("STARTTLS is required");
        return new SendFailure.DestinationFault(
                reason + (lasting ? " (check SMTP_URL, SMTP_FROM and the address)" : ""), Duration.ZERO, lasting);
    }

    @Override
    public String probe(String address) {
        try (Transport transport = config.get(URL).session(TIMEOUT).getTransport("smtp")) {
            transport.connect();
            return "its server takes the login; only `relay send-test` can prove the address";
        } catch (MessagingException e) {
            throw new SendException(failure(e, address));
        }
    }
}
