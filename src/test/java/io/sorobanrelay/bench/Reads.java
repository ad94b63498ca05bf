package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import io.sorobanrelay.serve.http.Cursors;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The API under load, on a full database: while it is quiet, and while it takes in more as fast as it can. */
record Reads(World world, Streams history, Figures figures, String url) {
    private static final int CONNECTIONS = 16;
    private static final Duration WARM_UP = Duration.ofSeconds(25);
    private static final Duration LENGTH = Duration.ofSeconds(4);

    /** A parameter that the route does not know keeps any two addresses apart. */
    private static final Kind NEWEST =
            new Kind("/streams?limit=50", random -> "/streams?limit=50&n=" + random.nextLong());

    private static final Kind BY_SENDER =
            new Kind("/streams by sender", random -> "/streams?limit=50&sender=" + Streams.account(random));
    private static final Kind NEW_TOTAL = new Kind(
            "includeTotal with a new minAmount",
            random -> "/streams?includeTotal=true&minAmount=" + random.nextLong(1L << 40));

    private record Kind(String name, Function<Random, String> paths) {}

    void measure() throws InterruptedException {
        int streams = history.first.size();
        List<Kind> kinds = List.of(
                NEWEST,
                BY_SENDER,
                new Kind(
                        "deep cursors",
                        random -> "/streams?cursor="
                                + Cursors.write(Json.object().put("streamId", "" + random.nextInt(streams)))),
                new Kind("/streams/:id", random -> "/streams/" + random.nextInt(streams)),
                new Kind("/events", random -> "/events"),
                new Kind("/livez, the baseline", random -> "/livez"),
                new Kind("/streams/summary", random -> "/streams/summary"));
        // Long enough for the JIT compiler, which otherwise takes one of two cores.
        Load.run(
                url,
                CONNECTIONS,
                WARM_UP,
                random -> kinds.get(random.nextInt(kinds.size() - 1)).paths().apply(random));

        Map<Kind, Load> quiet = new HashMap<>();
        kinds.forEach(kind -> quiet.put(kind, run(kind, "")));
        totals("");
        check(history.first);

        history.pages().close(world, history.events() + history.later);
        await().atMost(World.PATIENCE).until(() -> stored() > history.events());
        long before = stored();
        long start = System.nanoTime();
        for (Kind kind : List.of(NEWEST, BY_SENDER)) {
            figures.add(
                    name(kind, " while ingesting") + ", share of quiet",
                    run(kind, " while ingesting").perSecond() / quiet.get(kind).perSecond());
        }
        figures.add(
                world.database().dialect() + ", events stored a second meanwhile",
                (double) (stored() - before) * 1e9 / (double) (System.nanoTime() - start));
        totals(" while ingesting");
        assertThat(stored()).as("there was more to ingest to the end").isLessThan(history.events() + history.later);
        while (stored() < history.events() + history.later) {
            TimeUnit.MILLISECONDS.sleep(200);
        }
        history.check(world, history.events() + history.later, history.all);
        check(history.all);
    }

    private long stored() {
        return ControlTable.lastSeq(world.database());
    }

    private String name(Kind kind, String when) {
        return world.database().dialect() + ", " + kind.name() + when;
    }

    private Load run(Kind kind, String when) {
        Load load = Load.run(url, CONNECTIONS, LENGTH, kind.paths());
        assertThat(load.refused()).isZero();
        figures.add(name(kind, when), load);
        return load;
    }

    private void totals(String when) {
        Load load = Load.run(url, CONNECTIONS, LENGTH, NEW_TOTAL.paths());
        figures.add(name(NEW_TOTAL, when) + ", answers a second", load.perSecond());
        figures.add(name(NEW_TOTAL, when) + ", 503s", (double) load.refused());
        figures.add(name(NEW_TOTAL, when) + ", slowest of either in ms", load.slowestMillis());
    }

    /** One answer of each kind that has a target. */
    private void check(List<StreamState> model) {
        Random random = new Random(model.size());
        String sender = Streams.account(random);
        BigInteger least = BigInteger.valueOf(random.nextLong(1L << 40));
        checkPage(NEWEST.paths().apply(random), model, stream -> true);
        checkPage(
                "/streams?limit=50&sender=" + sender,
                model,
                stream -> stream.sender().equals(sender));
        Predicate<StreamState> large = stream -> stream.total().compareTo(least) >= 0;
        assertThat(checkPage("/streams?includeTotal=true&minAmount=" + least, model, large)
                        .path("total")
                        .asLong())
                .isEqualTo(model.stream().filter(large).count());
    }

    private JsonNode checkPage(String path, List<StreamState> model, Predicate<StreamState> wanted) {
        JsonNode page = World.json(world.request("GET", url + path).body());
        assertThat(page.path("streams")
                        .valueStream()
                        .map(one -> one.path("id").asText() + " "
                                + one.path("withdrawn").asText()))
                .containsExactlyElementsOf(IntStream.iterate(model.size() - 1, id -> id >= 0, id -> id - 1)
                        .filter(id -> wanted.test(model.get(id)))
                        .limit(50)
                        .mapToObj(id -> id + " " + model.get(id).withdrawn())
                        .toList());
        return page;
    }
}
