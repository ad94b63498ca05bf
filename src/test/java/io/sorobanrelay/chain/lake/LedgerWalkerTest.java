package io.sorobanrelay.chain.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Filters;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.walk.BatchInput;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.lake.walk.LedgerWalker;
import io.sorobanrelay.chain.lake.walk.Sieve;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.rpc.EventPageReader;
import io.sorobanrelay.chain.rpc.EventQuery;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Calls;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.MovableClock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.StrKey;

class LedgerWalkerTest {
    private static final String CONTRACT = Vals.contract("walked");
    private static final long LEDGER = 5000;

    private static final Sieve STATE = Sieve.of(
            new Selection(List.of(), List.of(), true, false, new Selection.State(true, true, any -> true)),
            Network.MAINNET);

    private final Unpacker unpacker = new Unpacker();
    private final BatchInput in = new BatchInput(unpacker);

    @AfterEach
    void close() {
        unpacker.close();
    }

    private List<RawEvent> walk(byte[] file, long ledger, Sieve sieve) {
        unpacker.open(() -> Channels.newChannel(new ByteArrayInputStream(file)));
        in.rewind();
        // The batch's first and last ledgers, and their count.
        IntStream.range(0, 3).forEach(any -> in.int32());
        List<RawEvent> events = LedgerWalker.walk(in, ledger, sieve).events();
        in.requireEnd();
        return events;
    }

    private List<RawEvent> walk(byte[] xdr) {
        return walk(MockLake.compress(xdr), LEDGER, Sieve.OPEN);
    }

    private List<RawEvent> recorded(Sieve sieve) throws IOException {
        return Captures.ledgerFiles().entrySet().stream()
                .flatMap(file -> walk(file.getValue(), file.getKey(), sieve).stream())
                .toList();
    }

    private static List<RawEvent> fromTheRpc() throws IOException {
        return fromTheRpc(Captures.ledgerEvents());
    }

    private static List<RawEvent> fromTheRpc(List<JsonNode> events) throws IOException {
        ObjectNode reply = Json.object().put("latestLedger", 70_000_000);
        reply.putArray("events").addAll(events);
        try (JsonParser parser = Json.MAPPER.createParser(Json.bytes(reply))) {
            parser.nextToken();
            return new EventPageReader(new EventQuery(Filters.EVERYTHING, new Position.FromLedger(1), null, 10_000))
                    .read(parser)
                    .events();
        }
    }

    @Test
    void theRecordedLedgersGiveExactlyWhatTheRpcDoes() throws IOException {
        assertThat(Captures.ledgerFiles()).hasSize(5);
        assertThat(recorded(Sieve.OPEN)).hasSize(2173).isEqualTo(fromTheRpc());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void withAHeaderOfProtocol30TheyGiveWhatRpc30Does(int valueCase) throws IOException {
        List<RawEvent> events = new ArrayList<>();
        for (var file : Captures.ledgerFiles().entrySet()) {
            byte[] xdr = Captures.withProtocol30Header(Captures.decompress(file.getValue()), valueCase);
            events.addAll(walk(MockLake.compress(xdr), file.getKey(), Sieve.OPEN));
        }
        List<JsonNode> unmarked = Captures.ledgerEvents();
        unmarked.forEach(event -> ((ObjectNode) event).remove("inSuccessfulContractCall"));
        assertThat(events).hasSize(2173).isEqualTo(fromTheRpc(unmarked));
    }

    @Test
    void aSieveBuildsEveryWantedEventAndLittleElse() throws IOException {
        List<RawEvent> all = fromTheRpc();
        Set<String> contracts = all.stream()
                .map(RawEvent::contractId)
                .distinct()
                .skip(3)
                .limit(20)
                .collect(Collectors.toSet());
        assertThat(recorded(Sieve.of(new Selection(List.of(contracts), List.of()), Network.MAINNET)))
                .isNotEmpty()
                .isEqualTo(all.stream()
                        .filter(event -> contracts.contains(event.contractId()))
                        .toList());

        Function<RawEvent, Stream<String>> parties = event -> Stream.ofNullable(Movement.of(event))
                .flatMap(movement -> Stream.of(movement.from(), movement.to()))
                .flatMap(party ->
                        party instanceof ScVal.ScAddress address ? Stream.of(address.strkey()) : Stream.empty());
        Set<String> wallets = Stream.of("G", "C")
                .flatMap(kind -> all.stream()
                        .flatMap(parties)
                        .filter(address -> address.startsWith(kind))
                        .distinct()
                        .limit(5))
                .collect(Collectors.toSet());
        assertThat(wallets).hasSize(8);
        assertThat(recorded(Sieve.of(new Selection(List.of(), List.of(wallets)), Network.MAINNET)))
                .containsAll(all.stream()
                        .filter(event -> parties.apply(event).anyMatch(wallets::contains))
                        .toList())
                .hasSizeLessThan(all.size() / 3);
    }

    private static byte[] ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** With no topics. */
    private static byte[] event(int type, byte[] value) {
        return join(ints(0, 1), StrKey.decodeContract(CONTRACT), ints(type, 0, 0), value);
    }

    private static byte[] event(int n) {
        return event(1, ints(3, n));
    }

    private static byte[] transaction(int code, byte[] meta) {
        return join(ints(0), new byte[32 + 8], ints(code, 0, 0, 0), meta, ints(0));
    }

    /** The mock's empty ledger, with these in place of its count of none. */
    private static byte[] ledger(byte[]... transactions) {
        byte[] empty = new MockLake(new MockChain(Network.TESTNET, Clock.systemUTC())).batch(LEDGER, LEDGER);
        return join(
                Arrays.copyOf(empty, empty.length - 24), ints(transactions.length), join(transactions), new byte[20]);
    }

    private static byte[] holding(byte[] value) {
        return ledger(transaction(0, join(ints(4, 0, 0, 1, 0, 0, 1), event(1, value), new byte[16])));
    }

    /** The recorded ledgers have neither events in meta v3 nor any after a transaction. */
    @Test
    void eachPlaceInALedgerHasItsOwnIdsAndDiagnosticsAreNoEvents() {
        byte[] v3 = join(ints(3, 0, 0, 1, 0, 0, 1, 0, 2), event(1), event(2), ints(1, 1, 1), event(99));
        byte[] ofNoContract = ints(0, 0, 0, 0, 0, 1);
        byte[] v4 = join(
                ints(4, 0, 0, 2, 0, 0, 1),
                event(3),
                ints(0, 0, 3),
                ofNoContract,
                event(2, ints(1)),
                event(4),
                ints(0, 0, 4, 2),
                event(8),
                ints(1),
                event(5),
                ints(1),
                event(6),
                ints(0),
                event(0),
                ints(1, 1),
                event(98));
        byte[] failed = join(ints(4, 0, 0, 0, 0, 0, 2, 1), event(7), ints(2), event(9), ints(0));
        List<RawEvent> events = walk(ledger(transaction(0, v3), transaction(0, v4), transaction(-1, failed)));
        assertThat(events)
                .extracting(RawEvent::value)
                .isEqualTo(IntStream.range(0, 10)
                        .mapToObj(n -> ScEncoder.base64(Vals.u32(n)))
                        .toList());
        assertThat(events)
                .extracting(RawEvent::id)
                .containsExactly(
                        EventId.of(LEDGER, 0, 0, 0),
                        EventId.of(LEDGER, 1, 0, 0),
                        EventId.of(LEDGER, 1, 0, 1),
                        EventId.of(LEDGER, 2, 0, 0),
                        EventId.of(LEDGER, 2, 1, 2),
                        EventId.of(LEDGER, 2, 4095, 0),
                        EventId.of(LEDGER, 2, 4095, 1),
                        EventId.of(LEDGER, 3, 4095, 0),
                        EventId.of(LEDGER, 1_048_575, 0, 0),
                        EventId.of(LEDGER, 1_048_575, 0, 1));
        assertThat(events.stream().filter(event -> !event.inSuccessfulCall()))
                .containsExactly(events.get(7), events.get(9));
    }

    /** Of a persistent entry with a number as its key. */
    private static byte[] change(int kind, int key, int value) {
        byte[] entry = join(ints(1), StrKey.decodeContract(CONTRACT), ints(3, key, 1));
        return kind == 2 ? join(ints(kind, 6), entry) : join(ints(kind, 9, 6, 0), entry, ints(3, value, 0));
    }

    /** The recorded ledgers have no restore. Kinds 0 to 4 are created, updated, removed, state and restored. */
    @Test
    void restoresAreToldAndIdsDoNotDependOnTheOrderOfChanges() {
        List<List<byte[]>> entries = new ArrayList<>(List.of(
                List.of(change(4, 1, 5)),
                List.of(change(4, 2, 5), change(1, 2, 6)),
                List.of(change(4, 3, 5), change(2, 3, 0)),
                List.of(change(3, 4, 5), change(1, 4, 5)),
                List.of(change(0, 5, 7))));
        Supplier<List<RawEvent>> walked = () -> walk(
                MockLake.compress(ledger(transaction(
                        0,
                        join(
                                ints(4, 0, 0, 1, 0, 8),
                                join(entries.stream().flatMap(List::stream).toArray(byte[][]::new)),
                                new byte[20])))),
                LEDGER,
                STATE);
        List<RawEvent> events = walked.get();
        assertThat(events)
                .map(event -> Schema.none(CONTRACT).decode(event).content())
                .map(content -> ScJson.text(content.topics().get(2)) + " "
                        + ScJson.text(content.value()).replace("\"", ""))
                .containsExactly(
                        "1 {after:5,before:5,change:restored}",
                        "2 {after:6,before:5,change:updated}",
                        "3 {before:5,change:removed}",
                        "5 {after:7,change:created}");
        Collections.reverse(entries);
        assertThat(walked.get()).isEqualTo(events);
    }

    @Test
    void whatIsUnknownOrTooMuchIsNamed() {
        assertThatThrownBy(() -> walk(holding(ints(23))))
                .hasMessageContainingAll("SCVal has the case 23", "newer protocol");
        assertThatThrownBy(() -> walk(ledger(transaction(0, ints(5)))))
                .hasMessageContaining("TransactionMeta has the case 5");
        assertThatThrownBy(() -> walk(MockLake.compress(ledger()), LEDGER + 1, Sieve.OPEN))
                .hasMessage("its header is that of ledger 5000");
        assertThatThrownBy(() -> walk(holding(ints(13, -1)))).hasMessage("its XDR is cut short");
        assertThatThrownBy(() -> walk(join(ledger(), ints(0)))).hasMessage("bytes follow its last ledger");
        assertThatThrownBy(() -> walk(holding(join(ints(13, 2 << 20), new byte[2 << 20]))))
                .hasMessage("an event is over the limit of 1 MiB");
        IntFunction<byte[]> nested = depth ->
                holding(join(join(Collections.nCopies(depth, ints(16, 1, 1)).toArray(byte[][]::new)), ints(1)));
        assertThat(walk(nested.apply(500))).hasSize(1);
        assertThatThrownBy(() -> walk(nested.apply(50_000))).hasMessageContaining("nested more than");
        byte[] many = join(
                ints(4, 0, 0, 1, 0, 0, 100_000),
                join(Collections.nCopies(100_000, event(1)).toArray(byte[][]::new)),
                new byte[16]);
        assertThatThrownBy(() -> walk(ledger(transaction(0, many))))
                .hasMessage("its wanted events are over the limit of 16 MiB");
    }

    @Test
    void aBombIsRefusedAtTheLimit() {
        byte[] empty = ledger();
        // Its last list claims to go on for ever, and zeros are sound keys.
        byte[] head = MockLake.compress(join(Arrays.copyOf(empty, empty.length - 4), ints(-1)));
        byte[] bomb = join(
                head,
                join(Collections.nCopies(10_000, MockLake.compress(new byte[8 << 20]))
                        .toArray(byte[][]::new)));
        assertThatThrownBy(() -> walk(bomb, LEDGER, Sieve.OPEN))
                .hasMessageContaining("over the limit of 256 MiB a ledger");
    }

    @Test
    void aFileThatAsksForAHugeWindowIsRefused() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = new ZstdOutputStream(file).setLong(27)) {
            out.write(ledger());
            out.flush();
        }
        assertThatThrownBy(() -> walk(file.toByteArray(), LEDGER, Sieve.OPEN)).hasMessageContaining("too much memory");
    }

    /** Any damage to the file is found. Damage under a good checksum may give other events, but never another kind of failure. */
    private void fuzz(byte[] xdr, long ledger, int rounds) {
        byte[] file = MockLake.compress(xdr);
        List<RawEvent> sound = walk(file, ledger, Sieve.OPEN);
        Sieve wallets = Sieve.of(new Selection(List.of(), List.of(Set.of(CONTRACT))), Network.MAINNET);
        Random random = new Random(ledger);
        int refused = 0;
        for (int round = 0; round < rounds; round++) {
            byte[] cut = Arrays.copyOf(file, random.nextInt(file.length));
            assertThatThrownBy(() -> walk(cut, ledger, Sieve.OPEN)).isInstanceOf(LakeException.class);
            byte[] flipped = file.clone();
            flipped[random.nextInt(file.length)] ^= (byte) (1 << random.nextInt(8));
            Throwable failure = catchThrowable(
                    () -> assertThat(walk(flipped, ledger, Sieve.OPEN)).isEqualTo(sound));
            assertThat(failure == null || failure instanceof LakeException)
                    .as("round %d: %s", round, failure)
                    .isTrue();
            ByteBuffer edited = ByteBuffer.wrap(xdr.clone());
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                edited.putInt(
                        4 * random.nextInt(xdr.length / 4),
                        new int[] {0, 1, 2, -1, 16, 18, Integer.MAX_VALUE, Integer.MIN_VALUE, random.nextInt()}
                                [random.nextInt(9)]);
            }
            try {
                walk(
                        Zstd.compress(edited.array(), 1),
                        ledger,
                        List.of(wallets, Sieve.OPEN, STATE, STATE).get(round % 4));
            } catch (LakeException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(rounds / 10, rounds - 1);
    }

    @Test
    void aSmallLedgerSurvivesFuzzing() {
        MockChain chain = new MockChain(Network.TESTNET, new MovableClock());
        chain.close(
                LEDGER,
                IntStream.range(0, 5)
                        .mapToObj(n -> TokenScenario.transfer(CONTRACT, n))
                        .toList());
        MockCall write = Calls.write(CONTRACT, Observed.Durability.INSTANCE, Vals.u32(1), Vals.u32(2))
                .writing(Observed.Durability.TEMPORARY, Vals.u32(1), Vals.u32(2));
        chain.alsoCall(
                Calls.SENDER,
                List.of(
                        MockCall.of(CONTRACT, "outer", Vals.u32(1))
                                .calling(write)
                                .calling(write.failing(1)),
                        Calls.write(CONTRACT, Observed.Durability.TEMPORARY, Vals.u32(1), null)));
        fuzz(new MockLake(chain).batch(LEDGER, LEDGER), LEDGER, 4000);
    }

    @Test
    void theRecordedLedgersSurviveFuzzing() throws IOException {
        for (var file : Captures.ledgerFiles().entrySet()) {
            fuzz(Captures.decompress(file.getValue()), file.getKey(), 30);
        }
    }
}
