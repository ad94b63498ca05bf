package io.sorobanrelay.log;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.definition.schema.Facts;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;

/** The stored {@link Facts}: the rows of {@code tokens} and {@code kept_fields}. It knows none until it is given the database. */
public final class KnownFacts implements Facts {
    private static final int MOST = 50_000;

    /** A fact never changes, but a database that was restored may lack it, and it must then be stored again. */
    private static final Duration KEPT = Duration.ofMinutes(10);

    /** Another instance may be the one that stores a fact. */
    private static final Duration TAKEN_FOR_ABSENT = Duration.ofMillis(500);

    /** A longer value is kept as absent, since one event can name thousands of contracts. */
    private static final int MAX_KEPT_CHARS = 4096;

    private final Cache<String, ScVal> known = cache(KEPT);
    private final Cache<String, Boolean> absent = cache(TAKEN_FOR_ABSENT);
    private volatile @Nullable Sql sql;

    private static <T> Cache<String, T> cache(Duration life) {
        return Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(MOST)
                .expireAfterWrite(life)
                .build();
    }

    public void readFrom(Sql database) {
        sql = database;
    }

    @Override
    public @Nullable ScVal find(String key) {
        ScVal fact = known.getIfPresent(key);
        return fact != null || absent.getIfPresent(key) != null ? fact : read(key);
    }

    /** The same, with no trust in an earlier look that found nothing. */
    public @Nullable ScVal findAfresh(String key) {
        absent.invalidate(key);
        return find(key);
    }

    private @Nullable ScVal read(String key) {
        Sql database = sql;
        Query select = Query.of(
                isToken(key)
                        ? "select * from tokens where contract_id = ?"
                        : "select * from kept_fields where fact = ?",
                key);
        for (Row row : database == null ? List.<Row>of() : database.read(select)) {
            ScVal fact = isToken(key)
                    ? new ScVal.ScToken(Token.known(key, (int) row.number("decimals"), row.text("symbol")))
                    : decode(row.text("xdr"));
            known.put(key, fact);
            return fact;
        }
        absent.put(key, true);
        return null;
    }

    /** A contract's id has no space in it, and the key of a kept field has. */
    public static boolean isToken(String key) {
        return Kind.of(key) == Kind.TOKEN;
    }

    public static boolean isAsked(String key) {
        return Kind.of(key) != Kind.KEPT;
    }

    private static ScVal decode(String xdr) {
        try {
            return XdrReader.read(xdr);
        } catch (XdrException e) {
            throw new IllegalStateException("a kept field cannot be read", e);
        }
    }

    /** For a fact that has just been stored, or that a command has found and will not store. */
    public void assume(String key, ScVal fact) {
        known.put(key, fact);
    }

    /** @param asset the Stellar asset whose contract it is, if any */
    public static Query addToken(String contractId, int decimals, String symbol, @Nullable Asset asset) {
        return Query.of(
                "insert into tokens (contract_id, decimals, symbol, asset) values (?, ?, ?, cast(? as text)) on conflict do nothing",
                contractId,
                decimals,
                symbol,
                asset == null ? null : asset.name());
    }

    /** A contract's kept fields come from the first event read that names it, and never change. */
    public static Query addKept(Map<String, ScVal> byKey) {
        return Query.each(
                "insert into kept_fields (fact, xdr) values (?, ?) on conflict do nothing", byKey.entrySet(), fact -> {
                    String xdr = ScEncoder.base64(ScEncoder.encodeWhole(fact.getValue()));
                    return Arrays.asList(
                            fact.getKey(), xdr.length() <= MAX_KEPT_CHARS ? xdr : ScEncoder.base64(Scv.toVoid()));
                });
    }
}
