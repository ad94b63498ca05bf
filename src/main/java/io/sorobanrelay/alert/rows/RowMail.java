package io.sorobanrelay.alert.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Envelope;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.alert.MessageTemplate;
import io.sorobanrelay.alert.TemplateValues;
import io.sorobanrelay.alert.firing.FiredRows;
import io.sorobanrelay.alert.incident.Report;
import io.sorobanrelay.alert.incident.Reporter;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.extent.Extent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the messages of one alert on rows. */
record RowMail(MessageRenderer renderer, Track track, FiredRows state, RowValues values, Extent extent, Instant now) {
    /** So many rows are told in one transaction. */
    static final int ROWS_AT_ONCE = 2000;

    private static final int IN_A_SUMMARY = 5;
    private static final String MISSING = "\n⚠️ Some ledgers are missing from this table, so its figures may be wrong.";

    private static final String INCOMPLETE =
            "\n⚠️ Some events are not fully counted in this table, so its figures may be wrong.";

    /** @param continuing the alert's summaries that cover the next rows too, each by whether it is of resolved ones. This keeps it up to date */
    List<OutboxMessage> of(Locked sql, List<RowChange> changes, Set<Boolean> continuing) {
        List<Destination> to = track.alerting().destinations(state.alert());
        List<Destination> summarised = to.stream()
                .filter(one -> one.isChat() && !one.sender().keepsIncidents())
                .toList();
        List<Destination> apart =
                to.stream().filter(one -> !summarised.contains(one)).toList();
        Map<String, RowChange> byKey = changes.stream().collect(Collectors.toMap(RowChange::key, change -> change));
        List<Report> told = new Reporter(sql, renderer, track.alerting(), track.id(), any -> state.id(), now)
                .file(IntStream.range(0, changes.size())
                        .mapToObj(i -> report(state.changes() + i + 1, changes.get(i)))
                        .toList());
        List<OutboxMessage> messages = new ArrayList<>();
        for (Report.Phase phase : List.of(Report.Phase.BEGINS, Report.Phase.ENDS)) {
            List<Report> alike =
                    told.stream().filter(report -> report.phase() == phase).toList();
            boolean covered = continuing.remove(phase == Report.Phase.ENDS);
            if (alike.size() >= ROWS_AT_ONCE) {
                continuing.add(phase == Report.Phase.ENDS);
            }
            if (!covered && alike.size() > Report.TOLD_APART) {
                List<RowChange> rows = alike.stream()
                        .map(report -> requireNonNull(byKey.get(report.subject())))
                        .toList();
                messages.addAll(alike.get(0).envelope().to(summarised, true, () -> finish(summary(rows))));
            }
            alike.forEach(
                    report -> messages.addAll(report.to(covered || alike.size() > Report.TOLD_APART ? apart : to)));
        }
        return messages;
    }

    long ledger() {
        return requireNonNullElse(extent.throughLedger(), 0L);
    }

    /** The count begins again when the alert is edited, so the id has the time too. */
    private Report report(long number, RowChange change) {
        Alert alert = state.alert();
        Envelope envelope = Envelope.of(
                track.id(), track.alerting(), alert, Text.iso(now) + "/" + alert.name() + "/" + number, ledger(), now);
        ObjectNode details = details(change);
        return new Report(
                alert,
                change.resolves() ? Report.Phase.ENDS : Report.Phase.BEGINS,
                change.key(),
                envelope,
                Json.object().put("table", values.table().name()).setAll(details),
                List.of(),
                () -> finish(text(change)),
                () -> Json.object()
                        .put("id", contract() + "/" + envelope.id())
                        .put("contract", contract())
                        .put("alert", alert.name())
                        .put("severity", alert.severity().word())
                        .setAll(details)
                        .toString());
    }

    private ObjectNode details(RowChange change) {
        ObjectNode json = Json.object().put("kind", change.resolves() ? "resolved" : "row");
        json.set("row", values.layout().shown(change.cells()));
        EventValues row = values.of(change.cells());
        for (Column column : values.layout().columns()) {
            FieldType type = values.type(column).of(row.fields().getOrDefault(column.name(), ScVoid.VOID));
            if (type.hasUnits()) {
                json.withObjectProperty("units")
                        .putObject(column.name())
                        .put("decimals", type.decimals())
                        .put("symbol", type.symbol());
            }
        }
        if (change.kind() == RowChange.Kind.GONE) {
            json.put("removed", true);
        }
        doubt().ifPresent(warning -> json.put("warning", warning));
        return extent.missing().isEmpty()
                ? json
                : json.set("missing", Ranges.parse(extent.missing()).toJson());
    }

    /** A row that was read from the chain is right as of its ledger, however far behind the rest of its table is. */
    private Optional<String> doubt() {
        return Optional.ofNullable(extent.warning())
                .filter(any -> values.table().kind() != Reader.Kind.POLLED);
    }

    private String contract() {
        return track.watch().schema().name();
    }

    private MessageRenderer.Message finish(String draft) {
        return renderer.finish(
                draft + (extent.missing().isEmpty() ? "" : MISSING) + (doubt().isEmpty() ? "" : INCOMPLETE),
                null,
                state.alert().name());
    }

    /** A template that does not ask whether the row is resolved would say the opposite of the truth when it is. */
    private String text(RowChange change) {
        MessageTemplate own = state.alert().template();
        if (own != null && (!change.resolves() || own.shows("alert.resolved"))) {
            return own.render(
                    contract(),
                    values.of(change.cells()),
                    Map.of("alert.name", state.alert().name(), "alert.resolved", change.resolves() ? "yes" : ""),
                    RpcSettings.explorer(renderer.config()));
        }
        boolean gone = change.kind() == RowChange.Kind.GONE;
        return title(change)
                + (gone ? ": resolved, since the row is gone" : change.resolves() ? ": resolved" : "")
                + cells(change, gone ? values.layout().keys() : values.layout().columns())
                        .map(cell -> "\n" + cell)
                        .collect(Collectors.joining());
    }

    private String summary(List<RowChange> alike) {
        String atLeast = alike.size() >= ROWS_AT_ONCE ? "at least " : "";
        return title(alike.get(0)) + ": " + atLeast + alike.size() + " rows of "
                + values.table().name() + (alike.get(0).resolves() ? " are resolved" : " meet its conditions")
                + alike.stream()
                        .limit(IN_A_SUMMARY)
                        .map(change ->
                                cells(change, values.layout().keys()).collect(Collectors.joining(", ", "\n", "")))
                        .collect(Collectors.joining())
                + "\n… and " + atLeast + (alike.size() - IN_A_SUMMARY) + " more";
    }

    private String title(RowChange change) {
        return (change.resolves() ? "✅" : "🚨") + " <b>" + state.alert().name() + "</b> on "
                + TelegramHtml.escape(contract());
    }

    private Stream<String> cells(RowChange change, List<Column> columns) {
        Map<String, ScVal> row = values.of(change.cells()).fields();
        return columns.stream()
                .filter(column -> row.containsKey(column.name()))
                .map(column -> column.name() + ": "
                        + TemplateValues.draft(values.type(column), requireNonNull(row.get(column.name()))));
    }
}
