package io.sorobanrelay.release;

import static io.sorobanrelay.mock.Vals.account;
import static io.sorobanrelay.mock.Vals.address;
import static io.sorobanrelay.mock.Vals.i128;
import static io.sorobanrelay.mock.Vals.struct;
import static io.sorobanrelay.mock.Vals.text;
import static io.sorobanrelay.mock.Vals.u32;
import static io.sorobanrelay.mock.Vals.u64;
import static io.sorobanrelay.support.StreamHistory.MAX_I128;
import static io.sorobanrelay.support.StreamHistory.MAX_U64;
import static io.sorobanrelay.support.StreamHistory.entry;
import static io.sorobanrelay.support.World.MIMIR;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.ZERO;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.stellar.sdk.xdr.SCVal;

/** The settings and the chain that 0.1.0 was written with. Its ledgers must not change. */
final class History {
    static final String MOVED_CHAT = "-1009999999999";
    static final String STREAMS = Vals.contract("streams");
    static final String RETIRED_STREAMS = Vals.contract("retired streams");
    static final String TOKEN = Vals.contract("token");
    static final String AUCTION = Vals.contract("auction");
    static final String UNDEFINED = Vals.contract("undefined");

    /** So long that the amounts vested stand still while a test runs. */
    private static final long DECADE = Duration.ofDays(3650).toSeconds();

    private static final SCVal ANN = address(account("ann"));
    private static final SCVal BOB = address(account("bob"));
    private static final SCVal ASSET = text("USDC:" + account("issuer"));

    private final World world;
    private final MovableClock clock;
    private final StreamContract streams = new StreamContract(STREAMS);

    History(World world, MovableClock clock) {
        this.world = world;
        this.clock = clock;
        world.chain.storage().deploy(STREAMS, streams);
    }

    static void configure(World world, Receiver receiver) {
        world.set(
                "STREAM_CONTRACT_ID=" + STREAMS,
                "TELEGRAM_STREAM_CHAT_ID=-1005550002222",
                "TOKEN_CONTRACT_ID=" + TOKEN,
                "AUCTION_CONTRACT_ID=" + AUCTION,
                "WATCH_CONTRACT_IDS=" + UNDEFINED,
                "WEBHOOK_URL=" + receiver.url(),
                "WEBHOOK_SECRET=" + Receiver.SECRET,
                "INDEXER_BACKOFF_MAX_MS=1000");
    }

    void playAll() {
        beforeTheReset();
        whileDestinationsAnswer();
        whileDestinationsAreDown();
    }

    void beforeTheReset() {
        StreamContract retired = new StreamContract(RETIRED_STREAMS);
        world.chain.storage().deploy(RETIRED_STREAMS, retired);
        close(time -> List.of(
                retired.create(entry(500, 0, 0, 1), true),
                MockEvent.of(RETIRED_STREAMS, "withdrawn", List.of(), text("no recipient"))));
    }

    void whileDestinationsAnswer() {
        close(time -> List.of(
                MIMIR.claimCreated(1, "crypto"),
                MockEvent.of(UNDEFINED, "ping", List.of(u32(7)), text("pong")),
                MIMIR.marketCreated(3, "Will it rain on “Łódź” <today>?"),
                streams.create(entry(1000, time - DECADE, time - DECADE, time + DECADE - 3600), true),
                streams.create(entry(2000, 0, 0, 1), true),
                streams.create(
                        MAX_U64,
                        new StreamContract.Entry(account("bob"), account("ann"), TOKEN, MAX_I128, ZERO, ZERO, ONE),
                        true)));
        close(time -> List.of(
                MIMIR.claimCreated(2, "sports"),
                MockEvent.of(TOKEN, "mint", List.of(ANN, ASSET), i128(900_000_000)),
                MockEvent.of(TOKEN, "transfer", List.of(ANN, BOB, ASSET), i128(250_000_000)),
                MockEvent.of(TOKEN, "clawback", List.of(BOB, ASSET), i128(50_000_000)),
                MockEvent.of(AUCTION, "bid", List.of(u64(1), BOB), text("not an amount")),
                streams.withdraw(ZERO, TEN)));
    }

    /** The last stream's event has no schedule, so it can be applied only by reading the chain. */
    void whileDestinationsAreDown() {
        close(time -> List.of(
                MIMIR.claimCreated(3, "it's <b>&</b>"),
                MockEvent.of(AUCTION, "listed", List.of(u64(2), ANN), struct(Map.of("title", text("A clock")))),
                MockEvent.of(AUCTION, "bid", List.of(u64(2), BOB), i128(995_000_000)),
                MIMIR.claimCreated(4, "weather"),
                streams.create(entry(3000, time + DECADE, time + DECADE, time + 2 * DECADE), false)));
    }

    private void close(LongFunction<List<MockEvent>> events) {
        clock.advance(Duration.ofSeconds(5));
        world.chain.run(events);
    }
}
