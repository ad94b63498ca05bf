package io.sorobanrelay.delivery.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SecretSender;
import io.sorobanrelay.delivery.SecretTargets;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.net.BoundedHttp;
import java.net.URI;
import java.net.URL;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Posts each event to a webhook, signed after the Standard Webhooks specification. Only a 2xx is success. */
public final class WebhookSender implements SecretSender, Probed {
    public static final SettingGroup SETTINGS = new SettingGroup("Webhooks");
    private static final Setting<URI> URL = SETTINGS.declare(
                    "WEBHOOK_URL",
                    Parsers::url,
                    "Gets a signed POST for every contract's events; a contract with a definition sends those that it announces.")
            .secret();
    public static final Setting<String> SECRET = SETTINGS.declare(
                    "WEBHOOK_SECRET",
                    WebhookSender::secret,
                    "Signs them: `whsec_` and then base64. Also the default for webhooks in definitions.")
            .secret(secret -> List.of(key(secret)));
    public static final Setting<Duration> TIMEOUT = SETTINGS.declare(
                    "WEBHOOK_TIMEOUT_MS",
                    Parsers.millis(100),
                    "Deadline for one POST, to Slack, Discord and PagerDuty too.")
            .byDefault(15_000);

    private static final int MAX_HEADERS = 20;
    private static final String OWN_HEADERS =
            "(?i)webhook-.*|content-.*|host|connection|expect|upgrade|transfer-encoding|accept-encoding";
    private static final String MAKE_ONE = "make one with `echo whsec_$(openssl rand -base64 32)`";
    private static final Set<Integer> PASSING = Set.of(407, 408, 425, 429);
    private static final Set<Integer> MISCONFIGURED = Set.of(401, 403, 404, 405, 410);

    private final SecretTargets<Webhook> webhooks;
    private final Config config;
    private final BoundedHttp http;
    private final Clock clock;

    private record Webhook(URI url, String secret, Map<String, String> headers) {}

    public WebhookSender(Config config, BoundedHttp http, Clock clock) {
        this.config = config;
        this.http = http;
        this.webhooks = new SecretTargets<>(config);
        this.clock = clock;
    }

    @Override
    public String scheme() {
        return "webhook";
    }

    @Override
    public List<String> keys() {
        return List.of("webhook", "secret", "headers");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        String secret = entry.find("secret")
                .map(given -> given.setting(config, WebhookSender::secret))
                .or(() -> config.find(SECRET))
                .orElseThrow(() -> entry.error("a webhook needs `secret`, or WEBHOOK_SECRET"));
        return List.of(
                register(new Webhook(entry.get("webhook").setting(config, Parsers::url), secret, headers(entry))));
    }

    private Map<String, String> headers(YamlNode entry) {
        entry.find("headers")
                .filter(given -> !given.isMap() || given.entries().size() > MAX_HEADERS)
                .ifPresent(given -> {
                    throw given.error("headers gives up to " + MAX_HEADERS
                            + " names a value each, as in headers: {Authorization: \"Bearer ${TOKEN}\"}");
                });
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (YamlNode header : entry.children("headers")) {
            if (!header.name().matches("[\\w-]{1,100}")
                    || header.name().matches(OWN_HEADERS)
                    || headers.containsKey(header.name())) {
                throw header.error(
                        "a header's name is letters, digits and -, is given once, and is not one that the relay sets itself, such as Content-Type or webhook-id");
            }
            headers.put(
                    header.name(),
                    header.setting(
                            config,
                            Parsers.matching("[ -~]{1,4096}", "must be up to 4,096 characters of ASCII, on one line")));
        }
        return headers;
    }

    @Override
    public List<Destination> forEveryWatch() {
        return config
                .find(URL)
                .flatMap(url -> config.find(SECRET).map(secret -> register(new Webhook(url, secret, Map.of()))))
                .stream()
                .toList();
    }

    private Destination register(Webhook webhook) {
        return webhooks.register(this, SecretTargets.address(webhook.url()), webhook);
    }

    @Override
    public List<String> problems(List<Destination> used) {
        List<String> problems = new ArrayList<>();
        if (config.isSet(URL) && !config.isSet(SECRET)) {
            problems.add("WEBHOOK_SECRET is required with WEBHOOK_URL: " + MAKE_ONE);
        }
        webhooks.conflicts(used)
                .forEach(one -> problems.add("the " + one + " is given with two different secrets or sets of headers"));
        return problems;
    }

    @Override
    public SecretTargets<?> targets() {
        return webhooks;
    }

    /** A receiver may answer a HEAD with anything. */
    @Override
    public String probe(String address) {
        try {
            http.get(webhooks.get(address).url(), config.get(TIMEOUT), 0);
            return "its server answers; only a POST can prove the path and the secret";
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }

    @Override
    public void send(Parcel parcel) {
        Webhook webhook = webhooks.get(parcel.address());
        OutboxMessage message = parcel.first().message();
        String timestamp = Long.toString(clock.instant().getEpochSecond());
        Map<String, String> headers = new HashMap<>(webhook.headers());
        headers.putAll(Map.of(
                "webhook-id", message.messageId(),
                "webhook-timestamp", timestamp,
                "webhook-signature",
                        sign(webhook.secret(), message.messageId() + "." + timestamp + "." + message.body())));
        try {
            // Its id lets the receiver drop a repeat.
            BoundedHttp.Post post = new BoundedHttp.Post(message.body().getBytes(UTF_8), headers, true);
            BoundedHttp.Reply reply = http.post(webhook.url(), post, config.get(TIMEOUT), 0);
            if (!reply.succeeded()) {
                throw new SendException(classify(reply.status(), reply.retryAfter(clock.instant())));
            }
        } catch (BoundedHttp.NoReply e) {
            throw SendException.unanswered(e);
        }
    }

    private static SendFailure classify(int status, Duration retryAfter) {
        boolean redirect = status / 100 == 3;
        String reason = "it answered HTTP " + status + (redirect ? ", and redirects are not followed" : "");
        if (redirect || MISCONFIGURED.contains(status)) {
            return new SendFailure.DestinationFault(reason + " (check its URL and secret)", retryAfter, true);
        }
        return status >= 500 || PASSING.contains(status) || !retryAfter.isZero()
                ? new SendFailure.DestinationFault(reason, retryAfter, false)
                : new SendFailure.MessageFault(reason);
    }

    static String sign(String secret, String content) {
        HmacUtils hmac =
                new HmacUtils(HmacAlgorithms.HMAC_SHA_256, Base64.getDecoder().decode(key(secret)));
        return "v1," + Base64.getEncoder().encodeToString(hmac.hmac(content));
    }

    private static String key(String secret) {
        return secret.substring("whsec_".length());
    }

    private static String secret(String text) {
        String form = "whsec_([A-Za-z0-9+/]{4}){1,64}([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?";
        return Parsers.matching(form, "must be whsec_ and then base64; " + MAKE_ONE)
                .parse(text);
    }
}
