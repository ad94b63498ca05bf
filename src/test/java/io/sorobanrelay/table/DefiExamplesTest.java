package io.sorobanrelay.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.TeamScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.EachDialect;
import io.sorobanrelay.support.Market;
import io.sorobanrelay.support.MoveModel;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Soroswap;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.stellar.sdk.xdr.SCVal;

/** The exchange, the oracle guard and the NFT's owners of data/examples, as they are written, each against a model. */
class DefiExamplesTest {
    private static final String ORACLE = Vals.contract("oracle");
    private static final String NFT = Vals.contract("nft");
    private static final Instant START = Instant.parse("2026-08-21T23:30:00Z");

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("relay.seed", 1));

    private Rig rig(Dialect dialect, String... files) throws IOException {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        for (String file : files) {
            rig.write("contracts/" + file, Files.readString(Path.of("data/examples", file)));
        }
        rig.set(
                "PRICES_CONTRACT_ID=" + ORACLE,
                "GUARDED_ORACLE_ID=" + ORACLE,
                "NFT_CONTRACT_ID=" + NFT,
                "SOROSWAP_FACTORY_ID=" + Soroswap.FACTORY,
                "SOROSWAP_START_LEDGER=" + World.START,
                "MAX_NOTIFICATIONS_PER_CYCLE=1000");
        return rig;
    }

    private static String percent(MoveModel.Fired fired) {
        return fired.to()
                .subtract(fired.from())
                .movePointRight(2)
                .divide(fired.from(), 2, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private record Coin(String id, int decimals, String symbol) {
        BigDecimal shown(long units) {
            return BigDecimal.valueOf(units, decimals);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // The model trades against them.
    private record Pair(String id, Coin first, Coin second, long[] reserves) {
        BigDecimal price() {
            return second.shown(reserves[1]).divide(first.shown(reserves[0]), 7, RoundingMode.HALF_EVEN);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theExchangeHasEachPairsPriceCandlesVolumeAndTvlAndTellsOfAMove(Dialect dialect) throws IOException {
        try (Rig rig = rig(dialect, "soroswap-factory.yaml", "exchange.yaml", "exchange-prices.yaml")) {
            Coin xlm = new Coin(rig.chain.storage().deploy(Asset.NATIVE, rig.chain.network()), 7, "XLM");
            Coin usd = new Coin(Soroswap.deployToken(rig.chain, "usd", 6, "USD"), 6, "USD");
            Coin own = new Coin(Soroswap.deployToken(rig.chain, "own", 2, "OWN"), 2, "OWN");
            List<Pair> pairs = List.of(
                    new Pair(Vals.contract("a"), xlm, usd, new long[] {4_000_000_000_000L, 100_000_000_000L}),
                    new Pair(Vals.contract("b"), own, xlm, new long[] {500_000, 70_000_000_000L}));
            rig.start()
                    .chain
                    .closeAt(
                            START,
                            pairs.stream()
                                    .map(pair -> Soroswap.newPair(
                                            pair.id(),
                                            pair.first().id(),
                                            pair.second().id()))
                                    .toList());
            Map<String, List<BigInteger>> candles = new TreeMap<>();
            Map<String, List<BigDecimal>> volumes = new TreeMap<>();
            Map<String, Long> closingCents = new HashMap<>();
            List<MoveModel.Value> prices = new ArrayList<>();
            for (int n = 1; n <= 60; n++) {
                Instant time = START.plusSeconds(61L * n);
                String day = time.toString().substring(0, 10);
                Pair pair = pairs.get(random.nextInt(2));
                long in = pair.reserves()[0] / (random.nextInt(6) == 0 ? 25 : 900);
                long out = pair.reserves()[1] / (pair.reserves()[0] / in + 1);
                pair.reserves()[0] += in;
                pair.reserves()[1] -= out;
                closingCents.put(day, 20L + random.nextInt(10));
                rig.closeAt(
                        time,
                        Soroswap.sync(pair.id(), pair.reserves()[0], pair.reserves()[1]),
                        TeamScenario.swap(pair.id(), Market.PAYEE, in, out),
                        Soroswap.quotes(ORACLE, Map.of(xlm.id(), closingCents.get(day), usd.id(), 100L)));
                candles.computeIfAbsent(
                                pair.id() + " " + Instant.ofEpochSecond(time.getEpochSecond() / 300 * 300),
                                any -> new ArrayList<>())
                        .add(pair.price().unscaledValue());
                volumes.computeIfAbsent(pair.id() + " " + day, any -> new ArrayList<>())
                        .add(pair.first().shown(in));
                prices.add(new MoveModel.Value(time.getEpochSecond(), pair.id(), pair.price()));
                if (n == 30) {
                    rig.restart();
                }
            }
            rig.settle();

            assertThat(rig.table("exchange/candles?limit=100"))
                    .startsWith("live")
                    .endsWith(candles.entrySet().stream()
                            .map(candle -> {
                                List<BigInteger> all = candle.getValue();
                                return candle.getKey() + " " + all.get(0) + " " + Collections.max(all) + " "
                                        + Collections.min(all) + " " + all.get(all.size() - 1);
                            })
                            .toArray(String[]::new))
                    .hasSize(candles.size() + 1);
            BigDecimal lumen = BigDecimal.valueOf(closingCents.get("2026-08-22"), 2);
            BigDecimal tvlOfA = xlm.shown(pairs.get(0).reserves()[0])
                    .multiply(lumen)
                    .add(usd.shown(pairs.get(0).reserves()[1]));
            BigDecimal tvlOfB = xlm.shown(2 * pairs.get(1).reserves()[1]).multiply(lumen);
            rig.until(() -> assertThat(rig.table("exchange/markets"))
                    .containsExactlyInAnyOrder(
                            "live",
                            pairs.get(0).id() + " XLM USD " + plain(pairs.get(0).price()) + " "
                                    + plain(tvlOfA.setScale(2, RoundingMode.HALF_UP)),
                            pairs.get(1).id() + " OWN XLM " + plain(pairs.get(1).price()) + " "
                                    + plain(tvlOfB.setScale(2, RoundingMode.HALF_UP))));
            rig.until(() -> assertThat(rig.table("exchange/daily"))
                    .containsExactlyElementsOf(Stream.concat(
                                    Stream.of("live"),
                                    volumes.entrySet().stream().map(day -> {
                                        BigDecimal sum =
                                                day.getValue().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
                                        BigDecimal dollars = sum.multiply(BigDecimal.valueOf(
                                                        closingCents.get(
                                                                day.getKey().split(" ", -1)[1]),
                                                        2))
                                                .setScale(2, RoundingMode.HALF_UP);
                                        return day.getKey() + " "
                                                + day.getValue().size() + " "
                                                + (day.getKey()
                                                                .startsWith(pairs.get(0)
                                                                        .id())
                                                        ? plain(dollars)
                                                        : "null");
                                    }))
                            .toList()));
            assertThat(rig.chat("@prices"))
                    .isNotEmpty()
                    .map(text -> text.lines().findFirst().orElseThrow())
                    .containsExactlyElementsOf(new MoveModel("change", 600, 5, true)
                            .fired(prices).stream()
                                    .map(fired -> "📊 The price of "
                                            + StrKeys.shorten(
                                                    prices.get(fired.index()).of()) + " moved " + percent(fired)
                                            + "%, from " + fired.from() + " to " + fired.to())
                                    .toList());
            rig.untilHealth(200);
        }
    }

    @ParameterizedTest
    @EachDialect
    void theOracleGuardTellsOfAJumpInAnyOneAsset(Dialect dialect) throws IOException {
        try (Receiver hook = new Receiver();
                Rig rig = rig(dialect, "oracle-guard.yaml")
                        .start("WEBHOOK_URL=" + hook.url(), "WEBHOOK_SECRET=" + Receiver.SECRET)) {
            Map<String, Long> cents = new TreeMap<>(Map.of("BTC", 60_000L, "USTRY", 106L, "XLM", 2500L));
            List<MoveModel.Value> prices = new ArrayList<>();
            for (int n = 0; n < 40; n++) {
                cents.replaceAll((asset, price) -> price + random.nextInt(-1, 2));
                if (n == 10 || n == 25) {
                    cents.put("USTRY", n == 10 ? cents.get("USTRY") * 100 : 106);
                    cents.computeIfPresent("XLM", (asset, price) -> price * 3 / 4);
                }
                Instant time = START.plusSeconds(300L * n);
                rig.closeAt(time, Soroswap.quotes(ORACLE, cents));
                cents.forEach((asset, price) -> prices.add(new MoveModel.Value(
                        time.getEpochSecond(),
                        asset,
                        BigDecimal.valueOf(price, 2).setScale(14, RoundingMode.UNNECESSARY))));
            }
            rig.settle();

            assertThat(rig.chat("@oracle_guard"))
                    .hasSize(4)
                    .map(text -> text.lines().findFirst().orElseThrow())
                    .containsExactlyElementsOf(new MoveModel("change", 900, 20, true)
                            .fired(prices).stream()
                                    .map(fired ->
                                            "🚨 " + prices.get(fired.index()).of() + " moved " + percent(fired)
                                                    + "% on oracle-guard, from " + fired.from() + " to " + fired.to())
                                    .toList());
            assertThat(hook.calls).extracting(Receiver.Call::id).hasSize(4).doesNotHaveDuplicates();
            assertThat(hook.calls.get(0).event().at("/fields/each/asset").asText())
                    .isEqualTo("USTRY");
            assertThat(hook.calls
                            .get(0)
                            .event()
                            .at("/window/change/each.price/percent")
                            .asDouble())
                    .isGreaterThan(9000);
            assertThat(Cli.run(
                                    rig,
                                    "check",
                                    dir.resolve("data/contracts/oracle-guard.yaml")
                                            .toString())
                            .succeeded()
                            .out())
                    .contains("jump would have fired 4 times", "nearest: it had 3 events, each.price from ");
        }
    }

    @ParameterizedTest
    @EachDialect
    void aBurntNftHasNoOwner(Dialect dialect) throws IOException {
        try (Rig rig = rig(dialect, "nft-owners.yaml").start()) {
            Map<Integer, String> rows = new TreeMap<>();
            for (int n = 0; n < 80; n++) {
                int token = random.nextInt(12);
                SCVal id = n % 2 == 0 ? Vals.u32(token) : Vals.struct(Map.of("token_id", Vals.u32(token)));
                SCVal from = Vals.address(rows.getOrDefault(token, Market.PAYEE).split(" ", -1)[0]);
                String to = Vals.account("collector" + random.nextInt(4));
                String name = !rows.containsKey(token) ? "mint" : random.nextInt(3) == 0 ? "burn" : "transfer";
                List<SCVal> topics = name.equals("mint")
                        ? List.of(Vals.address(to))
                        : name.equals("burn") ? List.of(from) : List.of(from, Vals.address(to));
                MockChain.Placed placed = rig.chain
                        .closeAt(START.plusSeconds(5L * n), List.of(MockEvent.of(NFT, name, topics, id)))
                        .get(0);
                rows.compute(
                        token,
                        (same, old) ->
                                name.equals("burn") ? null : to + " " + placed.closedAt() + " " + placed.txHash());
            }
            rig.settle();
            assertThat(rows.size()).isBetween(1, 11);
            assertThat(rig.table("nft-owners/owners"))
                    .containsExactlyElementsOf(Stream.concat(
                                    Stream.of("live"),
                                    rows.entrySet().stream().map(row -> row.getKey() + " " + row.getValue()))
                            .toList());
            rig.until(() -> assertThat(rig.count("sql_views where name = 'nft_owners_owners'"))
                    .isOne());
            assertThat(rig.count("nft_owners_owners")).isEqualTo(rows.size());
        }
    }
}
