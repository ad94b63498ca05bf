package io.sorobanrelay.jar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Minio;
import io.sorobanrelay.support.Muxed;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.scval.Scv;

/** The packaged jar reads recorded Mainnet ledgers, made over as protocol 30 has them, from a real S3 server. */
@Tag("long")
class S3LakeIT {
    private static final String FOLDER = "v1.1/stellar/ledgers/pubnet";
    private static final String XLM = Asset.NATIVE.contractId(Network.MAINNET);
    private static final String TRANSFER = ScEncoder.base64(Scv.toSymbol("transfer"));

    @TempDir
    Path dir;

    @Test
    void backfillGivesExactlyTheirEvents() throws Exception {
        List<JsonNode> recorded = Captures.ledgerEvents();
        int stored = 0;
        try (Minio s3 = new Minio(dir.resolve("s3"))) {
            s3.makeBucket();
            // They lie millions of ledgers apart, so each is the whole history of a database of its own.
            for (var file : Captures.ledgerFiles().entrySet()) {
                long ledger = file.getKey();
                List<JsonNode> events = recorded.stream()
                        .filter(event -> event.path("ledger").asLong() == ledger)
                        .toList();
                byte[] xdr = Captures.withProtocol30Header(Captures.decompress(file.getValue()), 3);
                stored += backfill(s3, ledger, events.isEmpty() ? xdr : payAWAddress(xdr, events), events);
            }
        }
        assertThat(stored).isEqualTo(2173);
    }

    /** Makes a W address the recipient of the first transfer, in the ledger and in what is expected of it. */
    private static byte[] payAWAddress(byte[] xdr, List<JsonNode> events) {
        JsonNode transfer = events.stream()
                .filter(event -> event.at("/topic/0").asText().equals(TRANSFER))
                .findFirst()
                .orElseThrow();
        String before = body(transfer);
        events.stream()
                .filter(event -> body(event).equals(before))
                .forEach(event -> ((ArrayNode) event.path("topic")).set(2, Muxed.CONTRACT.topic()));
        return new String(xdr, ISO_8859_1).replace(before, body(transfer)).getBytes(ISO_8859_1);
    }

    /** Its topics and value as they lie in a ledger, with a character for each byte. */
    private static String body(JsonNode event) {
        return Stream.concat(event.path("topic").valueStream(), Stream.of(event.path("value")))
                .map(value -> new String(Base64.getDecoder().decode(value.asText()), ISO_8859_1))
                .collect(Collectors.joining());
    }

    /** Gives how many events it stored. */
    private int backfill(Minio s3, long ledger, byte[] xdr, List<JsonNode> events) throws Exception {
        MockChain chain = new MockChain(Network.MAINNET, Clock.systemUTC());
        chain.close(ledger + 2, List.of());
        chain.retain(1);
        MockLake mock = new MockLake(chain);
        for (String name : List.of(".config.json", mock.nameOf(ledger + 1))) {
            s3.put(FOLDER + "/" + name, mock.file(name).orElseThrow());
        }
        s3.put(FOLDER + "/" + mock.nameOf(ledger), MockLake.compress(xdr));

        try (World world = new World(
                        Files.createDirectory(dir.resolve("at" + ledger)), Dialect.SQLITE, Clock.systemUTC());
                MockRpc rpc = new MockRpc(chain, 0)) {
            world.withoutMimir();
            world.set(
                    "NETWORK=mainnet",
                    "STELLAR_RPC_URL=" + rpc.url(),
                    "HISTORY_URL=" + s3.bucketUrl() + "/" + FOLDER,
                    "START_LOOKBACK_LEDGERS=1");
            List<String> contracts = Stream.concat(
                            Stream.of(XLM),
                            events.stream()
                                    .map(event -> event.path("contractId").asText()))
                    .distinct()
                    .toList();
            world.write("contracts/all.yaml", "ids: " + contracts + "\nstartLedger: " + ledger);
            world.write("contracts/deposits.yaml", "wallets: " + Muxed.CONTRACT.address + "\nstartLedger: " + ledger);
            try (JarProcess backfill = JarProcess.jar(world.dir, world.env, "backfill")) {
                assertThat(backfill.exitCode()).as(backfill.err()).isZero();
                assertThat(backfill.out()).contains("To read from HISTORY_URL: 1 ledger,", "Nothing is missing.");
            }

            // An event that both definitions want has a row for each.
            List<RawEvent> rows = Stored.all(world.database()).stream()
                    .sorted(Comparator.comparing(StoredEvent::place))
                    .map(StoredEvent::raw)
                    .distinct()
                    .toList();
            assertThat(rows)
                    .containsExactlyElementsOf(
                            events.stream().map(S3LakeIT::expected).toList());
            assertThat(world.count("failed_events")).isZero();
            long paid = events.stream()
                    .filter(event -> event.at("/topic/2").asText().equals(Muxed.CONTRACT.topic()))
                    .count();
            assertThat(paid > 0).isEqualTo(!events.isEmpty());
            assertThat(world.count("deposits_transfer where \"to\" = '" + Muxed.CONTRACT.address + "'"))
                    .isEqualTo(paid);
            return rows.size();
        }
    }

    /** As RPC 30 gives it, with no mark on a failed transaction's fee. */
    private static RawEvent expected(JsonNode event) {
        String id = event.path("id").asText();
        return new RawEvent(
                event.path("contractId").asText(),
                id,
                EventId.parse(id),
                event.path("ledger").asLong(),
                Instant.parse(event.path("ledgerClosedAt").asText()),
                event.path("txHash").asText(),
                true,
                event.path("topic").valueStream().map(JsonNode::asText).toList(),
                event.path("value").asText());
    }
}
