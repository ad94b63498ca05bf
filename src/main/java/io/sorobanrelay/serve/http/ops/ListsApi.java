package io.sorobanrelay.serve.http.ops;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.ManagedLists;
import io.sorobanrelay.ingest.lists.ListChange;
import io.sorobanrelay.ingest.lists.ListTable;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The managed lists. */
public record ListsApi(Supplier<Catalog> catalogs, Database database, Ops ops) {
    private static final int MOST_IN_A_WRITE = 1000;
    private static final int MAX_LIMIT = 1000;
    private static final String BODY = "the body must be JSON such as {\"add\": [\"G…\"], \"remove\": []}";

    public Reply page(Request request) {
        String list = name(request);
        int limit = (int) Math.min(
                MAX_LIMIT, requireNonNullElse(request.number("limit", 1, Integer.MAX_VALUE), (long) MAX_LIMIT));
        Sql sql = database.forApi();
        List<String> found = ListTable.page(sql, list, requireNonNullElse(request.text("cursor"), ""), limit + 1);
        ObjectNode body = Json.object();
        found.stream().limit(limit).forEach(body.putArray("addresses")::add);
        return Reply.live(body.put("total", ListTable.size(sql, list))
                .put("nextCursor", found.size() > limit ? found.get(limit - 1) : null));
    }

    public Reply add(Request request) {
        return apply(request, Set.of(address("the address", request.pathValue())), Set.of());
    }

    public Reply remove(Request request) {
        return apply(request, Set.of(), Set.of(address("the address", request.pathValue())));
    }

    public Reply change(Request request) {
        JsonNode body = Json.parseOrMissing(request.body());
        if (!body.isObject()
                || body.isEmpty()
                || body.propertyStream().anyMatch(entry -> !entry.getKey().matches("add|remove"))) {
            throw HttpError.invalid(BODY);
        }
        if (body.path("add").size() + body.path("remove").size() > MOST_IN_A_WRITE) {
            throw new HttpError(
                    413, "one request may change at most " + MOST_IN_A_WRITE + " addresses; send the rest in another");
        }
        Set<String> add = addresses(body, "add");
        Set<String> remove = addresses(body, "remove");
        add.stream().filter(remove::contains).findFirst().ifPresent(both -> {
            throw HttpError.invalid(both + " is under both add and remove");
        });
        return apply(request, add, remove);
    }

    private static Set<String> addresses(JsonNode body, String key) {
        JsonNode given = body.path(key);
        if (body.hasNonNull(key) && !given.isArray()) {
            throw HttpError.invalid(BODY);
        }
        return IntStream.range(0, given.size())
                .mapToObj(i -> address(key + "[" + i + "]", given.get(i).asText()))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** An error never quotes it, since it could be a secret key. */
    private static String address(String place, String text) {
        try {
            return Parsers.address(text.strip());
        } catch (IllegalArgumentException e) {
            throw HttpError.invalid(place + " " + e.getMessage());
        }
    }

    private String name(Request request) {
        String list = request.segment(1).toLowerCase(Locale.ROOT);
        Set<String> all = catalogs.get().watches().stream()
                .flatMap(watch -> watch.lists().declared().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!all.contains(list)) {
            throw new HttpError(
                    404,
                    "there is no such managed list; "
                            + (all.isEmpty()
                                    ? "declare one with `lists: {NAME: managed}`"
                                    : "there are " + String.join(", ", all)));
        }
        return list;
    }

    private ListChange.Outcome write(ListChange change) {
        try {
            return new Writer(database, null).get(sql -> change.apply(sql, ops.now()));
        } catch (StoreException e) {
            // PostgreSQL's codes for a read-only server, and for a user who may not write.
            if (Causes.find(e, SQLException.class)
                    .map(SQLException::getSQLState)
                    .filter(Set.of("25006", "42501")::contains)
                    .isPresent()) {
                throw new HttpError(403, "this instance cannot write to its database; send the change to one that can");
            }
            throw e;
        }
    }

    private Reply apply(Request request, Set<String> add, Set<String> remove) {
        String list = name(request);
        List<Watch> users = catalogs.get().declaring(list);
        for (Watch user : users) {
            if (user.scope() instanceof Scope.Contracts
                    && user.lists().followed().contains(list)) {
                add.stream()
                        .filter(address -> !address.startsWith("C"))
                        .findFirst()
                        .ifPresent(account -> {
                            throw HttpError.invalid(account + " is not a contract, and " + user.source()
                                    + " has this list under `ids`");
                        });
            }
        }
        ListChange.Outcome outcome = write(new ListChange(list, users, add, remove));
        if (outcome instanceof ListChange.NotBegun waiting) {
            throw new HttpError(
                    503, "the leader has not begun to follow " + waiting.watch().source() + "; try again");
        }
        if (!(outcome instanceof ListChange.Made made)) {
            throw new HttpError(
                    409, "a list can hold at most " + ManagedLists.MAX_ADDRESSES + " addresses; nothing was changed");
        }
        audit(list + " gained", made.added(), made);
        audit(list + " lost", made.removed(), made);
        return Reply.live(Json.object()
                .put("fromLedger", made.fromLedger())
                .put("added", made.added().size())
                .put("removed", made.removed().size()));
    }

    /** A line of the trail has room for two addresses. */
    private void audit(String change, List<String> addresses, ListChange.Made made) {
        if (!addresses.isEmpty()) {
            ops.audit()
                    .record(
                            AuditKind.OPERATOR_ACTION,
                            null,
                            "from ledger " + made.fromLedger() + " the list " + change + " "
                                    + addresses.stream().limit(2).collect(Collectors.joining(", "))
                                    + (addresses.size() > 2 ? " and " + (addresses.size() - 2) + " more" : ""));
        }
    }
}
