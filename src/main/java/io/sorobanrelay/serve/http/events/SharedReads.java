package io.sorobanrelay.serve.http.events;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;

/**
 * Lets requests that wait together share the small reads which each of them needs, as commits that wait together share a flush. A
 * request takes the answer only of a read that began after it had arrived, so it sees every commit that its caller can know of.
 */
public final class SharedReads {
    private static final int MOST_QUERIES = 64;

    private final Sql sql;
    private final Cache<Query, Answer> latest = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_QUERIES)
            .build();

    private record Answer(long beganNanos, List<Row> rows) {}

    public SharedReads(Sql sql) {
        this.sql = sql;
    }

    /** @param arrivedNanos when the request arrived, by {@link System#nanoTime} */
    public Sql since(long arrivedNanos) {
        return new Sql() {
            @Override
            public Dialect dialect() {
                return sql.dialect();
            }

            @Override
            public List<Row> read(Query query) {
                return sql.read(query);
            }

            @Override
            public List<Row> readShared(Query query) {
                Answer answer = latest.getIfPresent(query);
                if (answer == null || answer.beganNanos() - arrivedNanos <= 0) {
                    answer = new Answer(System.nanoTime(), sql.read(query));
                    latest.put(query, answer);
                }
                return answer.rows();
            }

            @Override
            public List<Row> write(Query query) {
                return sql.write(query);
            }
        };
    }
}
