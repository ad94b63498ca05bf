package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.log.Readers;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Filters on five million events while more come in. The events are put straight into the database,
 * so the service first indexes them and builds a table of over a million rows.
 */
final class Searches {
    private static final int EVENTS = Integer.getInteger("relay.searched", 5_000_000);
    private static final int IN_A_LEDGER = 50;
    private static final int ASKED = 100;
    private static final long FIRST_LEDGER = World.START - EVENTS / IN_A_LEDGER - 100;
    private static final long FIRST_SECOND = 1_750_000_000;
    private static final List<String> CONTRACTS =
            IntStream.range(0, 40).mapToObj(n -> Vals.contract("token" + n)).toList();
    private static final String TABLE =
            "\ntables: {holders: {event: transfer, key: {holder: to}, add: {balance: amount}, count: received}}";

    private Searches() {}

    /** What event n is. The busiest contract, name, address and subject each have a fifth to a half, and some never meet. */
    private record Made(int n, int contract, String name, int from, int to) {
        static Made of(int n) {
            long hash = (n * 0x9E3779B97F4A7C15L) >>> 8;
            int contract = n % 4 < 2 ? 0 : n % 4 == 2 ? 1 : hash % 5000 == 0 ? 39 : 2 + (int) (hash % 37);
            String name = contract == 1 ? "swap" : n % 20_001 == 0 ? "upgrade" : "transfer";
            return new Made(
                    n,
                    contract,
                    name,
                    n % 4 == 0 ? 0 : n % 4 == 2 ? 1 : 3 + (int) (hash % 500_000),
                    n % 4 == 3 ? 2 : 3 + n / 4);
        }

        long ledger() {
            return FIRST_LEDGER + n / IN_A_LEDGER;
        }

        long second() {
            return FIRST_SECOND + n / IN_A_LEDGER * 5L;
        }

        String hash() {
            return DigestUtils.sha256Hex("" + n / 2);
        }

        MockEvent event() {
            return MockEvent.of(
                    CONTRACTS.get(contract),
                    name,
                    List.of(Vals.address(account(from)), Vals.address(account(to))),
                    Vals.i128(n));
        }
    }

    private static String account(int n) {
        return Vals.account("holder" + n);
    }

    /** One value of a filter. */
    private record Asked(String query, Predicate<Made> test) {}

    /** The values are those of random events. A reversed range would be refused or empty. */
    private static List<Asked> ask(List<String> filters, Random random) {
        int[] events = random.ints(filters.size(), 0, EVENTS).toArray();
        if (filters.equals(List.of("since", "until")) || filters.equals(List.of("fromLedger", "toLedger"))) {
            Arrays.sort(events);
        }
        return IntStream.range(0, events.length)
                .mapToObj(i -> ask(filters.get(i), Made.of(events[i]), random))
                .toList();
    }

    private static Asked ask(String filter, Made like, Random random) {
        boolean busy = random.nextBoolean();
        return switch (filter) {
            case "address" -> {
                int who = busy ? random.nextInt(3) : like.to();
                yield new Asked(account(who), made -> made.from() == who || made.to() == who);
            }
            case "subject" -> {
                int who = busy ? 2 : like.to();
                yield new Asked(
                        account(who), made -> made.to() == who && made.name().equals("transfer"));
            }
            case "contractId" -> {
                int which = busy ? random.nextInt(2) : 39;
                yield new Asked(CONTRACTS.get(which), made -> made.contract() == which);
            }
            case "contract" ->
                new Asked(busy ? "t0" : "t39,t38", made -> busy ? made.contract() == 0 : made.contract() >= 38);
            case "name" -> {
                String name = busy ? List.of("transfer", "swap").get(random.nextInt(2)) : "upgrade";
                yield new Asked(name, made -> made.name().equals(name));
            }
            case "txHash" -> new Asked(like.hash(), made -> made.n() / 2 == like.n() / 2);
            case "since" -> new Asked("" + like.second(), made -> made.second() >= like.second());
            case "until" -> new Asked("" + like.second(), made -> made.second() < like.second());
            case "fromLedger" -> new Asked("" + like.ledger(), made -> made.ledger() >= like.ledger());
            default -> new Asked("" + like.ledger(), made -> made.ledger() <= like.ledger());
        };
    }

    static void measure(World world, String label) throws Exception {
        world.withoutMimir();
        world.set("POLL_INTERVAL_MS=", "BOT_TOKEN=");
        for (int i = 0; i < CONTRACTS.size(); i++) {
            world.write(
                    "contracts/t" + i + ".yaml",
                    "extends: sep41-token\nid: " + CONTRACTS.get(i) + (i == 0 ? TABLE : ""));
        }
        Catalog catalog = load(world);
        ScheduledExecutorService ledgers = Executors.newSingleThreadScheduledExecutor();
        try (JarProcess relay = JarProcess.launcher(world.dir, world.env, "run")) {
            relay.awaitOut("following");
            long start = System.nanoTime();
            await().atMost(Duration.ofHours(1))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> Backfill.unsearchable(world) <= 5000);
            long indexed = System.nanoTime();
            await().atMost(Duration.ofHours(1))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> holders(world).isPresent());
            long rows = world.count(holders(world).orElseThrow().relationName());
            Benchmark.report(
                    "%s: %,d events of %d definitions searchable after %d s; a table of %,d rows built beside that after %d s",
                    label,
                    EVENTS,
                    catalog.watches().size(),
                    (indexed - start) / 1_000_000_000,
                    rows,
                    (System.nanoTime() - start) / 1_000_000_000);

            assertThat(rows)
                    .isEqualTo(IntStream.range(0, EVENTS)
                            .mapToObj(Made::of)
                            .filter(made -> made.contract() == 0 && made.name().equals("transfer"))
                            .mapToInt(Made::to)
                            .distinct()
                            .count());

            AtomicInteger next = new AtomicInteger(EVENTS);
            Future<?> ingest = ledgers.scheduleAtFixedRate(
                    () -> world.chain.close(IntStream.range(0, 1000)
                            .mapToObj(n -> Made.of(next.getAndIncrement()).event())
                            .toList()),
                    0,
                    5,
                    TimeUnit.SECONDS);
            dashboard(world, relay.url(), label);
            filters(world, relay.url(), label);
            columnsAndFields(world, relay.url(), label);
            List<Long> times = new ArrayList<>();
            String cursor = "";
            for (int page = 0; page < 500; page++) {
                cursor = timed(world, relay.url() + "/tables/t0/holders?order=-balance&cursor=" + cursor, times)
                        .path("nextCursor")
                        .asText("");
                assertThat(cursor).isNotEmpty();
            }
            ingest.cancel(false);
            Benchmark.report(
                    "%s: 500 pages of the table by balance: p99 %d ms; peak memory %d MB",
                    label, p99(times), Benchmark.megabytes(relay, "VmHWM"));
            await().until(() -> world.count("control where last_seq >= " + next.get()) == 1);
        } finally {
            ledgers.shutdownNow();
        }
    }

    /** Empty until the table is built. */
    private static Optional<TableState> holders(World world) {
        return TableStates.declaredBy(world.database(), List.of(CONTRACTS.get(0))).stream()
                .filter(TableState::ready)
                .findFirst();
    }

    private static Catalog load(World world) throws Exception {
        Catalog catalog = Alerts.definitions(world.config()).forTool();
        try (Database database = Stored.migrate(world.config())) {
            Map<String, Long> ids = new HashMap<>();
            Stored.writer(database)
                    .run(sql -> catalog.watches().forEach(watch -> {
                        // A table counts from its watch's first ledger.
                        WatchState first = WatchState.starting(watch.key(), new Position.FromLedger(FIRST_LEDGER), 0);
                        WatchTable.put(sql, first);
                        long id = WatchTable.put(sql, first.movedTo(new Position.FromLedger(World.START), false));
                        // The events are stored as this definition decodes them, so the service need not decode them
                        // again.
                        Readers.add(
                                sql,
                                id,
                                Reader.Kind.DECODING,
                                "",
                                watch.schema().version());
                        ids.put(watch.key(), id);
                    }));
            CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
            for (int from = 0; from < EVENTS; from += 20_000) {
                List<StoredEvent> rows = IntStream.range(from, from + 20_000)
                        .mapToObj(Made::of)
                        .map(made -> Stored.raw(
                                EventId.of(made.ledger(), 1, 0, made.n()), made.second(), made.hash(), made.event()))
                        .map(raw -> StoredEvent.of(
                                ids.get(raw.contractId()),
                                catalog.watch(raw.contractId())
                                        .orElseThrow()
                                        .schema()
                                        .decode(raw)))
                        .toList();
                writing.get();
                writing = CompletableFuture.runAsync(() -> Stored.store(database, rows));
            }
            writing.get();
        }
        return catalog;
    }

    /** What the dashboard's first page asks for, with its chart at its widest, before the JIT has seen any request. */
    private static void dashboard(World world, String url, String label) {
        Map<String, List<Long>> times = new LinkedHashMap<>();
        for (String path :
                List.of("/ui", "/health", "/contracts", "/events", "/events/names", "/events/activity?ledgers=17280")) {
            timed(world, url + path, times.computeIfAbsent(path, any -> new ArrayList<>()));
        }
        Benchmark.report("%s: the dashboard's first page, ms: %s", label, times);
    }

    private static void filters(World world, String url, String label) {
        List<String> filters = List.of(
                "address",
                "txHash",
                "contractId",
                "contract",
                "name",
                "subject",
                "since",
                "until",
                "fromLedger",
                "toLedger");
        Random random = new Random(1);
        Map<String, List<Long>> times = new TreeMap<>();
        // The first round warms the JIT up, and is checked against the model.
        for (int round = 0; round <= ASKED; round++) {
            for (int a = 0; a < filters.size(); a++) {
                for (int b = a; b < filters.size(); b++) {
                    List<String> names =
                            Stream.of(filters.get(a), filters.get(b)).distinct().toList();
                    List<Asked> asked = ask(names, random);
                    String query = IntStream.range(0, names.size())
                            .mapToObj(i -> names.get(i) + "=" + asked.get(i).query())
                            .collect(Collectors.joining("&"));
                    boolean ascending = round == 0 || random.nextBoolean();
                    JsonNode page = timed(
                            world,
                            url + "/events?" + query + (ascending ? "&order=asc" : ""),
                            round == 0
                                    ? new ArrayList<>()
                                    : times.computeIfAbsent(String.join(" and ", names), any -> new ArrayList<>()));
                    assertThat(page.has("incomplete")).isFalse();
                    if (round == 0) {
                        assertThat(page.path("events")
                                        .valueStream()
                                        .map(event -> event.path("value").asInt())
                                        .filter(n -> n < EVENTS)
                                        .toList())
                                .as(query)
                                .isEqualTo(IntStream.range(0, EVENTS)
                                        .mapToObj(Made::of)
                                        .filter(made -> asked.stream()
                                                .allMatch(one -> one.test().test(made)))
                                        .limit(50)
                                        .map(Made::n)
                                        .toList());
                    }
                }
            }
        }
        List<Long> all = times.values().stream().flatMap(List::stream).sorted().toList();
        Benchmark.report(
                "%s: %d filters and pairs, %d requests each: median %d ms, p99 %d ms; the slowest p99s: %s",
                label,
                times.size(),
                ASKED,
                all.get(all.size() / 2),
                p99(all),
                times.entrySet().stream()
                        .sorted(Comparator.comparing(one -> -p99(one.getValue())))
                        .limit(5)
                        .map(one -> one.getKey() + " " + p99(one.getValue()))
                        .toList());
    }

    /** The busiest contract's table has one transfer for each holder, whose balance is the number of that event. */
    private static void columnsAndFields(World world, String url, String label) {
        Random random = new Random(2);
        Map<String, List<Long>> times = new TreeMap<>();
        for (int round = 0; round < 2 * ASKED; round++) {
            Made like = Made.of(4 * random.nextInt(EVENTS / 4) + 1);
            String table = "/tables/t0/holders?";
            String events = "/events?contract=t0&fields.";
            Map.of(
                            "two keys", table + "holder=" + account(like.to()) + "," + account(like.to() + 1),
                            "a value", table + "received=" + (1 + random.nextInt(3)),
                            "a narrow range",
                                    table + "balance.atLeast=" + like.n() + "&balance.below=" + (like.n() + 2000),
                            "a wide range", table + "balance.atLeast=" + like.n(),
                            "a range in its order", table + "order=-balance&balance.atMost=" + like.n(),
                            "a rare address", events + "to=" + account(like.to()),
                            "a busy address", events + "from=" + account(0))
                    .forEach((name, path) -> {
                        JsonNode page = timed(world, url + path, times.computeIfAbsent(name, any -> new ArrayList<>()));
                        assertThat(page.has("ignoredParameters")).isFalse();
                        if (name.endsWith("address") || name.equals("two keys")) {
                            assertThat(page.path(name.equals("two keys") ? "rows" : "events"))
                                    .as(path)
                                    .isNotEmpty();
                        }
                    });
        }
        Benchmark.report(
                "%s: filters on columns and fields, p99 ms: %s",
                label,
                times.entrySet().stream()
                        .map(one -> one.getKey() + " " + p99(one.getValue()))
                        .toList());
    }

    private static JsonNode timed(World world, String url, List<Long> times) {
        long start = System.nanoTime();
        HttpResponse<String> response = world.request("GET", url);
        times.add((System.nanoTime() - start) / 1_000_000);
        assertThat(response.statusCode()).as(url + response.body()).isEqualTo(200);
        return World.json(response.body());
    }

    private static long p99(List<Long> times) {
        return times.stream()
                .sorted()
                .skip((long) Math.ceil(times.size() * 0.99) - 1)
                .findFirst()
                .orElseThrow();
    }
}
