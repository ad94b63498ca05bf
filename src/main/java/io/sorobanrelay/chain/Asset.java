package io.sorobanrelay.chain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.StrKey;

/**
 * A Stellar asset, as its contract names it in an event's last topic.
 *
 * @param issuer null for the lumen
 */
public record Asset(String code, @Nullable String issuer) {
    public static final Asset NATIVE = new Asset("XLM", null);
    public static final int DECIMALS = 7;

    private static final Pattern NAME = Pattern.compile("([A-Za-z0-9]{1,12}):(G[A-Z2-7]{55})");
    private static final int CONTRACT_ID_PREIMAGE = 8;
    private static final int FROM_ASSET = 1;

    /** From {@code native} or {@code CODE:ISSUER}. */
    public static Optional<Asset> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (parts.matches() && StrKeys.isAccountOrContract(parts.group(2))) {
            return Optional.of(new Asset(parts.group(1), parts.group(2)));
        }
        return name.equals("native") ? Optional.of(NATIVE) : Optional.empty();
    }

    /** The one contract that can speak for the asset, whether or not it has been deployed. */
    public String contractId(Network network) {
        ByteBuffer preimage = ByteBuffer.allocate(96)
                .putInt(CONTRACT_ID_PREIMAGE)
                .put(DigestUtils.sha256(network.passphrase()))
                .putInt(FROM_ASSET)
                .put(xdr());
        return StrKeys.contract(DigestUtils.sha256(Arrays.copyOf(preimage.array(), preimage.position())));
    }

    public byte[] xdr() {
        if (issuer == null) {
            return new byte[4];
        }
        int length = code.length() <= 4 ? 4 : 12;
        return ByteBuffer.allocate(40 + length)
                .putInt(length == 4 ? 1 : 2)
                .put(Arrays.copyOf(code.getBytes(UTF_8), length))
                .putInt(0)
                .put(StrKey.decodeEd25519PublicKey(issuer))
                .array();
    }

    public String name() {
        return issuer == null ? "native" : code + ":" + issuer;
    }

    /** Anyone can issue an asset of any code, so readers are shown the issuer too. */
    public String label() {
        return issuer == null ? code : code + " (" + StrKeys.shorten(issuer) + ")";
    }
}
