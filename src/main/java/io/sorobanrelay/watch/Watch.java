package io.sorobanrelay.watch;

import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.contract.Wallets;
import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.Tabled;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one definition follows. The cursor and the high-water mark are its own, in {@link WatchState}.
 *
 * @param id its {@link Scope#key}
 * @param source its short name in logs, reports and flags
 * @param startLedger where a cold start begins, when that is not near the tip
 * @param startsAtTip whether it otherwise begins at the tip itself, and not START_LOOKBACK_LEDGERS behind it
 * @param isPublic whether a stranger may see it
 */
public record Watch(
        String id,
        String source,
        Scope scope,
        Schema schema,
        @Nullable Long startLedger,
        boolean startsAtTip,
        List<Table> tables,
        boolean isPublic) {
    /** A contract with no definition. */
    public static Watch storedOnly(String id) {
        return new Watch(id, id, new Scope.Contract(id), Schema.none(id), null, false, List.of(), false);
    }

    public boolean isGroup() {
        return !(scope instanceof Scope.Contract);
    }

    /** Null for a group. */
    public @Nullable String contractId() {
        return isGroup() ? null : id;
    }

    public EventSet events() {
        return isGroup() ? EventSet.takenBy(id) : EventSet.ofContract(id);
    }

    /** Changes whenever its stored events could name other contracts: they are read differently, or another's are among them. */
    public String fingerprint() {
        return schema.fingerprint() + (scope instanceof Scope.Contracts ? listDigest() : "");
    }

    /** Changes whenever a stored event's fields would. A movement's depend on the wallets and tokens that are listed. */
    public String reading() {
        Wallets wallets = schema.wallets();
        return schema.fingerprint() + (wallets == null ? "" : listDigest() + wallets.tokensDigest());
    }

    public Tabled tabled() {
        return new Tabled(id, schema, events(), scope.discovery() != null, tables);
    }

    String listDigest() {
        return digest(scope.listed());
    }

    /** The same in any order. */
    static String digest(Set<String> addresses) {
        BigInteger sum = BigInteger.ZERO;
        for (String address : addresses) {
            sum = sum.xor(new BigInteger(1, DigestUtils.sha256(address)));
        }
        return sum.toString(36);
    }
}
