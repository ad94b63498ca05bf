package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Movement;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.Feed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.stellar.sdk.xdr.SCVal;

class WalletsTest {
    private static final String TREASURY = Vals.account("treasury");
    private static final String PAYROLL = Vals.contract("payroll");
    private static final String STRANGER = Vals.account("stranger");
    private static final Asset USDC = new Asset("USDC", Vals.account("circle"));
    private static final String USDC_ID = USDC.contractId(Network.TESTNET);
    private static final String FAKE = Vals.contract("fake");
    private static final String SOLV = Vals.contract("solv");
    private static final String TELL = "\ndestinations: {chat: '" + World.CHAT + "'}\n";

    @TempDir
    Path dir;

    private Rig rig(Dialect dialect, String definition) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/treasury.yaml", definition + TELL);
        return rig;
    }

    private static MockEvent move(String token, String name, SCVal value, String... parties) {
        return MockEvent.of(
                token,
                name,
                Stream.concat(Stream.of(parties).map(Vals::address), Stream.of(Vals.text(USDC.name())))
                        .toList(),
                value);
    }

    private static SCVal usdc(long whole) {
        return Vals.i128(whole * 10_000_000);
    }

    private static List<String> firstLines(Rig rig) {
        return rig.posts.stream()
                .map(post -> post.text().lines().findFirst().orElseThrow())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void everyMovementIsStoredAndTheVerifiedOnesAreAnnounced(Dialect dialect) {
        try (Rig rig = rig(
                        dialect,
                        "wallets: [" + TREASURY + ", " + PAYROLL + "]\ntokens: {" + SOLV
                                + ": {decimals: 2, symbol: SOLV}}")
                .start()) {
            rig.emit(
                    move(USDC_ID, "mint", usdc(1_000_000), TREASURY),
                    move(USDC_ID, "burn", usdc(900_000), TREASURY),
                    move(USDC_ID, "transfer", usdc(5), TREASURY, PAYROLL),
                    move(USDC_ID, "clawback", usdc(1), STRANGER, PAYROLL),
                    move(FAKE, "transfer", usdc(7), STRANGER, TREASURY),
                    move(SOLV, "transfer", Vals.i128(250), STRANGER, TREASURY),
                    move(USDC_ID, "mint", usdc(1), TREASURY, STRANGER),
                    move(USDC_ID, "approve", usdc(1), TREASURY, STRANGER),
                    move(USDC_ID, "transfer", usdc(1), STRANGER, STRANGER));
            rig.settle();
            assertThat(rig.events("contract=treasury"))
                    .extracting(event -> Stream.of("/name", "/fields/direction", "/fields/verified", "/fields/asset")
                            .map(path -> event.at(path).asText())
                            .collect(Collectors.joining(" ")))
                    .containsExactly(
                            "mint in true " + USDC.name(),
                            "burn out true " + USDC.name(),
                            "transfer internal true " + USDC.name(),
                            "clawback out true " + USDC.name(),
                            "transfer in false " + FAKE,
                            "transfer in true " + SOLV);
            assertThat(rig.count("events")).isEqualTo(6);
            // What arrives and then what leaves, since the two take turns if the moving clock puts the chat behind.
            assertThat(firstLines(rig).stream().sorted(Comparator.comparing(line -> !line.contains("Received"))))
                    .zipSatisfy(
                            List.of(
                                    "Received 1000000.0000000 USDC (G",
                                    "Received 2.50 SOLV",
                                    "Sent 900000.0000000",
                                    "Moved 5.0",
                                    "Lost 1.0"),
                            (line, words) -> assertThat(line).contains(words));
        }
    }

    @Test
    void conditionsCountInEachTokensOwnDecimalsAndNamingVerifiedHearsTheRest() {
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        "wallets: " + TREASURY + "\ntokens: {" + SOLV + ": {decimals: 2, symbol: SOLV}}\n"
                                + "events: {transfer: {when: {amount: {atLeast: 2.5}}}, mint: {when: {verified: false}}}")
                .start()) {
            rig.emit(
                    move(SOLV, "transfer", Vals.i128(249), STRANGER, TREASURY),
                    move(SOLV, "transfer", Vals.i128(250), STRANGER, TREASURY),
                    move(USDC_ID, "transfer", Vals.i128(250), STRANGER, TREASURY),
                    move(USDC_ID, "mint", usdc(9), TREASURY),
                    move(FAKE, "mint", Vals.i128(9), TREASURY));
            rig.settle();
            assertThat(firstLines(rig))
                    .zipSatisfy(
                            List.of("2.50 SOLV", "9 base units of the unverified token"),
                            (line, words) -> assertThat(line).contains(words));
        }
    }

    @Test
    void anAssetIsKnownByItsContractIdTooAndANewFileTakesWhatTheRpcHasDropped() {
        String when = "\nevents: {transfer: {when: {asset: " + USDC_ID + "}}}";
        try (Rig rig = rig(Dialect.SQLITE, "wallets: " + TREASURY + when).start()) {
            rig.emit(
                    move(USDC_ID, "transfer", usdc(1), PAYROLL, TREASURY),
                    move(USDC_ID, "transfer", usdc(2), STRANGER, TREASURY));
            rig.settle();
            assertThat(rig.posts).hasSize(2);

            rig.chain.close(World.START + 5000, List.of());
            rig.settle();
            rig.chain.retain(100);
            rig.edit("payroll.yaml", "wallets: " + PAYROLL + TELL, "payroll");
            rig.until(() -> assertThat(rig.events("contract=payroll"))
                    .extracting(event -> event.at("/fields/direction").asText())
                    .containsExactly("out"));
            rig.settle();
            assertThat(rig.posts).hasSize(2);
        }
    }

    @Test
    void aMuxedAddressHearsOnlyWhatIsSentToItsId() {
        // SEP-23's example: this account, with the id 0.
        String account = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ";
        try (Rig rig = rig(
                        Dialect.SQLITE,
                        "wallets: MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUAAAAAAAAAAAACJUQ")
                .start()) {
            LongFunction<SCVal> memo = n -> Vals.struct(Map.of("amount", usdc(1), "to_muxed_id", Vals.u64(n)));
            rig.emit(
                    move(USDC_ID, "transfer", memo.apply(1), STRANGER, account),
                    move(USDC_ID, "transfer", memo.apply(0), STRANGER, account),
                    move(USDC_ID, "transfer", usdc(1), STRANGER, account));
            rig.settle();
            assertThat(rig.events(""))
                    .extracting(event -> event.at("/fields/to_muxed_id").asText())
                    .containsExactly("0");
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEventThatTwoDefinitionsWantIsStoredOnceAndTakenOnceByEach(Dialect dialect) throws Exception {
        try (Rig rig = rig(dialect, "wallets: " + TREASURY)) {
            rig.write("contracts/usdc.yaml", "extends: sep41-token\nid: " + USDC_ID + TELL);
            rig.start("EVENT_RETENTION_DAYS=1");
            try (Feed all = new Feed(rig.url() + "/events/stream");
                    Feed own = new Feed(rig.url() + "/events/stream?contract=treasury")) {
                rig.emit(move(USDC_ID, "transfer", usdc(3), STRANGER, TREASURY), move(FAKE, "burn", usdc(1), TREASURY));
                rig.settle();
                rig.until(() -> assertThat(List.of(all.events(), own.events())).allMatch(events -> events.size() == 2));
                assertThat(own.events())
                        .allMatch(event -> event.at("/fields/direction").isTextual());
            }
            assertThat(rig.events(""))
                    .extracting(event -> event.path("contract").asText())
                    .containsExactly("usdc", "treasury");
            assertThat(firstLines(rig)).hasSize(2).doesNotHaveDuplicates();

            rig.edit("late.yaml", "wallets: " + STRANGER + "\nstartLedger: " + World.START + TELL, "late");
            rig.until(() -> assertThat(rig.posts).hasSize(3));
            rig.restart().settle();
            assertThat(rig.events("contract=late"))
                    .singleElement()
                    .matches(event -> event.at("/fields/direction").asText().equals("out"));
            assertThat(rig.events("")).hasSize(2);
            assertThat(rig.posts).hasSize(3);

            rig.clock.advance(Duration.ofDays(2));
            rig.until(() -> assertThat(rig.count("events")).isZero());
        }
    }

    @Test
    void everyAssetEventOfTheRecordedLedgersIsVerifiedOnMainnetAndNoneOnTestnet() throws IOException {
        List<RawEvent> movements = Captures.ledgerEvents().stream()
                .map(event -> Events.at(1, 0, Captures.mock(event)))
                .filter(event -> Movement.of(event) != null)
                .toList();
        assertThat(movements).hasSizeGreaterThan(1000);
        for (Network network : List.of(Network.MAINNET, Network.TESTNET)) {
            Schema schema = Schema.of("all", new Wallets(Set.of(), Map.of(), network, false, List.of()));
            assertThat(movements)
                    .extracting(event -> ((DecodedEvent.Matched)
                                    schema.decode(event).reading())
                            .fields()
                            .get("verified"))
                    .containsOnly(new ScVal.ScBool(network.equals(Network.MAINNET)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 45, 10_000})
    void theCallsForALedgerAndTheReportsDoNotGrowWithWhatIsWatched(int count) {
        try (Rig rig = rig(Dialect.SQLITE, "wallets: ./wallets.txt")) {
            IntFunction<String> lines = kind -> IntStream.range(0, count)
                    .mapToObj(n -> kind == 0 ? Vals.account("wallet" + n) : Vals.contract("pool" + n))
                    .collect(Collectors.joining("\n"));
            rig.write("contracts/wallets.txt", lines.apply(0));
            rig.write("contracts/pools.txt", lines.apply(1));
            rig.write("contracts/pools.yaml", "ids: ./pools.txt");
            rig.start().untilCaughtUp();
            List<JsonNode> requests = new CopyOnWriteArrayList<>();
            rig.rpc.intercept((method, params, exchange) -> method.equals("getEvents") && !requests.add(params));
            long polls = rig.poller().path("cycles").asLong();
            for (int n = 0; n < 5; n++) {
                rig.emit(
                        move(USDC_ID, "transfer", usdc(1), STRANGER, Vals.account("wallet" + (count - 1 - n))),
                        MockEvent.of(Vals.contract("pool" + (count - 1 - n)), "sync", List.of(), usdc(1)),
                        move(USDC_ID, "transfer", usdc(1), STRANGER, STRANGER));
                rig.untilCaughtUp();
            }
            rig.settle();
            assertThat(rig.count("events")).isEqualTo(10);
            // The test's clock makes polls that find nothing as often as it likes. Each is one request.
            assertThat(requests.size() - (rig.poller().path("cycles").asLong() - polls))
                    .isLessThanOrEqualTo(5 * 3 + 1);
            assertThat(requests.stream()
                            .allMatch(params -> params.path("filters")
                                    .valueStream()
                                    .anyMatch(filter -> filter.has("topics") || filter.has("contractIds"))))
                    .as("narrower than the whole network")
                    .isEqualTo(count < 10_000);
            assertThat(rig.poller().path("targets")).hasSize(2);
            assertThat(rig.get("/health").body()).hasSizeLessThan(10_000);
            assertThat(rig.get("/metrics").body()).doesNotContain(Vals.contract("pool1"), Vals.account("wallet1"));
        }
    }
}
