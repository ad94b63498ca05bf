package io.sorobanrelay.watch;

import io.sorobanrelay.contract.Movement;
import io.sorobanrelay.contract.Wallets;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.Selection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contracts or wallets that are being read for a watch: all of its own, or those that are catching up. */
public final class Members {
    private final Set<String> listed;
    private final Map<String, Long> discovered;
    private final @Nullable Wallets wallets;

    /** @param discovered each contract with the ledger of the event that named it */
    public Members(Watch watch, Set<String> listed, Map<String, Long> discovered) {
        Wallets all = watch.schema().wallets();
        this.listed = listed;
        this.discovered = discovered;
        this.wallets = all == null ? null : all.of(listed);
    }

    public static Members listedBy(Watch watch) {
        return new Members(watch, watch.scope().listed(), Map.of());
    }

    public static Selection selection(Collection<Members> all) {
        List<Set<String>> contracts = new ArrayList<>();
        List<Set<String>> wallets = new ArrayList<>();
        for (Members one : all) {
            (one.wallets == null ? contracts : wallets).add(one.listed);
            contracts.add(one.discovered.keySet());
        }
        return new Selection(contracts, wallets);
    }

    public int size() {
        return listed.size() + discovered.size();
    }

    public Stream<String> addresses() {
        return Stream.concat(listed.stream(), discovered.keySet().stream()).distinct();
    }

    public boolean has(String contractId) {
        return listed.contains(contractId) || discovered.containsKey(contractId);
    }

    public boolean isWallets() {
        return wallets != null;
    }

    /** @param movement what the event is, if it is one */
    public boolean includes(RawEvent event, @Nullable Movement movement) {
        if (wallets != null) {
            return movement != null && wallets.direction(movement) != null;
        }
        return listed.contains(event.contractId())
                || event.ledger() >= discovered.getOrDefault(event.contractId(), Long.MAX_VALUE);
    }

    public boolean includes(RawEvent event) {
        return includes(event, isWallets() ? Movement.of(event) : null);
    }
}
