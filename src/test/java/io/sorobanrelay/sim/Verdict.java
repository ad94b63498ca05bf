package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.support.Receiver;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds an edited definition's events, announcements, sink and table against its model. */
record Verdict(Edited model, Checks checks) {
    void check() {
        Stage stage = model.stage;
        String name = model.name;
        List<JsonNode> stored = stage.api().events("contract=" + name);
        Set<String> storedIds = stored.stream().map(Verdict::id).collect(Collectors.toSet());
        List<Placed> due = model.due(storedIds);
        checks.stored(
                name + " events",
                stored,
                due.stream()
                        .filter(one -> one.id().ledger() > Simulation.OLD
                                || (!model.isPruned() && storedIds.contains(id(one))))
                        .toList());

        List<JsonNode> heard = stage.taken(Stage.HOOK, model::answersTo).stream()
                .map(Receiver.Call::event)
                .toList();
        List<String> announced = heard.stream()
                .filter(body -> !body.has("window") && !body.has("row"))
                .map(Verdict::id)
                .toList();
        // A repeat is the same message again. One by another alert is a second announcement.
        checks.same(
                name + " announcements by two alerts",
                heard.stream()
                        .filter(body -> !body.has("window") && !body.has("row"))
                        .map(body -> List.of(id(body), body.path("alert").asText()))
                        .distinct()
                        .map(message -> message.get(0))
                        .toList(),
                Set.copyOf(announced));
        delivered(
                name + " announcements",
                announced,
                due.stream()
                        .filter(one -> one.id().ledger() > Simulation.LIVE)
                        .filter(one -> !model.maySkip(one) || announced.contains(id(one)))
                        .toList());
        if (model.has("sink")) {
            delivered(name + " sink", model.sunk(), due);
        }
        if (model.has("tables")) {
            table(model.sums(due));
        }
        model.check(checks, stored, heard);
    }

    /** Each event once, and each contract's live events in order. */
    private void delivered(String what, List<String> got, List<Placed> wanted) {
        List<String> once = got.stream().distinct().toList();
        checks.same(what, once, wanted.stream().map(Verdict::id).toList());
        checks.repeats(what, got.stream().map(List::of).toList(), model.stage.repeatsAllowed(Stage.HOOK));
        Map<String, String> contractOf = wanted.stream()
                .filter(one -> !model.mayBeLate(one))
                .collect(Collectors.toMap(Verdict::id, one -> one.event().contractId()));
        once.stream()
                .filter(contractOf::containsKey)
                .collect(Collectors.groupingBy(contractOf::get))
                .values()
                .forEach(ids -> checks.ascending(what, ids));
    }

    private void table(Map<String, Long> sums) {
        String name = model.name;
        Api api = model.stage.api();
        String state = api.get("/tables/" + name + "/sums").path("state").asText("absent");
        checks.that(state.equals("live"), name + " table: it is " + state);
        checks.same(name + " table", api.column(name, "sums", "who", "total"), sums);
        try {
            checks.same(
                    name + " view",
                    model
                            .stage
                            .world()
                            .rows("select who, cast(total as bigint) as total from " + name + "_sums")
                            .stream()
                            .collect(Collectors.toMap(row -> row.text("who"), row -> row.number("total"))),
                    sums);
        } catch (StoreException e) {
            checks.faults.add(name + " view: " + e.getMessage());
        }
    }

    private static String id(JsonNode event) {
        return event.path("id").asText();
    }

    private static String id(Placed event) {
        return event.id().toString();
    }
}
