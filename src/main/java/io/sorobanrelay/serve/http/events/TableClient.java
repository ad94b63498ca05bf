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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One open feed of a table. It gets the selected rows, and every commit since before the first of them was read. A commit that
 * those rows had already is harmless, since the later ones follow it.
 */
final class TableClient extends Subscriber {
    /** The id until it has had every row. Resuming from it begins again. */
    static final String UNFINISHED = "0";

    private static final int FEWEST_ROWS = 25;
    private static final int MOST_ROWS = 200;
    private static final int ROW_BYTES = 400;

    final Request asked;

    /** Which of the feed's two threads has it. That one alone touches it. */
    volatile boolean withTheLister = true;

    private @Nullable String resumeAfter;
    private @Nullable TableQuery query;

    /** The last commit that it has had. Null when it must begin again. */
    private RowChanges.@Nullable Mark mark;

    /** How much of the next commit it has had. */
    private int sentPairs;

    private @Nullable List<String> place;
    private boolean hasEveryRow;

    /** The table's state as the client knows it. Null until it has been told that it is ready. */
    private @Nullable String toldState;

    TableClient(HttpServerRequest request, Request asked, Viewer.Role role, @Nullable String resumeAfter) {
        super(request, role);
        this.asked = asked;
        this.resumeAfter = resumeAfter;
    }

    @Override
    String lastId() {
        return hasEveryRow && mark != null ? mark.text() : UNFINISHED;
    }

    boolean needsRows() {
        return mark == null || !hasEveryRow;
    }

    /** Adds what it is to get next, until the text is over so many bytes. What has been added must be sent, even if this throws. */
    void serve(StringBuilder text, Sql sql, ServedTable table, SharedCommits commits, int bytes) {
        TableState served = table.served();
        if (mark != null && mark.version() != (served == null ? 0 : served.id())) {
            mark = null;
        }
        if (mark == null && withTheLister) {
            begin(text, sql, table);
        }
        // Between the pages too, or the commits of a long listing would be gone by its end.
        if (!replay(text, table, commits, bytes)) {
            return;
        }
        if (hasEveryRow) {
            tell(text, table.state(), table.outdated());
        } else {
            TableQuery.Page page = requireNonNull(query)
                    .page(sql, place, Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, bytes / ROW_BYTES)));
            page.rows().forEach(cells -> text.append(row(table, cells)));
            place = page.next();
            hasEveryRow = place == null;
        }
    }

    private void begin(StringBuilder text, Sql sql, ServedTable table) {
        // `after` is the feed's own, even if a column has that name.
        query = HttpError.parsing(() -> table.inKeyOrder(asked.without("after")));
        TableState served = table.served();
        RowChanges.Mark last =
                resumeAfter == null || resumeAfter.equals(UNFINISHED) ? null : RowChanges.Mark.parse(resumeAfter);
        hasEveryRow = last != null
                && served != null
                && last.number() <= served.changes()
                && last.equals(RowChanges.mark(sql, served.id(), last.number()));
        mark = hasEveryRow
                ? last
                : served == null ? new RowChanges.Mark(0, 0, 0) : RowChanges.mark(sql, served.id(), served.changes());
        if (!isOpen()) {
            asked.nameIgnoredInHeader();
        }
        text.append(
                !hasEveryRow && (isOpen() || resumeAfter != null)
                        ? "id: " + UNFINISHED + "\n" + FeedText.message("reset", Json.object())
                        : FeedText.mark("connected", this));
        resumeAfter = null;
        place = null;
        sentPairs = 0;
        toldState = null;
    }

    /** Says whether it has had every commit now. */
    private boolean replay(StringBuilder text, ServedTable table, SharedCommits commits, int bytes) {
        TableState served = table.served();
        while (mark != null && served != null && mark.number() < served.changes()) {
            RowChanges.Commit commit = commits.after(mark).orElse(null);
            List<RowChanges.Pair> pairs = commit == null ? null : commit.pairs();
            if (commit == null || pairs == null) {
                mark = null;
                break;
            }
            int before = text.length();
            for (; sentPairs < pairs.size(); sentPairs++) {
                if (text.length() > bytes) {
                    return false;
                }
                RowChanges.Pair pair = pairs.get(sentPairs);
                if (selects(pair.after())) {
                    text.append(commits.message(pair.after(), cells -> row(table, cells)));
                } else if (selects(pair.before())) {
                    text.append(commits.message(pair.before(), cells -> removed(table, cells)));
                }
            }
            sentPairs = 0;
            mark = commit.mark();
            if (text.length() > before) {
                // Within its last message, since some clients know no id without one.
                text.insert(text.length() - 1, "id: " + lastId() + "\n");
            }
        }
        return mark != null;
    }

    private boolean selects(JsonNode cells) {
        return cells.isObject() && requireNonNull(query).accepts(cells);
    }

    /** So that it does not take a feed which stands still for a table that does. */
    void tellOfOutage(StringBuilder text) {
        if (toldState != null) {
            tell(text, "stale", Optional.of("the relay cannot read its database, so these rows may be out of date"));
        }
    }

    private void tell(StringBuilder text, String state, Optional<String> warning) {
        if (!state.equals(toldState)) {
            ObjectNode json = Json.object().put("state", state);
            warning.ifPresent(words -> json.put("warning", words));
            text.append("id: ")
                    .append(lastId())
                    .append('\n')
                    .append(FeedText.message(toldState == null ? "ready" : "state", json));
            toldState = state;
        }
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
