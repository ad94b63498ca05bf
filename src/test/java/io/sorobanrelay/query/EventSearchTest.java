package io.sorobanrelay.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Databases;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Viewer;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class EventSearchTest {
    private static final List<String> CONTRACTS =
            IntStream.range(0, 4).mapToObj(n -> Vals.contract("c" + n)).toList();
    private static final String GROUP = "contracts:pools";
    private static final int EVENTS = 27_000;

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("relay.seed", 1));

    /** What the model knows of an event. The group has those of the first two contracts, under names of its own. */
    private record Known(RawEvent raw, String name, String subject, Set<String> addresses) {
        boolean inGroup() {
            return CONTRACTS.indexOf(raw.contractId()) < 2;
        }

        StoredEvent row(boolean ofGroup) {
            StoredEvent plain = StoredEvent.of(Schema.none("").decode(raw), null);
            return new StoredEvent(
                    0,
                    raw,
                    ofGroup ? GROUP : null,
                    (ofGroup ? "g" : "") + name,
                    subject,
                    plain.topicsJson(),
                    plain.valueJson(),
                    null);
        }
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
                Database database = Databases.migrate(world.config())) {
            world.write("contracts/pools.yaml", "ids: " + CONTRACTS.subList(0, 2));
            Catalog catalog = Alerts.definitions(world.config()).forTool();
            Indexer indexer = new Indexer(database, Stored.epoch(database));
            List<Known> all =
                    IntStream.range(0, EVENTS).mapToObj(this::event).collect(Collectors.toCollection(ArrayList::new));
            List<Integer> pages =
                    IntStream.range(0, EVENTS / 500).boxed().collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(pages, random);
            for (int page : pages) {
                Stored.store(
                        database,
                        all.subList(page * 500, page * 500 + 500).stream()
                                .flatMap(one -> one.inGroup() && one.raw().ledger() % 3 == 0
                                        ? Stream.of(one.row(false), one.row(true))
                                        : Stream.of(one.row(false)))
                                .toList());
            }
            Map<String, List<String>> byAddress = Map.of("address", List.of(Vals.account("a0")));
            EventFilter busy =
                    EventFilter.parse(name -> byAddress.getOrDefault(name, List.of()), Viewer.operator(catalog));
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
                database.write(EventTable.reread(
                        some.stream().map(one -> one.row(false)).toList()));
                Stored.store(
                        database,
                        some.stream()
                                .filter(one -> one.inGroup() && one.raw().ledger() % 3 == 0)
                                .map(one -> one.row(true))
                                .toList());
                compare(database, catalog, all, false, 25);
            }
            indexer.work();
            assertThat(world.count("events where renamed")).isLessThan(Indexer.FEWEST);
            compare(database, catalog, all, false, 40);
        }
    }

    private void compare(Database database, Catalog catalog, List<Known> all, boolean patient, int queries) {
        long found = 0;
        for (int i = 0; i < queries; i++) {
            Known like = all.get(random.nextInt(all.size()));
            Known other = all.get(random.nextInt(all.size()));
            boolean grouped = random.nextInt(4) == 0;
            long ledger = like.raw().ledger();
            String prefix = grouped ? "g" : "";
            Map<String, List<String>> query = new HashMap<>(grouped ? Map.of("contract", List.of("pools")) : Map.of());
            Predicate<Known> model =
                    one -> !grouped || (one.inGroup() && one.raw().ledger() % 3 == 0);
            for (int filter :
                    random.ints(0, 8).distinct().limit(2 + random.nextInt(2)).toArray()) {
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
                                prefix + like.name() + "," + prefix + other.name(),
                                one -> one.name().equals(like.name())
                                        || one.name().equals(other.name()));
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
                    .map(one -> one.raw().key())
                    .sorted(ascending ? Comparator.naturalOrder() : Comparator.reverseOrder())
                    .toList();
            EventFilter filter =
                    EventFilter.parse(name -> query.getOrDefault(name, List.of()), Viewer.operator(catalog));
            int limit = 1 + random.nextInt(random.nextBoolean() ? 5 : 400);
            List<String> got = new ArrayList<>();
            EventSearch search = new EventSearch(database, filter, ascending, patient);
            Place next = null;
            int pages = 0;
            do {
                search = random.nextBoolean() ? search : new EventSearch(database, filter, ascending, patient);
                EventSearch.Page page = search.page(next, limit, 200_000);
                page.events().forEach(one -> got.add(one.event().raw().key()));
                next = page.next();
            } while (next != null && ++pages < 6);
            assertThat(got).as("%s", query).isEqualTo(next == null ? wanted : wanted.subList(0, got.size()));
            found += got.size();
        }
        assertThat(found).isPositive();
    }
}
