package io.sorobanrelay.table.extent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Query;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the last run of a table's query.
 *
 * @param inputs tells whether its views have changed since. It is empty while a result is only partly stored
 * @param extent of those views, then
 * @param madeOf the keys of the watches whose data may be in the stored rows. After an edit, they need not be those that the query uses
 * @param waitsFor the name of a view that is being built
 * @param failure why the query's last run gave no result
 */
public record QueryStanding(
        String inputs,
        Extent extent,
        Set<String> madeOf,
        @Nullable String waitsFor,
        @Nullable String failure) {
    public static final QueryStanding NONE = new QueryStanding("", Extent.UNKNOWN, Set.of(), null, null);

    public static QueryStanding parse(@Nullable String json) {
        return json == null
                ? NONE
                : Json.MAPPER.convertValue(Json.parseOrMissing(json.getBytes(UTF_8)), QueryStanding.class);
    }

    /** For the same rows, when there is no new result. */
    public QueryStanding stalled(@Nullable String view, @Nullable String cause) {
        return new QueryStanding(inputs, extent, madeOf, view, cause);
    }

    /** While these rows are being replaced by those. */
    public QueryStanding partly(QueryStanding next) {
        return new QueryStanding(
                "",
                extent,
                Stream.concat(madeOf.stream(), next.madeOf.stream()).collect(Collectors.toSet()),
                null,
                null);
    }

    public Query save(long version) {
        return Query.of(
                "update table_versions set standing = ? where id = ?", new String(Json.bytes(this), UTF_8), version);
    }
}
