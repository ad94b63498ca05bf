package io.sorobanrelay.chain.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockLake;
import io.sorobanrelay.mock.TokenScenario;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.LakeServer;
import io.sorobanrelay.support.MovableClock;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LakeTest {
    private static final String CONTRACT = Vals.contract("lake");

    private final MockChain chain = new MockChain(Network.TESTNET, new MovableClock());
    private final List<String> errors = new ArrayList<>();
    private Ranges read = Ranges.NONE;

    @TempDir
    Path dir;

    private static Lake lake(String address) {
        return LakeSettings.lake(Configs.of("HISTORY_URL=" + address).check(), Network.TESTNET, new MovableClock())
                .orElseThrow();
    }

    private void close(long first, long last, int each) {
        LongStream.rangeClosed(first, last)
                .forEach(ledger -> chain.close(ledger, Collections.nCopies(each, TokenScenario.transfer(CONTRACT, 0))));
    }

    /** The ledger of each event. */
    private List<Long> read(String address, Ranges ledgers) {
        Lake lake = lake(address);
        List<Long> events = new ArrayList<>();
        try (LakeReader reader = new LakeReader(lake, lake.layout())) {
            reader.begin(ledgers, Selection.EVERYTHING);
            while (reader.hasNext()) {
                try {
                    LakeReader.Part part = reader.next();
                    read = read.plus(part.ledgers());
                    part.events().forEach(event -> events.add(event.ledger()));
                } catch (LakeException e) {
                    errors.add(e.getMessage());
                    if (e.kind() == LakeException.Kind.DOWN) {
                        break;
                    }
                }
            }
        }
        return events;
    }

    @Test
    void filesHaveTheNamesOfTheStandard() {
        assertThat(new LakeLayout(1, 64_000).names(63_092_990))
                .containsExactly(
                        "FC3E15FF--63040000-63103999/FC3D4701--63092990.xdr.zst",
                        "FC3E15FF--63040000-63103999/FC3D4701--63092990.xdr.zstd");
        assertThat(new LakeLayout(2, 8).names(18)).startsWith("FFFFFFEF--16-31/FFFFFFED--18-19.xdr.zst");
        assertThat(new LakeLayout(1, 1).names(2)).startsWith("FFFFFFFD--2.xdr.zst");
        assertThat(new LakeLayout(64, 1).names(0)).contains("FFFFFFFF--0-63.xdr.zst", "FFFFFFFD--2-63.xdr.zst");
    }

    @Test
    void anAddressIsAUrlABucketOrAFolder() {
        assertThat(LakeSettings.address("S3://aws-public-blockchain/v1.1/stellar/ledgers/pubnet"))
                .hasToString("https://aws-public-blockchain.s3.amazonaws.com/v1.1/stellar/ledgers/pubnet");
        assertThat(LakeSettings.address("s3://my.lake")).hasToString("https://s3.amazonaws.com/my.lake");
        assertThat(Path.of(LakeSettings.address("file:///srv/my lake"))).isEqualTo(Path.of("/srv/my lake"));
        assertThat(Path.of(LakeSettings.address("./lake")))
                .isEqualTo(Path.of("lake").toAbsolutePath());
        for (String mistyped :
                List.of("gs://bucket/ledgers", "\"https://lake.example/KEY\"", "lake.example/?key=KEY")) {
            assertThatThrownBy(() -> LakeSettings.address(mistyped))
                    .hasMessageContaining("by its https address")
                    .hasMessageNotContaining("KEY");
        }
        assertThatThrownBy(lake("lake.example/KEY")::layout)
                .hasMessageContaining("no folder")
                .hasMessageNotContaining("KEY");
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 16", "2, 8", "7, 3", "64, 1"})
    void anyLayoutGivesTheLedgersThatAreAskedForAndFetchesEachFileOnce(int batch, int partition) {
        close(2, 200, 1);
        try (LakeServer server = new LakeServer(new MockLake(chain, batch, partition)::file)) {
            server.query = "sig=a%2Fb";
            Ranges wanted = Ranges.of(1, 9).plus(Ranges.of(11, 11)).plus(Ranges.of(60, 130));
            assertThat(read(server.url() + "/?sig=a%2Fb", wanted))
                    .isEqualTo(
                            World.ids(2, 200).stream().filter(wanted::contains).toList());
            assertThat(read).isEqualTo(wanted);
            assertThat(server.reads()).containsOnly(1);
        }
    }

    @Test
    void aFolderMayHaveEitherEndingAndWhatItLacksIsNamed() throws IOException {
        close(10, 14, 1);
        MockLake lake = new MockLake(chain, 1, 1);
        Files.write(dir.resolve(".config.json"), lake.file(".config.json").orElseThrow());
        for (long ledger : List.of(10L, 11L, 13L, 14L)) {
            Files.write(
                    dir.resolve(lake.nameOf(ledger) + (ledger % 2 == 0 ? "d" : "")),
                    lake.file(lake.nameOf(ledger == 13 ? 14 : ledger)).orElseThrow());
        }
        assertThat(read(dir.toString(), Ranges.of(10, 14))).containsExactly(10L, 11L, 14L);
        assertThat(errors)
                .containsExactly(
                        "FFFFFFF3--12.xdr.zst is not there",
                        "FFFFFFF2--13.xdr.zst cannot be read at ledger 13: it says that it holds 1 ledger, from 14 to 14");
    }

    @Test
    void throttlingIsWaitedOutAndAFileThatAlwaysFailsHoldsUpNoOther() {
        close(100, 399, 1);
        MockLake lake = new MockLake(chain);
        try (LakeServer server = new LakeServer(lake::file)) {
            server.status = name -> name.contains("--250.")
                    ? 500
                    : name.contains("--251.") ? 403 : name.contains("0.xdr") && server.asked.get(name) < 3 ? 503 : 200;
            assertThat(read(server.url(), Ranges.of(100, 399))).hasSize(298).isSorted();
            assertThat(errors)
                    .containsExactly(
                            lake.nameOf(250) + " cannot be fetched: HTTP 500",
                            lake.nameOf(251) + " is not there (HTTP 403)");
        }
    }

    @Test
    void aLakeThatGoesDownIsNotTakenForItsFiles() {
        close(100, 399, 1);
        try (LakeServer server = new LakeServer(new MockLake(chain)::file)) {
            server.status = name -> server.asked.size() > 5 ? 502 : 200;
            assertThat(read(server.url(), Ranges.of(100, 399))).hasSizeLessThan(5);
            assertThat(errors).singleElement().asString().contains("does not answer", "HTTP 502");
        }
    }

    @Test
    void noPartOfALargeBatchIsGivenBeforeItsChecksumHasPassed() {
        close(64, 191, 100);
        MockLake lake = new MockLake(chain, 64, 1);
        try (LakeServer server = new LakeServer(lake::file)) {
            byte[] file = lake.file(lake.nameOf(64)).orElseThrow();
            file[file.length - 1] ^= 1;
            server.replaced.put(lake.nameOf(64), file);
            assertThat(read(server.url(), Ranges.of(64, 191))).hasSize(6400);
            assertThat(read).isEqualTo(Ranges.of(128, 191));
            assertThat(errors).singleElement().asString().contains(lake.nameOf(64), "checksum");
        }
    }

    @Test
    void aFileOverItsShareIsFetchedAloneAndOneOverTheLimitIsRefused() {
        close(100, 299, 1);
        MockLake lake = new MockLake(chain);
        try (LakeServer server = new LakeServer(lake::file)) {
            byte[] sound = lake.file(lake.nameOf(200)).orElseThrow();
            // A frame that zstd passes over.
            server.replaced.put(
                    lake.nameOf(200),
                    ByteBuffer.allocate(sound.length + 8 + (3 << 20))
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put(sound)
                            .putInt(0x184D2A50)
                            .putInt(3 << 20)
                            .array());
            server.replaced.put(lake.nameOf(290), new byte[49 << 20]);
            assertThat(read(server.url(), Ranges.of(100, 299))).hasSize(199).contains(200L);
            assertThat(errors).singleElement().asString().contains(lake.nameOf(290), "is over");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Test SDF Network|Public Global Stellar Network|holds the network \"Public",
                "zstd|lz4|its compression is \"lz4\"",
                ":64000|:0|at least 1",
                "Batch\":1|Batch\":99999|from 1 to 10000",
                "{|<html>|is not JSON"
            })
    void aManifestThatDoesNotFitIsRefused(String part, String other, String cause) throws IOException {
        Files.writeString(
                dir.resolve(".config.json"),
                new String(new MockLake(chain).file(".config.json").orElseThrow(), UTF_8).replace(part, other));
        assertThatThrownBy(lake(dir.toString())::layout).hasMessageContainingAll("HISTORY_URL", cause);
        assertThatThrownBy(lake(dir.resolve("below").toString())::layout)
                .hasMessageContaining(".config.json is not there");
    }
}
