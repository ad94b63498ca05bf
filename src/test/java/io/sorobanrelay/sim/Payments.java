package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.AlertModel;
import io.sorobanrelay.support.Receiver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A group with one alert of each kind, a sink and a table, held against {@link AlertModel}. */
final class Payments {
    static final String NAME = "payments";
    static final String CONTRACT = Vals.contract("payments");

    /** The absence is odd, and 0 pays only at even seconds, since a ledger here can close in the second in which the tip was read. */
    private static final AlertModel MODEL = new AlertModel(5, 4, 3, 6);

    private final List<AlertModel.Pay> pays = new CopyOnWriteArrayList<>();

    private final Stage stage;

    Payments(Stage stage) {
        this.stage = stage;
        stage.folder()
                .write(
                        NAME + ".yaml",
                        "ids: " + CONTRACT + "\nsink: {webhook: '"
                                + stage.receiver().url()
                                + "/sink'}\ntables: {paid: {event: pay, key: {who: who}, add: {total: amount}}}\n"
                                + MODEL.yaml());
    }

    /** The first is of 0, as the model needs. */
    Stream<MockEvent> at(long time, Random random) {
        List<MockEvent> events = new ArrayList<>();
        for (int left = pays.isEmpty() ? 1 : random.nextInt(4); left > 0; left--) {
            int who = pays.isEmpty() || (time % 2 == 0 && random.nextInt(4) == 0) ? 0 : 1 + random.nextInt(3);
            if (!pays.isEmpty() || time % 2 == 0) {
                events.add(pay(time, who, random.nextInt(120)));
            }
        }
        return events.stream();
    }

    MockEvent pay(long time, int who, long amount) {
        AlertModel.Pay pay = new AlertModel.Pay(time, who, amount);
        pays.add(pay);
        return pay.event(CONTRACT);
    }

    boolean hasBegun() {
        return !pays.isEmpty();
    }

    /** Whether the last absence, cooldown and period are over. */
    boolean areAllAlertsDue(Instant now) {
        return now.getEpochSecond() >= pays.get(pays.size() - 1).time() + MODEL.period();
    }

    void check(Checks checks) {
        checks.same(
                "payments table",
                stage.api().column(NAME, "paid", "who", "total"),
                pays.stream()
                        .collect(Collectors.groupingBy(
                                pay -> String.valueOf(pay.who()), Collectors.summingLong(AlertModel.Pay::amount))));
        Map<String, List<String>> said = AlertModel.heard(once(checks, "payments alerts", Stage.HOOK));
        Map<String, List<String>> expected = MODEL.expected(pays, Long.MAX_VALUE);
        checks.that(said.equals(expected), "payments alerts: " + said + " for " + expected);
        List<Long> sunk = once(checks, "payments sink", Stage.HOOK + "/sink").stream()
                .map(body -> body.at("/fields/amount").asLong())
                .toList();
        List<Long> amounts = pays.stream().map(AlertModel.Pay::amount).toList();
        checks.that(sunk.equals(amounts), "payments sink: " + sunk + " for " + amounts);
    }

    /** The bodies that a receiver keeps if it drops repeats by their message id. */
    private List<JsonNode> once(Checks checks, String what, String path) {
        List<Receiver.Call> calls = stage.taken(path, NAME::equals);
        checks.repeats(what, calls.stream().map(call -> List.of(call.id())).toList(), stage.repeatsAllowed(path));
        Map<String, JsonNode> once = new LinkedHashMap<>();
        calls.forEach(call -> once.putIfAbsent(call.id(), call.event()));
        return List.copyOf(once.values());
    }
}
