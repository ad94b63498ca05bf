package io.sorobanrelay.serve.http.events;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Structure;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.ingest.missing.Coverage;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.Reply;
import io.sorobanrelay.serve.http.Request;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** What is followed, how far each has been read, and how its fields are shown. */
public record ContractsApi(Config config, Access access, Clock clock) {
    public Reply list(@Body List<Map<String, Object>> rows, @ExchangeProperty("request") Request request) {
        Map<String, WatchProgress> progress = WatchProgress.byKey(Row.all(rows));
        Viewer viewer = access.viewer(request);
        Catalog catalog = viewer.catalog();
        ObjectNode body = Json.object();
        ArrayNode contracts = body.putArray("contracts");
        for (Watch contract : catalog.watches()) {
            WatchProgress row = progress.get(contract.key());
            Optional<WatchState> state = Optional.ofNullable(row).map(WatchProgress::state);
            Optional<Position> position = state.map(WatchState::position);
            ObjectNode json = contracts.addObject();
            json.put("name", contract.schema().name())
                    .put("contractId", contract.contractId())
                    .put("public", contract.isPublic())
                    .put("cursor", position.map(Position::cursor).orElse(null))
                    .put("ledger", position.map(Position::knownLedger).orElse(null))
                    .put("latestLedger", state.map(WatchState::chainLedger).orElse(null))
                    .put(
                            "lastEventLedger",
                            state.map(WatchState::lastEventLedger).orElse(null))
                    .put("lagLedgers", row == null ? null : row.lag())
                    .put("scanLagLedgers", state.map(WatchState::scanLag).orElse(null))
                    .put("failedEventCount", row == null ? 0 : row.failedEvents())
                    .put(
                            "updatedAt",
                            state.map(WatchState::polledAt).map(Text::iso).orElse(null));
            Coverage.describe(row == null ? null : row.coverage(), json, clock.instant());
            json.put("fromLedger", row == null ? null : row.wholeFrom());
            Optional.ofNullable(row)
                    .flatMap(known -> known.stored().untraced())
                    .ifPresent(warning -> json.put("callsWarning", warning));
            json.set("units", units(contract.schema()));
            json.set("formats", formats(contract.schema()));
            if (contract.contractId() == null) {
                json.put(
                        contract.scope() instanceof Scope.Movements ? "wallets" : "ids",
                        contract.scope().listed().size());
            }
            Wallets wallets = contract.schema().wallets();
            if (wallets != null) {
                json.put("hasBalances", !wallets.balances().isEmpty());
                ObjectNode tokens = json.putObject("tokens");
                new TreeMap<>(wallets.listed())
                        .forEach((id, token) -> tokens.putObject(id)
                                .put("decimals", token.decimals())
                                .put("symbol", token.label()));
            }
            if (contract.scope().discovery() != null) {
                json.put("discovered", row == null ? 0 : row.discovered());
            }
            catalog.refusals().stream()
                    .filter(refusal -> contract.schema().name().equals(refusal.name()))
                    .forEach(refusal -> json.put("definitionError", refusal.error()));
        }
        catalog.refusals().stream()
                .map(Catalog.Refusal::error)
                .distinct()
                .forEach(body.putArray("definitionErrors")::add);
        body.put("caller", viewer.role().name().toLowerCase(Locale.ROOT));
        return Reply.live(body.put("explorer", RpcSettings.explorer(config).root()));
    }

    /** By event and field, how to show each amount. A wallet's movements each bring their own. */
    private static ObjectNode units(Schema definition) {
        ObjectNode units = Json.object();
        definition.events().forEach((name, event) -> {
            ObjectNode own = EventJson.units(event);
            if (definition.wallets() == null && !own.isEmpty()) {
                units.set(name, own);
            }
        });
        return units;
    }

    /** Every defined event, with those of its fields that are shown otherwise than as they come. A wallet's movements bring their own. */
    private static ObjectNode formats(Schema definition) {
        ObjectNode formats = Json.object();
        definition
                .events()
                .forEach((name, event) ->
                        formats.set(name, formats(definition.wallets() == null ? event.allFields() : List.of())));
        return formats;
    }

    private static ObjectNode formats(List<Field> fields) {
        ObjectNode formats = Json.object();
        for (Field field : fields) {
            ObjectNode format = format(field.type());
            if (!format.isEmpty()) {
                formats.set(field.name(), format);
            }
        }
        return formats;
    }

    private static ObjectNode format(FieldType type) {
        ObjectNode format = Json.object();
        if (type.structure() != null) {
            ObjectNode parts = formats(type.structure().fields());
            return type.structure() instanceof Structure.Items || parts.isEmpty() ? parts : format.set("fields", parts);
        }
        type.labels()
                .forEach((number, label) -> format.withObjectProperty("labels").put(number.toString(), label));
        if (type.time() != null) {
            return format.put("time", type.time() == ChronoUnit.SECONDS ? "s" : "ms");
        }
        return type.hasUnits() ? format.put("decimals", type.decimals()).put("symbol", type.symbol()) : format;
    }
}
