package io.sorobanrelay.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Fold;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.view.ViewKeeper;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A row holds an event in packed form, and whatever an RPC gave must come back from it. */
class StoredEventTest {
    private static final String CONTRACT = Vals.contract("token");
    private static final MockEvent PAY = MockEvent.of(CONTRACT, "pay", List.of(), Vals.u32(7));

    /** The second and third are as many bytes as a hash, and the fourth is as many characters as its hex. */
    private static final List<String> ODD_HASHES = List.of(
            "", "ab".repeat(16), "é".repeat(16), "z".repeat(64), "a".repeat(63), "a".repeat(33), "it's \\x00 🐋");

    /** Only the first is base64 as an encoder writes it. The next two decode, and would be written otherwise. */
    private static final List<String> ODD_XDR =
            List.of("", "QQ", "QR==", "not base64!", "QQ==\n", "é🐋", "!".repeat(20_000));

    /** On each side of a longer varint, and of the size from which XDR is fetched apart. */
    private static final List<Integer> SIZES = List.of(1, 63, 64, 1998, 1999, 8191, 8192, 200_000);

    private final Random random = new Random(Long.getLong("relay.seed", 1));

    private List<RawEvent> events() {
        List<RawEvent> events = new ArrayList<>();
        for (long ledger : List.of(1L, 2L, 200_000L, 200_001L, (long) Integer.MAX_VALUE)) {
            List<EventId> ids = new ArrayList<>(List.of(
                    EventId.of(ledger, 0, 0, 0),
                    EventId.of(ledger, (1 << 19) - 1, 4095, 0xFFFFFFFFL),
                    EventId.of(ledger, 1 << 19, 0, 0),
                    EventId.of(ledger, EventId.AFTER_ALL_TRANSACTIONS, 0, 0),
                    EventId.endOf(ledger)));
            for (int i = 0; i < 30; i++) {
                ids.add(EventId.of(ledger, random.nextInt(1 << 20), random.nextInt(4096), random.nextLong(1L << 32)));
            }
            ids.forEach(id -> events.add(event(ledger, id.toString())));
            // An id of another ledger, one that is not padded, one of another form, and one that was derived for want
            // of any.
            List.of(
                            EventId.of(7, 1, 0, 0).toString(),
                            (ledger << 32) + "-5",
                            "it's é " + ledger,
                            "v2:" + ledger + "::0:0:ab")
                    .forEach(key -> events.add(event(ledger, key)));
        }
        Collections.shuffle(events, random);
        return events;
    }

    private RawEvent event(long ledger, String key) {
        boolean sound = random.nextBoolean();
        return new RawEvent(
                CONTRACT,
                key,
                EventId.parse(key),
                ledger,
                random.nextInt(5) == 0 ? null : Instant.ofEpochSecond(random.nextInt(Integer.MAX_VALUE)),
                random.nextBoolean() ? DigestUtils.sha256Hex(key) : any(ODD_HASHES),
                sound || random.nextBoolean(),
                sound
                        ? PAY.topics()
                        : random.ints(random.nextInt(4)).mapToObj(n -> xdr()).toList(),
                sound ? PAY.value() : xdr());
    }

    private String xdr() {
        byte[] bytes = new byte[any(SIZES)];
        random.nextBytes(bytes);
        return random.nextBoolean() ? any(ODD_XDR) : Base64.getEncoder().encodeToString(bytes);
    }

    private <T> T any(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    @ParameterizedTest
    @EnumSource
    void anyEventComesBackFromItsRowAndFromItsViewAsItWas(Dialect dialect, @TempDir Path dir) {
        try (World world = new World(dir, dialect, new MovableClock());
                Database database = Stored.migrate(world.config())) {
            world.withoutMimir();
            world.write("contracts/own.yaml", "id: " + CONTRACT + "\nevents: {pay: {value: bare, fields: {n: u32}}}");
            Catalog catalog = Alerts.definitions(world.config()).forTool();
            Watch watch = catalog.watch(CONTRACT).orElseThrow();
            long id = Stored.watch(database, CONTRACT);
            Writer writer = Stored.writer(database);
            List<StoredEvent> given = events().stream()
                    .map(raw -> StoredEvent.of(id, watch.schema().decode(raw)))
                    .toList();
            List<StoredEvent> stored = writer.get(sql -> {
                TableStates.settle(sql, id, watch.allTables(), 1, true, Instant.EPOCH);
                List<StoredEvent> rows = Stored.store(sql, given);
                new Fold(sql, id, watch.schema(), watch.allTables(), Set.of("pay"))
                        .add(reader -> rows, new Changes(List.of()));
                return rows;
            });

            assertThat(Stored.all(database)).isEqualTo(stored);
            assertThat(EventLog.find(database, id, given)).isEqualTo(stored);

            List<StoredEvent> paged = new ArrayList<>();
            for (Place after = new Place(0, ""); after != null; ) {
                EventSlice slice = EventSlice.read(
                        database, after.past(EventLog.of(id), "ledger", true), Place.order("ledger", true), 7, 100_000);
                paged.addAll(slice.events());
                // As a cursor has it.
                after = slice.more()
                        ? new Place(
                                slice.last().raw().ledger(), slice.last().raw().key())
                        : null;
            }
            assertThat(paged)
                    .isEqualTo(stored.stream()
                            .sorted(Comparator.comparing(StoredEvent::place))
                            .toList());
            assertThat(paged.stream()
                            .map(StoredEvent::raw)
                            .filter(raw -> raw.id() != null && raw.id().ledger() == raw.ledger())
                            .map(RawEvent::id))
                    .isSorted();

            new ViewKeeper(writer, () -> Optional.of(catalog), Ops.of(world.config(), new MovableClock())).keep();
            String second = dialect == Dialect.SQLITE ? "unixepoch(closed_at)" : "extract(epoch from closed_at)";
            assertThat(database.read(Query.of("select *, " + second + " as seconds from own_pay")))
                    .extracting(
                            row -> row.text("id"),
                            row -> row.text("contract_id"),
                            row -> row.number("ledger"),
                            row -> row.numberOrNull("seconds"),
                            row -> row.text("tx_hash"))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(stored.stream()
                            .map(StoredEvent::raw)
                            .filter(raw -> raw.topics().equals(PAY.topics()) && !Observed.is(raw))
                            .map(raw -> tuple(
                                    raw.key(),
                                    CONTRACT,
                                    raw.ledger(),
                                    raw.closedAt() == null
                                            ? null
                                            : raw.closedAt().getEpochSecond(),
                                    raw.txHash()))
                            .toList());
        }
    }

    /** With another digest, a look-up would miss every event that is already stored. */
    @Test
    void aSubjectsDigestIsTheOneThatStoredRowsHave() {
        assertThat(StoredEvent.subjectOf("7")).isEqualTo(8719647946811673143L);
    }

    /** A search by hash ignores case, so both spellings must have the same bytes. */
    @Test
    void aHashInCapitalsComesBackInLowerCase() {
        String hash = DigestUtils.sha256Hex("any");
        assertThat(TxHash.text(TxHash.stored(hash.toUpperCase(Locale.ROOT)))).isEqualTo(hash);
    }
}
