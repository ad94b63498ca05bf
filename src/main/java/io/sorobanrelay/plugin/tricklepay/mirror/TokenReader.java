package io.sorobanrelay.plugin.tricklepay.mirror;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.TokenUnits;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the decimals and symbol of each token that a stream is in, once, and stores them. */
public final class TokenReader {
    private static final Logger LOG = LoggerFactory.getLogger(TokenReader.class);

    /** Anyone can make a stream in a token of their own, so each turn looks at so many, and asks the chain about so many. */
    private static final int LOOKED_AT = 200;

    private static final int ASKED = 5;

    /** For one that gives no decimals, which may only be archived. */
    private static final Duration ASK_AGAIN = Duration.ofHours(6);

    private static final Backoff AFTER_A_FAILURE = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(1));

    /** It steps through the index of tokens, so it reads no stream. Its parameters are the token to begin after, and how many. */
    private static final String NEXT_TOKENS = """
            with recursive next (value, n) as (
              select min(token), 1 from streams where token > ?
              union all
              select (select min(token) from streams where token > next.value), n + 1 from next where value is not null and n < ?)
            select value as token, exists (select 1 from tokens where contract_id = value) as known from next where value is not null order by n""";

    private final Sql sql;
    private final ContractReader chain;
    private final Network network;
    private final Ops ops;
    private final Cache<String, Boolean> silent;
    private String after = "";
    private int failures;
    private Moment notBefore = Moment.LONG_AGO;

    public TokenReader(Sql sql, ContractReader chain, Network network, Ops ops) {
        this.sql = sql;
        this.chain = chain;
        this.network = network;
        this.ops = ops;
        this.silent = Caffeine.newBuilder()
                .ticker(() -> ops.moment().nanos())
                .expireAfterWrite(ASK_AGAIN)
                .maximumSize(20_000)
                .build();
    }

    public synchronized void work() {
        if (ops.moment().isBefore(notBefore)) {
            return;
        }
        try {
            step();
        } catch (RpcException | StoreException e) {
            notBefore = ops.moment().plus(AFTER_A_FAILURE.after(++failures));
            ops.warnSampled(
                    LOG,
                    "tokens",
                    "a token's decimals cannot be read yet, so the dashboard shows base units: " + ops.describe(e));
        }
    }

    private void step() {
        List<Row> tokens = sql.read(Query.of(NEXT_TOKENS, after, LOOKED_AT));
        int asked = 0;
        for (Row row : tokens) {
            // Before it is asked, so that one which always fails holds up no other.
            after = row.text("token");
            if (!row.flag("known") && StrKeys.isContract(after) && silent.getIfPresent(after) == null) {
                read(after);
                failures = 0;
                if (++asked == ASKED) {
                    return;
                }
            }
        }
        after = tokens.size() < LOOKED_AT ? "" : after;
    }

    private void read(String token) {
        TokenUnits.read(chain, network, token)
                .ifPresentOrElse(
                        units -> sql.write(Query.of(
                                "insert into tokens (contract_id, decimals, symbol, asset) values (?, ?, ?, ?) on conflict do nothing",
                                token,
                                units.decimals(),
                                units.symbol(),
                                units.asset() == null ? null : units.asset().name())),
                        () -> silent.put(token, true));
    }
}
