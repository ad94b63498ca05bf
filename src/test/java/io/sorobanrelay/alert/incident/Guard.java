package io.sorobanrelay.alert.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Pager;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.util.List;

/** A contract with one alert of each kind that lasts, and one that does not, which a chat, a pager and a program hear. */
final class Guard implements AutoCloseable {
    static final String ID = Vals.contract("guard");

    final Pager pager = new Pager();
    final Receiver program = new Receiver();
    final Rig rig;

    Guard(Path dir, Dialect dialect) {
        rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.set("WEBHOOK_SECRET=" + Receiver.SECRET);
        rig.write("contracts/guard.yaml", file(100));
    }

    String file(int lowLevel) {
        return """
                id: %s
                destinations: [{chat: '@team'}, %s, {webhook: '%s'}]
                events:
                  pay: {topics: {who: u32}, value: bare, fields: {amount: {type: i128, decimals: 2}}}
                  level: {topics: {who: u32}, value: bare, fields: {left: u32}}
                tables:
                  levels: {event: level, key: {who: who}, last: {left: left}}
                alerts:
                  big: {events: pay, when: {amount: {atLeast: 1000}}, severity: info, template: "big {{amount}}"}
                  drain: {events: pay, over: {window: 1h, by: who, sum: {amount: {atLeast: 5}}}, template: "drain {{alert.sum.amount}}"}
                  low: {table: levels, when: {left: {below: %d}}, severity: critical, template: "low {{who}} {{left}}"}
                """.formatted(ID, pager.destination(Pager.KEY), program.url(), lowLevel);
    }

    static MockEvent pay(int who, long cents) {
        return MockEvent.of(ID, "pay", List.of(Vals.u32(who)), Vals.i128(cents));
    }

    static MockEvent level(int who, int left) {
        return MockEvent.of(ID, "level", List.of(Vals.u32(who)), Vals.u32(left));
    }

    /** Closes a ledger, and waits until all that it causes has been delivered. */
    void emit(MockEvent... events) {
        rig.emit(events);
        rig.untilCaughtUp();
        rig.until(
                () -> assertThat(rig.count("changed_rows") + rig.count("alert_states where name = 'low' and clock = 0"))
                        .isZero());
        rig.settle();
    }

    List<JsonNode> firings(String query) {
        return rig.getJson("/alerts/firings?" + query)
                .path("firings")
                .valueStream()
                .toList();
    }

    /** The first line of each message. */
    List<String> chat() {
        return rig.chat("@team").stream()
                .map(text -> text.lines().findFirst().orElseThrow())
                .toList();
    }

    List<String> openIncidents() {
        return pager.open.values().stream()
                .map(event -> event.at("/payload/summary").asText().split(" · ", -1)[0])
                .toList();
    }

    @Override
    public void close() {
        rig.close();
        pager.close();
        program.close();
    }
}
