package io.sorobanrelay.chain.lake;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A SEP-54 ledger lake. */
public final class Lake {
    private static final String MANIFEST = ".config.json";
    private static final int MAX_MANIFEST_BYTES = 64 << 10;
    /** A recent Mainnet ledger's file. */
    private static final long USUAL_BYTES = 140_000;

    final LakeFiles files;
    final ServiceClock clock;
    final Network network;

    Lake(LakeFiles files, Network network, ServiceClock clock) {
        this.files = files;
        this.network = network;
        this.clock = clock;
    }

    /** What reading so many ledgers from a lake amounts to. */
    public static String volume(long ledgers) {
        BigDecimal gigabytes = BigDecimal.valueOf(ledgers * USUAL_BYTES, 9)
                .round(new MathContext(2))
                .max(new BigDecimal("0.01"));
        return Text.count(ledgers, "ledger") + ", about "
                + gigabytes.stripTrailingZeros().toPlainString() + " GB at Mainnet's size";
    }

    /**
     * Reads its manifest afresh. No ledger can be read without the answer.
     *
     * @throws LakeException if it cannot be reached, or is not a lake of this network
     */
    public LakeLayout layout() {
        JsonNode manifest = manifest();
        String passphrase = manifest.path("networkPassphrase").asText("");
        JsonNode batch = manifest.path("ledgersPerBatch");
        JsonNode partition = manifest.path("batchesPerPartition");
        if (passphrase.isEmpty() || !batch.isInt() || !partition.isInt()) {
            throw refused(
                    "its " + MANIFEST + " is not JSON with networkPassphrase, ledgersPerBatch and batchesPerPartition");
        }
        if (!passphrase.equals(network.passphrase())) {
            throw refused("it holds the network \"" + Text.brief(passphrase, 100) + "\", but the settings name \""
                    + network.passphrase() + "\"");
        }
        if (!manifest.path("compression").asText("").equals("zstd")) {
            throw refused("its compression is \""
                    + Text.brief(manifest.path("compression").asText(""), 40) + "\", not zstd");
        }
        if (batch.asInt() < 1 || batch.asInt() > LakeLayout.MAX_LEDGERS_PER_BATCH || partition.asInt() < 1) {
            throw refused("its ledgersPerBatch must be from 1 to " + LakeLayout.MAX_LEDGERS_PER_BATCH
                    + ", and its batchesPerPartition at least 1");
        }
        return new LakeLayout(batch.asInt(), partition.asInt());
    }

    private JsonNode manifest() {
        try (ReadableByteChannel in =
                join(files.fetch(MANIFEST, MAX_MANIFEST_BYTES)).content().open()) {
            return Json.parseOrMissing(Channels.newInputStream(in).readNBytes(MAX_MANIFEST_BYTES));
        } catch (IOException e) {
            throw refused(Causes.describe(e));
        } catch (LakeException e) {
            String why = "its " + MANIFEST + " " + e.getMessage();
            throw e.kind() == LakeException.Kind.UNAVAILABLE
                    ? new LakeException(LakeException.Kind.DOWN, "the lake at " + this + " does not answer: " + why)
                    : refused(why + ". It must name the folder that holds that file, with any key that it needs");
        }
    }

    private LakeException refused(String why) {
        return new LakeException(LakeException.Kind.REFUSED, "HISTORY_URL (" + this + ") cannot be used: " + why);
    }

    static LakeFiles.Fetched join(CompletableFuture<LakeFiles.Fetched> fetch) {
        try {
            return fetch.get();
        } catch (ExecutionException e) {
            throw Causes.find(e, LakeException.class).orElseThrow(() -> new IllegalStateException(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LakeException(LakeException.Kind.DOWN, "interrupted");
        }
    }

    @Override
    public String toString() {
        return files.toString();
    }
}
