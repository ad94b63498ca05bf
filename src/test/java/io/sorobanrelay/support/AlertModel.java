package io.sorobanrelay.support;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** One alert of each kind, and what they must say, worked out in the plainest way from all the events at once. Times are seconds. */
public record AlertModel(long window, long cooldown, long absent, long period) {
    public record Pay(long time, int who, long amount) {
        public MockEvent event(String contractId) {
            return MockEvent.of(contractId, "pay", List.of(Vals.u32(who)), Vals.i128(amount));
        }
    }

    public String yaml() {
        return """
                events: {pay: {topics: {who: u32}, value: bare, fields: {amount: i128}}}
                alerts:
                  big: {when: {amount: {atLeast: 80}}, cooldown: <c>, by: who}
                  drain: {over: {window: <w>, by: who, sum: {amount: {atLeast: 150}}}}
                  busy: {over: {window: <w>, count: {atLeast: 6}}, cooldown: <c>}
                  quiet: {when: {who: 0}, absent: <a>}
                  total: {digest: <p>, sum: amount}
                """.replace("<c>", cooldown + "s")
                .replace("<w>", window + "s")
                .replace("<a>", absent + "s")
                .replace("<p>", period + "s");
    }

    /**
     * By alert. The first event must be of 0, and come before the service starts.
     *
     * @param end how far the chain has been read
     */
    public Map<String, List<String>> expected(List<Pay> pays, long end) {
        Map<String, List<String>> said = new TreeMap<>();
        BiConsumer<String, String> say = (alert, line) ->
                said.computeIfAbsent(alert, any -> new ArrayList<>()).add(line);
        Map<String, Long> lastFired = new HashMap<>();
        Map<String, Long> held = new HashMap<>();
        Set<String> disarmed = new HashSet<>();
        long last = pays.get(0).time();
        // Whether `busy` has crossed its threshold during its cooldown.
        AtomicBoolean untold = new AtomicBoolean();
        BiConsumer<List<Pay>, Long> passTime = (seen, through) -> {
            long ends = lastFired.getOrDefault("busy", 0L) + cooldown;
            if (ends <= through && untold.getAndSet(false)) {
                long count =
                        seen.stream().filter(one -> ends - one.time() < window).count();
                Pay latest = seen.get(seen.size() - 1);
                if (count >= 6) {
                    say.accept(
                            "busy",
                            latest.time() + " " + latest.who() + " " + latest.amount() + " count " + count
                                    + " sum  held " + (held.remove("busy") - 1));
                    lastFired.put("busy", ends);
                    disarmed.add("busy");
                }
            }
        };
        for (int i = 0; i < pays.size(); i++) {
            Pay pay = pays.get(i);
            passTime.accept(pays.subList(0, i), pay.time());
            BiConsumer<String, String> unlessCooling = (key, line) -> {
                if (lastFired.containsKey(key) && pay.time() < lastFired.get(key) + cooldown) {
                    held.merge(key, 1L, Long::sum);
                } else {
                    lastFired.put(key, pay.time());
                    say.accept(key.replaceAll("\\d", ""), line + " held " + held.getOrDefault(key, 0L));
                    held.remove(key);
                }
            };
            List<Pay> recent = pays.subList(0, i).stream()
                    .filter(one -> pay.time() - one.time() < window)
                    .toList();
            List<Pay> own =
                    recent.stream().filter(one -> one.who() == pay.who()).toList();
            long before = own.stream().mapToLong(Pay::amount).sum();
            String what = pay.time() + " " + pay.who() + " " + pay.amount();
            if (pay.amount() >= 80) {
                unlessCooling.accept("big" + pay.who(), what);
            }
            if (before < 150) {
                disarmed.remove("drain" + pay.who());
            }
            if (before + pay.amount() >= 150 && disarmed.add("drain" + pay.who())) {
                say.accept(
                        "drain", what + " count " + (own.size() + 1) + " sum " + (before + pay.amount()) + " held 0");
            }
            if (recent.size() < 6) {
                disarmed.remove("busy");
            }
            if (recent.size() + 1 >= 6 && disarmed.add("busy")) {
                untold.set(pay.time() < lastFired.getOrDefault("busy", 0L) + cooldown);
                unlessCooling.accept("busy", what + " count " + (recent.size() + 1) + " sum ");
            }
            if (pay.who() == 0 && pay.time() - last > absent) {
                say.accept("quiet", "absent " + last + " " + (last + absent));
                say.accept("quiet", "resumed " + last + " " + pay.time());
            }
            last = pay.who() == 0 ? pay.time() : last;
        }
        passTime.accept(pays, end);
        if (end >= last + absent) {
            say.accept("quiet", "absent " + last + " " + (last + absent));
        }
        pays.stream()
                .collect(Collectors.groupingBy(
                        pay -> pay.time() / period * period, TreeMap::new, Collectors.summarizingLong(Pay::amount)))
                .headMap(end - period, true)
                .forEach(
                        (from, all) -> say.accept("total", from + " count " + all.getCount() + " sum " + all.getSum()));
        return said;
    }

    /** The same, from what a webhook got. */
    public static Map<String, List<String>> heard(List<JsonNode> bodies) {
        return bodies.stream()
                .collect(Collectors.groupingBy(
                        body -> body.path("alert").asText(),
                        TreeMap::new,
                        Collectors.mapping(AlertModel::line, Collectors.toList())));
    }

    private static String line(JsonNode body) {
        ToLongFunction<String> time =
                key -> Instant.parse(body.path(key).asText()).getEpochSecond();
        Function<JsonNode, String> total = of ->
                " count " + of.path("count") + " sum " + of.at("/sum/amount").asText();
        return switch (body.path("kind").asText()) {
            case "digest" -> time.applyAsLong("from") + total.apply(body);
            case "absent", "resumed" ->
                body.path("kind").asText() + " " + time.applyAsLong("since") + " " + time.applyAsLong("at");
            default ->
                time.applyAsLong("closedAt") + " " + body.at("/fields/who") + " "
                        + body.at("/fields/amount").asText()
                        + (body.has("window") ? total.apply(body.path("window")) : "") + " held "
                        + body.path("held").asLong();
        };
    }
}
