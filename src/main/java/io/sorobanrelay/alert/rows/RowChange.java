package io.sorobanrelay.alert.rows;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.firing.FiredRows;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.ChangedRows;
import io.sorobanrelay.table.TableState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Something that an alert has to say of one row.
 *
 * @param cells as they are now, or as they were when it fired for a row that has gone
 */
record RowChange(Kind kind, String key, JsonNode cells) {
    enum Kind {
        /** It has come to meet the conditions. */
        BEGUN,
        ENDED,
        GONE
    }

    boolean resolves() {
        return kind != Kind.BEGUN;
    }

    /** How these rows differ from what the alert has said of them. It says nothing of a row while a token's decimals could decide. */
    static List<RowChange> among(
            Sql sql, FiredRows alert, TableState version, RowValues values, Collection<String> keys) {
        Map<String, Cells> rows = version.relation().find(sql, keys);
        Set<String> held = ChangedRows.held(sql, version.id(), keys);
        Map<String, JsonNode> fired = alert.among(sql, keys);
        List<RowChange> changes = new ArrayList<>();
        for (String key : keys.stream().filter(one -> !held.contains(one)).toList()) {
            JsonNode told = fired.get(key);
            JsonNode cells = Optional.ofNullable(rows.get(key)).map(Cells::json).orElse(null);
            if (cells == null) {
                Optional.ofNullable(told).ifPresent(last -> changes.add(new RowChange(Kind.GONE, key, last)));
                continue;
            }
            EventValues row = values.of(cells);
            boolean meets = RowValues.meets(alert.trigger(), row);
            if (meets
                    ? told == null
                    : told != null && !Condition.areUnsettled(alert.trigger().conditions(), row)) {
                changes.add(new RowChange(meets ? Kind.BEGUN : Kind.ENDED, key, cells));
            }
        }
        return changes;
    }
}
