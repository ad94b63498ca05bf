package io.sorobanrelay.definition.polled;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.platform.config.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A table whose rows are asked of the chain. It reads no event, so history and retention do not touch it. */
public enum Polled {
    BALANCES,
    LIFETIMES;

    private static final int MAX_ASSETS = 50;

    public String table() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Polled of(String table) {
        return valueOf(table.toUpperCase(Locale.ROOT));
    }

    /** Its keys are the first two. */
    public List<Field> columns() {
        FieldType address = FieldType.plain("address");
        FieldType ledger = FieldType.plain("u32");
        return this == BALANCES
                ? List.of(
                        new Field("wallet", address),
                        new Field("asset", FieldType.plain(FieldType.ASSET)),
                        new Field("balance", FieldType.plain("integer").countedIn("")),
                        new Field("ledger", ledger))
                : List.of(
                        new Field("contract_id", address),
                        new Field("entry", FieldType.plain("text")),
                        new Field("live_until", ledger),
                        new Field("days_left", FieldType.inUnits("integer", 2, "")));
    }

    /** As {@code days_left} counts. */
    public static long hundredthsOfDays(Duration span) {
        return span.multipliedBy(100).plusDays(1).minusNanos(1).toDays();
    }

    /** A file's {@code balances}, each as a movement's {@code asset}. */
    public static List<String> assets(YamlNode given, Network network) {
        if (given.items().isEmpty() || given.items().size() > MAX_ASSETS) {
            throw given.error("balances lists from 1 to " + MAX_ASSETS + " assets, as in [native, \"USDC:G…\"]");
        }
        return given.items().stream()
                .map(item -> asset(item, network))
                .distinct()
                .toList();
    }

    /** The letter case of a code counts: usdc and USDC are two assets. */
    private static String asset(YamlNode item, Network network) {
        String text = item.text();
        String upper = text.toUpperCase(Locale.ROOT);
        if (upper.matches("NATIVE|XLM") || upper.equals(Asset.NATIVE.contractId(network))) {
            return Asset.NATIVE.name();
        }
        int issuer = text.indexOf(':') + 1;
        return Asset.parse(text.substring(0, issuer) + upper.substring(issuer))
                .map(Asset::name)
                .or(() -> Optional.of(upper).filter(StrKeys::isContract))
                .orElseThrow(() ->
                        item.error("an asset is native, CODE:ISSUER or a token's C address, with a right checksum"));
    }
}
