package io.sorobanrelay.plugin.tricklepay.mirror;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;

/** Has the decimals and symbol read of each token that a stream is in, whether or not a message has needed them. */
public final class StreamTokens {
    /** Anyone can make a stream in a token of their own, so each turn looks at so many. */
    private static final int LOOKED_AT = 200;

    /** It steps through the index of tokens, so it reads no stream. Its parameters are the token to begin after, and how many. */
    private static final String NEXT_TOKENS = """
            with recursive next (value, n) as (
                select min(token), 1 from streams where token > ?
                union all select (select min(token) from streams where token > next.value), n + 1 from next where value is not null and n < ?)
            select value as token, exists (select 1 from tokens where contract_id = value) as known from next where value is not null order by n""";

    private final Sql sql;
    private final TokenReader reader;
    private String after = "";

    public StreamTokens(Sql sql, TokenReader reader) {
        this.sql = sql;
        this.reader = reader;
    }

    public synchronized void work() {
        List<Row> tokens = sql.read(Query.of(NEXT_TOKENS, after, LOOKED_AT));
        tokens.stream()
                .filter(row -> !row.flag("known"))
                .map(row -> row.text("token"))
                .filter(StrKeys::isContract)
                .forEach(reader::ask);
        after = tokens.size() < LOOKED_AT ? "" : tokens.get(LOOKED_AT - 1).text("token");
    }
}
