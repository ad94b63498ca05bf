package io.sorobanrelay.plugin.tricklepay.api;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How to show the amounts of a token that streams are in. */
public final class TokenApi {
    public Query find(Request request) {
        String id = request.pathValue().toUpperCase(Locale.ROOT);
        if (!StrKeys.isContract(id)) {
            throw HttpError.invalid("invalid token address");
        }
        // The other tokens may be known only from a private definition.
        return Query.of(
                "select * from tokens where contract_id = ? and exists (select 1 from streams where token = ?)",
                id,
                id);
    }

    public Reply one(List<Map<String, Object>> found) {
        if (found.isEmpty()) {
            throw new HttpError(404, "no stream is in that token, or its decimals have not been read");
        }
        Row row = new Row(found.get(0));
        String id = row.text("contract_id");
        Optional<Asset> asset = Optional.ofNullable(row.textOrNull("asset")).flatMap(Asset::parse);
        return Reply.live(Json.object()
                .put("id", id)
                .put("decimals", row.number("decimals"))
                .put("symbol", row.text("symbol"))
                .put("verified", asset.isPresent())
                .put("asset", asset.map(Asset::name).orElse(null))
                .put(
                        "label",
                        asset.map(Asset::label)
                                .orElseGet(() -> (row.text("symbol") + " (" + StrKeys.shorten(id) + ")").strip())));
    }
}
