package io.sorobanrelay.delivery.chat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.delivery.DeliverySettings;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SecretSender;
import io.sorobanrelay.delivery.SecretTargets;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Posts an alert's text to Slack or Discord, in that service's markup and at its pace. */
public final class ChatSender extends SpacedPace implements SecretSender, Probed {
    private static final String BETWEEN = "\n\n";
    private static final int MAX_REPLY_BYTES = 1 << 20;

    /** More than fit in one message. */
    private static final int LOOKAHEAD = 50;

    private final ChatService service;
    private final Config config;
    private final BoundedHttp http;
    private final ServiceClock clock;
    private final SecretTargets<URI> webhooks;

    private final Map<String, Refusal> refusals = new ConcurrentHashMap<>();

    /** An answer that is given again, in place of asking the webhook. */
    private record Refusal(SendFailure failure, Moment until) {}

    public ChatSender(ChatService service, Config config, BoundedHttp http, ServiceClock clock) {
        super(service.gap(), config, clock);
        this.service = service;
        this.config = config;
        this.http = http;
        this.clock = clock;
        this.webhooks = new SecretTargets<>(config);
    }

    @Override
    public String scheme() {
        return service.name();
    }

    @Override
    public List<String> keys() {
        return List.of(service.name());
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return entry.get(service.name()).items().stream()
                .map(item -> item.setting(config, Parsers::url))
                .map(url -> webhooks.register(this, SecretTargets.address(url), url))
                .toList();
    }

    @Override
    public boolean isChat() {
        return true;
    }

    /** A text that is too long is cut between lines where possible. */
    @Override
    public List<String> format(String html) {
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        for (List<Span> line : Span.lines(html)) {
            List<String> pieces = line.stream().map(service::write).toList();
            String whole = String.join("", pieces);
            for (String piece : whole.length() < service.maxChars() ? List.of(whole) : pieces) {
                if (part.length() + piece.length() > service.maxChars()) {
                    parts.add(part.toString());
                    part.setLength(0);
                }
                part.append(piece);
            }
            part.append('\n');
        }
        parts.add(part.toString());
        return parts.stream().map(String::strip).filter(text -> !text.isEmpty()).toList();
    }

    @Override
    public SecretTargets<?> targets() {
        return webhooks;
    }

    @Override
    public void send(Parcel parcel) {
        Refusal standing = refusals.get(parcel.address());
        if (standing != null && clock.moment().isBefore(standing.until())) {
            throw new SendException(standing.failure());
        }
        List<OutboxMessage> messages =
                parcel.rows().stream().map(OutboxRow::message).toList();
        ObjectNode body = service.body(
                messages.stream().map(OutboxMessage::body).collect(Collectors.joining(BETWEEN)),
                messages.stream().allMatch(OutboxMessage::silent),
                parcel.first().plain());
        try {
            BoundedHttp.Reply reply = http.post(
                    service.postUrl(webhooks.get(parcel.address())),
                    new BoundedHttp.Post(Json.bytes(body), service.headers(), false),
                    config.get(WebhookSender.TIMEOUT),
                    MAX_REPLY_BYTES);
            hold(parcel.address(), service.rest(reply));
            service.failure(reply, reply.retryAfter(clock.instant())).ifPresent(failure -> {
                throw new SendException(service.embargo(reply)
                        .map(embargo -> remember(parcel.address(), failure, embargo))
                        .orElse(failure));
            });
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }

    private SendFailure remember(String address, SendFailure failure, ChatService.Embargo embargo) {
        SendFailure standing = new SendFailure.DestinationFault(
                failure.reason() + ", and it is not asked again " + embargo.ends(), Duration.ZERO, true);
        refusals.put(address, new Refusal(standing, clock.moment().plus(embargo.length())));
        return standing;
    }

    @Override
    public String probe(String address) {
        try {
            return service.probed(http.get(
                    webhooks.get(address), service.headers(), config.get(WebhookSender.TIMEOUT), MAX_REPLY_BYTES));
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }

    @Override
    public Pace pace() {
        return this;
    }

    @Override
    public int lookahead() {
        return LOOKAHEAD;
    }

    @Override
    public int packable(List<OutboxRow> waiting) {
        int length = -BETWEEN.length();
        int count = 0;
        for (OutboxRow row : waiting) {
            length += BETWEEN.length() + row.message().body().length();
            if (DeliverySettings.skipsOverflow(config) || length > service.maxChars() || row.wasRejected()) {
                break;
            }
            count++;
        }
        return Math.max(1, count);
    }
}
