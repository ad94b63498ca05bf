package io.sorobanrelay.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.alert.rows.RowValues;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.ingest.state.PresentState;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.table.Table;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what a definition's entries, getters, balances and lifetimes are now. */
record StateTrial(ToolContext tools, TableTrial tables, PrintStream out) {
    /** Gives why some of it cannot be read, if that is so. Whatever it finds is noted for the tables. */
    Optional<String> of(Watch watch, Members members) {
        PresentState chain = new PresentState(tools.rpc, watch.schema(), members.contracts());
        List<String> failures = new ArrayList<>();
        BiConsumer<String, Runnable> attempt = (what, reading) -> {
            try {
                reading.run();
            } catch (RpcException e) {
                failures.add(what + " cannot be read: " + tools.ops.describe(e));
            }
        };
        out.print(chain.askable().isEmpty() ? "" : "\n" + watch.source() + " holds now:\n");
        for (EventSchema event : chain.askable()) {
            attempt.accept(event.name(), () -> {
                List<RawEvent> found = chain.of(event);
                out.print(found.isEmpty() ? "  " + event.name() + ": no such entry\n" : "");
                found.stream().map(raw -> tables.decode(watch, raw)).forEach(decoded -> {
                    if (decoded.reading() instanceof DecodedEvent.Matched matched) {
                        show(
                                event.name()
                                        + (watch.contractId() == null
                                                ? " of "
                                                        + StrKeys.shorten(
                                                                decoded.raw().contractId())
                                                : ""),
                                event.fields().stream()
                                        .map(field -> field.name() + " "
                                                + matched.typeOf(field)
                                                        .show(matched.fields()
                                                                .getOrDefault(field.name(), ScVoid.VOID))));
                    } else if (decoded.reading() instanceof DecodedEvent.Malformed malformed) {
                        failures.add(event.name() + " does not fit what the chain has now: " + malformed.reason());
                    }
                });
            });
        }
        for (Table table : watch.tables()) {
            if (table.kind() == Reader.Kind.POLLED) {
                attempt.accept("its " + table.name(), () -> {
                    List<JsonNode> rows = tables.polled(watch, table, chain.rows(Polled.of(table.name())));
                    out.println("\nThe table " + table.name() + " begins:");
                    RowValues values = new RowValues(watch.schema(), table, table.layout());
                    rows.stream()
                            .map(row -> values.of(row).fields())
                            .forEach(row -> out.println("  "
                                    + table.fields().values().stream()
                                            .map(field -> field.type()
                                                    .of(row.getOrDefault(field.name(), ScVoid.VOID))
                                                    .show(row.getOrDefault(field.name(), ScVoid.VOID)))
                                            .collect(Collectors.joining(" | "))));
                });
            }
        }
        return failures.stream().reduce((one, other) -> one + "; " + other);
    }

    private void show(String what, Stream<String> fields) {
        out.println("  " + what + ": " + Text.brief(fields.collect(Collectors.joining(", ")), 300));
    }
}
