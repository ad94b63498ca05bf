package io.sorobanrelay.ingest.history;

import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.lake.Lake;
import io.sorobanrelay.chain.lake.LakeLayout;
import io.sorobanrelay.chain.lake.LakeReader;
import io.sorobanrelay.chain.lake.LakeSettings;
import io.sorobanrelay.chain.lake.walk.LakeException;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.rpc.RpcSource;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Ranges;
import io.sorobanrelay.platform.config.Config;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Holds a lake against the RPC. A network keeps its passphrase through a reset and then uses its ledger numbers again, so only the
 * hash of a ledger that both have can show that they hold the same chain.
 *
 * @param held the ledgers that the RPC has
 */
public record LakeCheck(Config config, Lake lake, LakeLayout layout, RpcPool rpc, LedgerWindow held) {
    /** A lake trails the RPC's tip, and the RPC's floor moves, so the ledgers at the very ends are tried last. */
    private static final int MARGIN = 10;

    /** From near the tip back to the floor, in steps that grow tenfold. */
    private List<Long> candidates() {
        return LongStream.concat(
                        LongStream.iterate(MARGIN, back -> back < held.latest() - held.oldest(), back -> back * 10)
                                .map(back -> held.latest() - back),
                        LongStream.of(held.oldest() + MARGIN, held.oldest(), held.latest()))
                .map(this::firstOfItsFile)
                .filter(ledger -> held.contains(ledger) && ledger >= LakeLayout.FIRST_LEDGER)
                .distinct()
                .boxed()
                .toList();
    }

    /** If the RPC has that one. Its hash can be read without a walk over others, which may be of a later protocol. */
    private long firstOfItsFile(long ledger) {
        long first = Math.max(LakeLayout.FIRST_LEDGER, layout.batchOf(ledger));
        return held.contains(first) ? first : ledger;
    }

    /**
     * Says why the lake may be read.
     *
     * @throws OperatorError if it holds another chain, or may
     * @throws LakeException if it is down
     */
    public String requireSameChain() {
        String obstacle = "it has no ledger in common with the RPC, which holds " + held;
        try (LakeReader reader = new LakeReader(lake, layout)) {
            for (long ledger : candidates()) {
                try {
                    if (reader.hashOf(ledger).equalsIgnoreCase(new RpcSource(rpc).hashOf(ledger))) {
                        return "its ledger " + ledger + " is the same as the RPC's";
                    }
                    throw refusal("its ledger " + ledger
                            + " is not the RPC's, so it holds another chain, such as the one from before a reset."
                            + " Testnet's lake has a new folder after each reset");
                } catch (LakeException e) {
                    if (e.isOfTheWholeLake()) {
                        throw e;
                    }
                    obstacle = e.kind() == LakeException.Kind.ABSENT ? obstacle : "its file " + e.getMessage();
                } catch (RpcException e) {
                    obstacle = String.valueOf(e.getMessage());
                    if (e.window().isEmpty()) {
                        break;
                    }
                }
            }
        }
        if (config.get(RpcSettings.NETWORK).equals(Network.MAINNET)) {
            return "it was not compared with the RPC, which is safe since Mainnet is never reset";
        }
        if (config.get(LakeSettings.TRUSTED)) {
            return "it was not compared with the RPC, and HISTORY_TRUSTED vouches for it";
        }
        throw refusal(
                "it may be from before a reset of the network, and HISTORY_TRUSTED is not set. It cannot be compared, since "
                        + obstacle);
    }

    /**
     * Reads the whole of a recent ledger. Empty if the lake has none that the RPC has.
     *
     * @throws LakeException if that ledger cannot be read
     */
    public Optional<LakeReader.Part> readRecent(Selection wanted) {
        try (LakeReader reader = new LakeReader(lake, layout)) {
            for (long ledger : candidates()) {
                try {
                    reader.begin(Ranges.of(ledger, ledger), wanted);
                    List<LakeReader.Part> parts = new ArrayList<>();
                    while (reader.hasNext()) {
                        parts.add(reader.next());
                    }
                    return parts.stream()
                            .filter(part -> part.ledgers().contains(ledger))
                            .findFirst();
                } catch (LakeException e) {
                    if (e.kind() != LakeException.Kind.ABSENT) {
                        throw e;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private OperatorError refusal(String why) {
        return new OperatorError("HISTORY_URL (" + lake + ") cannot be used: " + why);
    }
}
