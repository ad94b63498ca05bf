package io.sorobanrelay.delivery.webhook;

import io.sorobanrelay.common.Urls;
import io.sorobanrelay.delivery.Destination;
import java.net.URI;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** A receiver of signed events, after the Standard Webhooks specification. */
public record Webhook(URI url, String secret) {

    /** The URL's path may be a key, so the outbox and reports know only the host and a digest. */
    public Destination destination() {
        return new Destination(
                Destination.Kind.WEBHOOK,
                Urls.host(url) + "#" + DigestUtils.sha256Hex(url.toString()).substring(0, 8));
    }

    public String sign(String id, long timestamp, String body) {
        byte[] key = Base64.getDecoder().decode(secret.substring("whsec_".length()));
        return "v1,"
                + Base64.getEncoder()
                        .encodeToString(new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key)
                                .hmac(id + "." + timestamp + "." + body));
    }

    @Override
    public String toString() {
        return destination().toString();
    }
}
