package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** The addresses that a definition follows on every token, and the tokens that it vouches for. */
public final class Wallets {
    private final Set<String> addresses;
    private final Set<StrKeys.Muxed> muxed = new HashSet<>();
    private final Map<String, Token> listed;
    private final Network network;

    private final boolean hasFees;
    private final List<String> balances;

    /**
     * @param listed by contract id
     * @param balances the assets whose balances are kept, each as a movement's {@code asset}
     */
    public Wallets(
            Set<String> addresses, Map<String, Token> listed, Network network, boolean hasFees, List<String> balances) {
        this.hasFees = hasFees;
        this.balances = balances;
        this.addresses = addresses;
        this.listed = listed;
        this.network = network;
        addresses.forEach(address -> StrKeys.muxed(address).ifPresent(muxed::add));
    }

    /** G, C, M and W addresses, as they were given. */
    public Set<String> addresses() {
        return addresses;
    }

    /** Whether their fees are stored too. */
    public boolean hasFees() {
        return hasFees;
    }

    public List<String> balances() {
        return balances;
    }

    /** A token whose balances are kept gives its own decimals, unless the file does. */
    public boolean asksDecimalsOf(String asset) {
        return balances.contains(asset) && !token(asset).isKnown();
    }

    /** By contract id. */
    public Map<String, Token> listed() {
        return listed;
    }

    /** Changes whenever a listed token's movements would be read differently. One with no decimals may be an NFT, whose numbers are no amounts. */
    public String tokensDigest() {
        boolean mayHaveNfts = listed.values().stream().anyMatch(token -> token.decimals() == 0);
        // Stored tables have this text in their versions.
        Map<String, String> words = new TreeMap<>();
        listed.forEach((id, token) -> words.put(
                id,
                "Token[asset=" + id + ", verified=true, decimals=" + token.decimals() + ", label=" + token.label()
                        + "]"));
        return DigestUtils.sha256Hex(words + (mayHaveNfts ? "i128" : ""));
    }

    /** The same for other addresses. */
    public Wallets of(Set<String> others) {
        return new Wallets(others, listed, network, hasFees, balances);
    }

    /** Null when neither end is watched. A muxed address only receives: what its holder sends does not name it. */
    public @Nullable String direction(Movement movement) {
        boolean out = movement.from() instanceof ScAddress from && isWhole(from);
        boolean in = movement.to() instanceof ScAddress to
                && (isWhole(to)
                        || (movement.muxedId() instanceof ScInt id
                                && muxed.contains(new StrKeys.Muxed(to.strkey(), id.value()))));
        return in && out ? "internal" : in ? "in" : out ? "out" : null;
    }

    private boolean isWhole(ScAddress address) {
        return addresses.contains(address.strkey());
    }

    DecodedEvent.Reading read(String contractId, DecodedEvent.Content content, Map<String, EventSchema> events) {
        Movement movement = Movement.of(content);
        return movement == null || !events.containsKey(movement.name())
                ? new DecodedEvent.Unknown()
                : movement.in(
                        requireNonNull(events.get(movement.name())), token(contractId, movement), direction(movement));
    }

    /** By a movement's {@code asset}. */
    public Token token(String asset) {
        return Asset.parse(asset)
                .map(Token::of)
                .or(() -> Optional.ofNullable(listed.get(asset)))
                .orElseGet(() -> Token.unverified(asset));
    }

    /** By a movement's {@code asset}. */
    public String contractId(String asset) {
        return Asset.parse(asset).map(known -> known.contractId(network)).orElse(asset);
    }

    private Token token(String contractId, Movement movement) {
        return Asset.parse(movement.claimedAsset())
                .filter(asset -> asset.contractId(network).equals(contractId))
                .map(Token::of)
                .orElseGet(() -> token(contractId));
    }

    /** The direction of a movement that two lists have seen: an end that either of them watched counts as watched. */
    public static String joined(String direction, String other) {
        return direction.isEmpty() ? other : other.isEmpty() || other.equals(direction) ? direction : "internal";
    }
}
