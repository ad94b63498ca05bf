package io.sorobanrelay.log.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.EventLog;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

@Tag("long")
class EventSearchTest {
    private static final List<String> CONTRACTS =
            IntStream.range(0, 4).mapToObj(n -> Vals.contract("c" + n)).toList();
    private static final String GROUP = "contracts:pools";
    private static final String WALLETS = "wallets:w";
    private static final int EVENTS = 27_000;

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("relay.seed", 1));

    /** The id of each watch, by its key. */
    private final Map<String, Long> watches = new HashMap<>();

    /** What the model knows of an event. Up to three watches have it, each under a name of its own. */
    private record Known(RawEvent raw, String name, String subject, Set<String> addresses) {
        /** The keys of those watches. A list shows the row of the first that it is about. */
        List<String> holders() {
            List<String> keys = new ArrayList<>();
            if (CONTRACTS.indexOf(raw.contractId()) < 2 && raw.ledger() % 3 == 0) {
                keys.add(GROUP);
            }
            if (raw.ledger() % 5 == 0) {
                keys.add(WALLETS);
            }
            if (keys.isEmpty() || raw.ledger() % 4 > 0) {
                keys.add(0, raw.contractId());
            }
            return keys;
        }

        String nameIn(String key) {
            return (key.equals(GROUP) ? "g" : key.equals(WALLETS) ? "w" : "") + name;
        }
    }

    /** In the reverse of their precedence, so that the order stored cannot stand in for that. */
    private List<StoredEvent> rows(Known one) {
        List<StoredEvent> rows = new ArrayList<>();
        one.holders()
                .forEach(key -> rows.add(
                        0,
                        new StoredEvent(
                                watches.get(key),
                                0,
                                one.raw(),
                                one.nameIn(key),
                                StoredEvent.subjectOf(one.subject()),
                                "")));
        return rows;
    }

    private void storeWithOneSeqForEachEvent(Locked sql, List<Known> events) {
        long first = ControlTable.reserve(sql, events.size());
        List<StoredEvent> rows = IntStream.range(0, events.size())
                .boxed()
                .flatMap(i -> rows(events.get(i)).stream().map(row -> row.at(first + i)))
                .toList();
        sql.write(EventLog.add(sql.dialect(), rows, AddressTable.ids(sql, Set.copyOf(CONTRACTS))));
    }

    /** A few are busy, and most are rare. */
    private int skewed(int below) {
        return (int) (Math.pow(random.nextDouble(), 6) * below);
    }

    private Known event(int n) {
        long ledger = 1000L + n / 3 / (n < 3000 ? 300 : 1);
        String from = Vals.account("a" + skewed(2000));
        String to = Vals.account("a" + skewed(2000));
        SCVal value = Scv.toVec(List.of(
                Vals.text("x".repeat(n % 500 == 0 ? 3000 : 1)), Vals.struct(Map.of("to", Vals.address(to)))));
        MockEvent event = MockEvent.of(CONTRACTS.get(skewed(4)), "e", List.of(Vals.address(from)), value);
        return new Known(
                Stored.raw(
                        EventId.of(ledger, 1, 0, n),
                        1_800_000_000 + ledger * 5,
                        DigestUtils.sha256Hex("" + n / 2),
                        event),
                "n" + skewed(5),
                "s" + skewed(500),
                Set.copyOf(List.of(from, to)));
    }

    @ParameterizedTest
    @EnumSource
    void anyFiltersGiveTheModelsEventsWhateverIsIndexedSoFar(Dialect dialect) {
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            world.write("contracts/pools.yaml", "ids: " + CONTRACTS.subList(0, 2));
            world.write("contracts/w.yaml", "wallets: [" + Vals.account("a0") + "]");
            Stream.concat(Stream.of(WALLETS, GROUP), CONTRACTS.stream())
                    .forEach(key -> watches.put(key, Stored.watch(database, key)));
            Catalog catalog = Alerts.definitions(world.config()).forTool();
            Indexer indexer = new Indexer(new Writer(database, Stored.epoch(database)), new KnownTerms());
            List<Known> all =
                    IntStream.range(0, EVENTS).mapToObj(this::event).collect(Collectors.toCollection(ArrayList::new));
            List<Integer> pages =
                    IntStream.range(0, EVENTS / 500).boxed().collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(pages, random);
            for (int page : pages) {
                List<Known> some = all.subList(page * 500, page * 500 + 500);
                if (page % 2 == 0) {
                    Stored.store(
                            database,
                            some.stream().flatMap(one -> rows(one).stream()).toList());
                } else {
                    Stored.writer(database).run(sql -> storeWithOneSeqForEachEvent(sql, some));
                }
            }
            Map<String, List<String>> byAddress = Map.of("address", List.of(Vals.account("a0")));
            EventFilter busy = EventFilter.parse(Parameters.of(byAddress), Viewer.operator(catalog));
            // As if another watch had stored so many, which retention has deleted.
            world.execute("update control set last_seq = last_seq + 30000");
            assertThat(new EventSearch(database, busy, true, false).unsearched())
                    .isPositive();
            compare(database, catalog, all, true, 10);

            indexer.work();
            assertThat(new EventSearch(database, busy, true, false).unsearched())
                    .isZero();
            assertThat(world.count("search_segments")).isGreaterThan(1);
            compare(database, catalog, all, false, 60);

            for (int renamed : List.of(300, 9000)) {
                List<Known> some = all.subList(5000, 5000 + renamed);
                some.replaceAll(one -> new Known(one.raw(), "n" + skewed(5), "s" + renamed, one.addresses()));
                some.stream()
                        .flatMap(one -> rows(one).stream())
                        .collect(Collectors.groupingBy(StoredEvent::watchId))
                        .forEach((watch, rows) -> Stored.writer(database)
                                .run(sql -> sql.write(EventLog.revise(EventLog.find(sql, watch, rows)))));
                compare(database, catalog, all, false, 25);
            }
            indexer.work();
            assertThat(world.count("events where unindexed")).isLessThan(Indexer.FEWEST);
            compare(database, catalog, all, false, 40);
        }
    }

    private void compare(Database database, Catalog catalog, List<Known> all, boolean patient, int queries) {
        long found = 0;
        for (int i = 0; i < queries; i++) {
            Known like = all.get(random.nextInt(all.size()));
            Known other = all.get(random.nextInt(all.size()));
            long ledger = like.raw().ledger();
            // No definition has the contract's id, so the id asks for its events in every watch.
            List<String> scope = List.<List<String>>of(
                            List.of(),
                            List.of(),
                            List.of(),
                            List.of(GROUP),
                            List.of(GROUP),
                            List.of(WALLETS, GROUP),
                            List.of(like.raw().contractId()),
                            List.of(WALLETS, like.raw().contractId()))
                    .get(random.nextInt(8));
            Function<Known, String> shownBy = one -> one.holders().stream()
                    .filter(key -> scope.isEmpty()
                            || scope.contains(key)
                            || scope.contains(one.raw().contractId()))
                    .findFirst()
                    .orElse("");
            Function<Known, String> shownName = one -> one.nameIn(shownBy.apply(one));
            Map<String, List<String>> query = new HashMap<>(Map.of(
                    "contract",
                    scope.stream()
                            .map(key -> key.substring(key.indexOf(':') + 1))
                            .toList()));
            Predicate<Known> model = one -> !shownBy.apply(one).isEmpty();
            int filters = (i % 5 == 0 ? 0 : 2) + random.nextInt(2);
            for (int filter : random.ints(0, 8).distinct().limit(filters).toArray()) {
                String address = (random.nextInt(3) == 0 ? other : like)
                        .addresses().stream().sorted().findFirst().orElseThrow();
                Instant time = like.raw().closedAt();
                record Asked(String name, String value, Predicate<Known> test) {}
                Asked asked = switch (filter) {
                    case 0, 1 ->
                        new Asked("address", address, one -> one.addresses().contains(address));
                    case 2 ->
                        new Asked(
                                "txHash",
                                like.raw().txHash(),
                                one -> one.raw().txHash().equals(like.raw().txHash()));
                    case 3 ->
                        new Asked(
                                "name",
                                shownName.apply(like) + "," + shownName.apply(other),
                                one -> List.of(shownName.apply(like), shownName.apply(other))
                                        .contains(shownName.apply(one)));
                    case 4 ->
                        new Asked(
                                "subject", like.subject(), one -> one.subject().equals(like.subject()));
                    case 5 ->
                        new Asked(
                                "contractId",
                                other.raw().contractId(),
                                one -> one.raw().contractId().equals(other.raw().contractId()));
                    case 6 ->
                        new Asked("since", time.toString(), one -> one.raw().ledger() >= ledger);
                    default ->
                        new Asked(
                                "until",
                                time.plusSeconds(5).toString(),
                                one -> one.raw().ledger() <= ledger);
                };
                model = query.putIfAbsent(asked.name(), List.of(asked.value())) == null
                        ? model.and(asked.test())
                        : model;
            }
            boolean ascending = random.nextBoolean();
            List<String> wanted = all.stream()
                    .filter(model)
                    .map(one -> one.raw().key() + " " + shownBy.apply(one))
                    .sorted(ascending ? Comparator.naturalOrder() : Comparator.reverseOrder())
                    .toList();
            EventFilter filter = EventFilter.parse(Parameters.of(query), Viewer.operator(catalog));
            int limit = 1 + random.nextInt(random.nextBoolean() ? 5 : 400);
            List<String> got = new ArrayList<>();
            EventSearch search = new EventSearch(database, filter, ascending, patient);
            Place next = null;
            int pages = 0;
            do {
                search = random.nextBoolean() ? search : new EventSearch(database, filter, ascending, patient);
                EventSearch.Page page = search.page(next, limit, 200_000);
                page.events().forEach(one -> got.add(one.event().raw().key() + " " + one.watchKey()));
                next = page.next();
            } while (next != null && ++pages < 6);
            assertThat(got).as("%s", query).isEqualTo(next == null ? wanted : wanted.subList(0, got.size()));
            found += got.size();
        }
        assertThat(found).isPositive();
    }
}
