package io.sorobanrelay.delivery.oncall;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Notice;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SecretSender;
import io.sorobanrelay.delivery.SecretTargets;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.chat.SpacedPace;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** Opens and resolves incidents through PagerDuty's Events API v2. A repeat has the same {@code dedup_key}, so it opens no second incident. */
public final class PagerDutySender implements SecretSender, Probed {
    private static final URI EVENTS = URI.create("https://events.pagerduty.com/v2/enqueue");

    /** PagerDuty takes about 120 events a minute for one key. */
    private static final Duration GAP = Duration.ofMillis(500);

    private static final int SUMMARY_CHARS = 1000;

    /** Even if every character had to be escaped, an event would stay under PagerDuty's 512 KB. */
    private static final int DETAIL_CHARS = 50_000;

    private static final int MOST_LINKS = 10;
    private static final int MAX_REPLY_BYTES = 64 << 10;

    private final SecretTargets<Service> services;
    private final Config config;
    private final BoundedHttp http;
    private final ServiceClock clock;
    private final Pace pace;
    private final Supplier<String> network;

    private record Service(URI url, String routingKey) {}

    public PagerDutySender(Config config, Supplier<String> network, BoundedHttp http, ServiceClock clock) {
        this.network = network;
        this.services = new SecretTargets<>(config);
        this.config = config;
        this.http = http;
        this.clock = clock;
        this.pace = new SpacedPace(GAP, config, clock);
    }

    @Override
    public String scheme() {
        return "pagerduty";
    }

    @Override
    public List<String> keys() {
        return List.of("pagerduty", "url");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        String key = entry.get("pagerduty")
                .setting(
                        config,
                        Parsers.matching(
                                "\\p{Alnum}{32}",
                                "must be the integration key of a PagerDuty service, which has 32 letters and digits"));
        URI url = entry.find("url")
                .map(given -> given.setting(config, Parsers::url))
                .orElse(EVENTS);
        return List.of(
                services.register(this, SecretTargets.address(Urls.host(url), url + key), new Service(url, key)));
    }

    @Override
    public boolean isChat() {
        return true;
    }

    @Override
    public boolean keepsIncidents() {
        return true;
    }

    @Override
    public SecretTargets<?> targets() {
        return services;
    }

    @Override
    public Pace pace() {
        return pace;
    }

    /** The whole event but for its routing key, which is not stored. */
    @Override
    public List<String> format(Notice notice) {
        Notice.Incident incident = notice.incident();
        // With the network, since the relays of Testnet and Mainnet may page one service from the same files.
        String key = network.get() + "/" + incident.source() + "/" + incident.key();
        ObjectNode event = Json.object()
                .put("event_action", incident.ends() ? "resolve" : "trigger")
                .put("dedup_key", DigestUtils.sha256Hex(key));
        if (!incident.ends()) {
            String text = TelegramHtml.visibleText(notice.text());
            event.put("client", "Soroban Relay")
                    .putObject("payload")
                    .put(
                            "summary",
                            text.isBlank()
                                    ? incident.source()
                                    : Text.brief(text.strip().replaceAll("\n+", " · "), SUMMARY_CHARS))
                    .put("source", incident.source())
                    .put("severity", incident.severity().word())
                    .putObject("custom_details")
                    .put("message", Text.clip(text, DETAIL_CHARS));
            TelegramHtml.links(notice.text()).stream()
                    .limit(MOST_LINKS)
                    .forEach(
                            link -> event.withArrayProperty("links").addObject().put("href", link));
        }
        return List.of(event.toString());
    }

    @Override
    public void send(Parcel parcel) {
        Service service = services.get(parcel.address());
        ObjectNode event =
                (ObjectNode) Json.parseOrMissing(parcel.first().message().body().getBytes(UTF_8));
        try {
            BoundedHttp.Reply reply = http.post(
                    service.url(),
                    new BoundedHttp.Post(Json.bytes(event.put("routing_key", service.routingKey())), Map.of(), true),
                    config.get(WebhookSender.TIMEOUT),
                    MAX_REPLY_BYTES);
            if (reply.status() != 202) {
                throw new SendException(failure(reply, service));
            }
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }

    /** A 400 stands for a wrong key as well as for a wrong event, and only its words tell which. */
    private SendFailure failure(BoundedHttp.Reply reply, Service service) {
        String body = new String(reply.body(), UTF_8).replace(service.routingKey(), "");
        String words = Json.parseOrMissing(body.getBytes(UTF_8))
                .path("errors")
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.joining("; "));
        String reason = Text.brief("PagerDuty answered " + reply.status() + " " + words, Text.MAX_ERROR_CHARS)
                .strip();
        boolean ofTheKey = body.matches("(?is).*routing.key.*");
        if (reply.status() >= 500 || reply.status() == 408 || reply.status() == 429) {
            return new SendFailure.DestinationFault(reason, reply.retryAfter(clock.instant()), false);
        }
        return (reply.status() == 400 && !ofTheKey) || reply.status() == 413
                ? new SendFailure.MessageFault(reason)
                : new SendFailure.DestinationFault(
                        reason + (ofTheKey ? " (check its integration key)" : " (check its url)"), Duration.ZERO, true);
    }

    @Override
    public String probe(String address) {
        try {
            http.get(services.get(address).url(), config.get(WebhookSender.TIMEOUT), 0);
            return "its server answers; only `relay send-test` can prove the key";
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }
}
