package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.RowChanges;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The commits that one round of a table's feed has read, and their messages. It keeps only a few, since each can be a megabyte. */
final class SharedCommits {
    private static final int KEPT = 4;

    private final IdentityHashMap<JsonNode, String> messages = new IdentityHashMap<>();
    private final Map<RowChanges.Mark, Optional<RowChanges.Commit>> read = new HashMap<>();
    private final Sql sql;

    SharedCommits(Sql sql) {
        this.sql = sql;
    }

    Optional<RowChanges.Commit> after(RowChanges.Mark mark) {
        if (read.size() >= KEPT && !read.containsKey(mark)) {
            read.clear();
            messages.clear();
        }
        return read.computeIfAbsent(mark, any -> RowChanges.after(sql, mark));
    }

    /** @param cells one side of a change in such a commit */
    String message(JsonNode cells, Function<JsonNode, String> writer) {
        return messages.computeIfAbsent(cells, writer);
    }
}
