package io.sorobanrelay.serve.http.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Request;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.RowChanges;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.read.TableQuery;
import io.sorobanrelay.table.view.ServedTable;
import io.vertx.core.http.HttpServerRequest;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One open feed of a table. It gets the selected rows, and then every commit since before the first of them was read. A commit that
 * those rows had already is harmless, since the later ones follow it.
 */
final class TableClient extends Subscriber {
    /** The id until it has had every row. Resuming from it begins again. */
    static final String UNFINISHED = "0";

    private static final int ROWS_AT_ONCE = 200;

    final Request asked;

    /** Whether it is being sent rows. That and sending changes each have a thread, which alone touches the client then. */
    volatile boolean listing = true;

    /** Whether it has had every row as of its mark. */
    private boolean listed;

    /** How much of the commit after its mark it has had. */
    private int sentPairs;

    private @Nullable String resumeAfter;
    private @Nullable TableQuery query;
    private RowChanges.@Nullable Mark mark;
    private @Nullable List<String> place;

    /** The table's state as the client knows it. Null until it has been told that it is ready. */
    private @Nullable String toldState;

    TableClient(HttpServerRequest request, Request asked, Viewer.Role role, @Nullable String resumeAfter) {
        super(request, role);
        this.asked = asked;
        this.resumeAfter = resumeAfter;
    }

    @Override
    String lastId() {
        return !listed || mark == null ? UNFINISHED : mark.text();
    }

    /** The next of its rows, or word that it can resume without them. */
    String list(Sql sql, ServedTable table, int bytes) {
        StringBuilder text = new StringBuilder();
        TableState served = table.served();
        long version = served == null ? 0 : served.id();
        if (query == null || mark == null || mark.version() != version) {
            query = select(table);
            listed = false;
            place = null;
            sentPairs = 0;
            toldState = null;
            if (!isOpen()) {
                asked.nameIgnoredInHeader();
            }
            boolean hadRows = isOpen() || resumeAfter != null;
            if (resumes(sql, served)) {
                listed = true;
                return FeedText.mark("connected", this);
            }
            mark = RowChanges.mark(sql, version, served == null ? 0 : served.changes());
            text.append(
                    hadRows
                            ? "id: " + UNFINISHED + "\n" + FeedText.message("reset", Json.object())
                            : FeedText.mark("connected", this));
        }
        // A chunk is about its share, at a few hundred bytes a row.
        TableQuery.Page page = query.page(sql, place, Math.max(10, Math.min(ROWS_AT_ONCE, bytes / 400)));
        page.rows().forEach(cells -> text.append(row(table, cells)));
        place = page.next();
        listed = place == null;
        return text.toString();
    }

    private TableQuery select(ServedTable table) {
        return HttpError.parsing(() -> table.inKeyOrder(asked));
    }

    private boolean resumes(Sql sql, @Nullable TableState served) {
        String id = resumeAfter;
        resumeAfter = null;
        if (id == null || id.equals(UNFINISHED) || served == null) {
            return false;
        }
        RowChanges.Mark last = RowChanges.Mark.parse(id);
        mark = last;
        return last.number() <= served.changes() && last.equals(RowChanges.mark(sql, served.id(), last.number()));
    }

    /**
     * What has changed since its mark, until the text is over so many bytes. If that is no longer known, the client is to be listed again.
     *
     * @param commits gives the one after a mark
     * @param rendered each change's message, for the clients that are served together
     */
    String follow(
            ServedTable table,
            Function<RowChanges.Mark, Optional<RowChanges.Commit>> commits,
            IdentityHashMap<JsonNode, String> rendered,
            int bytes) {
        StringBuilder text = new StringBuilder();
        TableState served = table.served();
        TableQuery selected = requireNonNull(query);
        RowChanges.Mark last = requireNonNull(mark);
        if (last.version() != (served == null ? 0 : served.id())) {
            return relist(text);
        }
        while (served != null && last.number() < served.changes()) {
            RowChanges.Commit commit = commits.apply(last).orElse(null);
            List<RowChanges.Pair> pairs = commit == null ? null : commit.pairs();
            if (commit == null || pairs == null) {
                return relist(text);
            }
            int before = text.length();
            for (; sentPairs < pairs.size(); sentPairs++) {
                if (text.length() > bytes) {
                    return text.toString();
                }
                RowChanges.Pair pair = pairs.get(sentPairs);
                if (pair.after().isObject() && selected.accepts(pair.after())) {
                    text.append(rendered.computeIfAbsent(pair.after(), cells -> row(table, cells)));
                } else if (pair.before().isObject() && selected.accepts(pair.before())) {
                    text.append(rendered.computeIfAbsent(pair.before(), cells -> removed(table, cells)));
                }
            }
            sentPairs = 0;
            last = commit.mark();
            mark = last;
            if (text.length() > before) {
                // Within its last message, since some clients know no id without one.
                text.insert(text.length() - 1, "id: " + last.text() + "\n");
            }
        }
        if (!table.state().equals(toldState)) {
            ObjectNode state = Json.object().put("state", table.state());
            table.outdated().ifPresent(warning -> state.put("warning", warning));
            text.append("id: ")
                    .append(lastId())
                    .append('\n')
                    .append(FeedText.message(toldState == null ? "ready" : "state", state));
            toldState = table.state();
        }
        return text.toString();
    }

    private String relist(StringBuilder text) {
        mark = null;
        return text.toString();
    }

    boolean mustBeListed() {
        return mark == null || !listed;
    }

    private static String row(ServedTable table, JsonNode cells) {
        ObjectNode row = table.layout().shown(cells);
        return FeedText.message("row", table.hasUnitsByRow() ? row.set("$units", table.units(cells)) : row);
    }

    private static String removed(ServedTable table, JsonNode cells) {
        return FeedText.message(
                "removed",
                table.layout()
                        .shown(cells)
                        .retain(table.layout().keys().stream().map(Column::name).toList()));
    }
}
