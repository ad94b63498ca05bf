package io.sorobanrelay.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorRow;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamState;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A stream contract's history: a quarter creates, the rest withdrawals and a few cancels. More of it can be let out later. */
final class Streams implements History {
    static final List<String> ACCOUNTS =
            IntStream.range(0, 2000).mapToObj(n -> Vals.account("account" + n)).toList();
    static final String CONTRACT = Vals.contract("benchmark");
    static final Reads.Kind NEWEST = new Reads.Kind("/streams?limit=50", random -> "/streams?limit=50");
    static final Reads.Kind BY_SENDER =
            new Reads.Kind("/streams by sender", random -> "/streams?limit=50&sender=" + account(random));

    private static final long DAY = 86_400;

    final int later;
    final List<StreamState> first;
    final List<StreamState> all;
    private final StreamContract contract = new StreamContract(CONTRACT);
    private final Random random = new Random(1);
    private final int events;
    private final Pages pages;
    private final Baseline baseline;

    Streams(Path dir, int events, int later) throws IOException {
        this.events = events;
        this.later = later;
        pages = new Pages(CONTRACT, events + later);
        baseline = Baseline.in(dir, Baseline.STREAMS);
        try (Writer rows = Files.newBufferedWriter(baseline.events());
                Writer state = Files.newBufferedWriter(baseline.state())) {
            pages.add(events, this::call, rows);
            first = states();
            for (int id = 0; id < first.size(); id++) {
                StreamState one = first.get(id);
                state.write(Baseline.line(
                        id,
                        one.sender(),
                        one.recipient(),
                        one.token(),
                        one.total(),
                        one.withdrawn(),
                        one.start(),
                        one.end(),
                        one.cliff(),
                        one.cancelled()));
            }
        }
        pages.add(later, this::call, Writer.nullWriter());
        all = states();
    }

    private List<StreamState> states() {
        return IntStream.range(0, contract.streams().size())
                .mapToObj(id -> contract.streams().get(BigInteger.valueOf(id)))
                .map(model -> new StreamState(
                        model.sender,
                        model.recipient,
                        model.token,
                        model.total,
                        model.withdrawn,
                        model.start,
                        model.end,
                        model.cliff,
                        model.cancelled))
                .toList();
    }

    private Pages.Made call(long time) {
        int streams = contract.streams().size();
        if (streams == 0 || random.nextInt(4) == 0) {
            BigInteger start = BigInteger.valueOf(time - 30 * DAY + random.nextLong(32 * DAY));
            StreamContract.Entry stream = new StreamContract.Entry(
                    account(random),
                    account(random),
                    StreamHistory.TOKENS.get(random.nextInt(2)),
                    BigInteger.valueOf(1_000_000 + random.nextLong(1L << 40)),
                    start,
                    start,
                    start.add(BigInteger.valueOf(DAY + random.nextLong(90 * DAY))));
            return made(contract.create(stream, true), streams);
        }
        BigInteger id = BigInteger.valueOf(random.nextInt(streams));
        StreamContract.Entry stream = contract.streams().get(id);
        return made(
                random.nextInt(50) == 0 && !stream.cancelled
                        ? contract.cancel(id, time)
                        : contract.withdraw(
                                id,
                                stream.vestedAt(time).subtract(stream.withdrawn).shiftRight(2)),
                id.intValue());
    }

    private static Pages.Made made(MockEvent event, int stream) {
        return new Pages.Made(
                event,
                (id, hash) -> Baseline.line(
                        id, CONTRACT, id.ledger(), hash, stream, String.join(",", event.topics()), event.value()));
    }

    static String account(Random random) {
        return ACCOUNTS.get(random.nextInt(ACCOUNTS.size()));
    }

    @Override
    public String name() {
        return "stream events";
    }

    @Override
    public int events() {
        return events;
    }

    @Override
    public Pages pages() {
        return pages;
    }

    @Override
    public Baseline baseline() {
        return baseline;
    }

    @Override
    public void setUp(World world) {
        world.set("STREAM_CONTRACT_ID=" + CONTRACT, "INDEXER_START_LEDGER=" + World.START);
    }

    @Override
    public void check(World world, String url) {
        check(world, events, first);
    }

    void check(World world, int stored, List<StreamState> model) {
        assertThat(world.count("events")).isEqualTo(stored);
        assertThat(world.count("streams")).isEqualTo(model.size());
        StreamTable table = new StreamTable(world.database().dialect(), CONTRACT);
        for (int from = 0; from < model.size(); from += 20_000) {
            List<BigInteger> ids = LongStream.range(from, from + 20_000)
                    .mapToObj(BigInteger::valueOf)
                    .toList();
            for (MirrorRow row : table.read(world.database(), ids)) {
                assertThat(row.state()).isEqualTo(model.get(row.id().intValueExact()));
            }
        }
    }

    @Override
    public boolean isServed(World world, String url) {
        JsonNode page = World.json(world.request("GET", url + "/events?limit=1&address=" + ACCOUNTS.get(0))
                .body());
        return page.has("events") && !page.has("incomplete");
    }

    @Override
    public List<Reads.Kind> reads() {
        return List.of(NEWEST, BY_SENDER);
    }

    @Override
    public void checkReads(World world, String url) {
        checkReads(world, url, first);
    }

    void checkReads(World world, String url, List<StreamState> model) {
        Random chosen = new Random(model.size());
        String sender = account(chosen);
        BigInteger least = BigInteger.valueOf(chosen.nextLong(1L << 40));
        checkPage(world, url + "/streams?limit=50", model, stream -> true);
        checkPage(
                world,
                url + "/streams?limit=50&sender=" + sender,
                model,
                stream -> stream.sender().equals(sender));
        Predicate<StreamState> large = stream -> stream.total().compareTo(least) >= 0;
        assertThat(checkPage(world, url + "/streams?includeTotal=true&minAmount=" + least, model, large)
                        .path("total")
                        .asLong())
                .isEqualTo(model.stream().filter(large).count());
    }

    private static JsonNode checkPage(World world, String url, List<StreamState> model, Predicate<StreamState> wanted) {
        JsonNode page = World.json(world.request("GET", url).body());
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
