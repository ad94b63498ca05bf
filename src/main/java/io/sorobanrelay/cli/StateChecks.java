package io.sorobanrelay.cli;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.ingest.state.Lifetimes;
import io.sorobanrelay.ingest.state.PresentState;
import io.sorobanrelay.ingest.watch.MemberTable;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The doctor's checks of what storage, calls, readings, balances and lifetimes need. */
record StateChecks(DoctorCommand doctor, ToolContext tools, LedgerWindow held) {
    private static final Duration SHORT_LIFE = Duration.ofDays(30);
    private static final int MOST_NAMED = 5;

    /** It has the walker look at every call, and builds none. */
    static final Selection CALLS = Selection.stateOf(Set.of());

    /** @param stored whether the database has the relay's tables, and so the contracts that have been discovered */
    void run(Catalog catalog, boolean stored) {
        if (catalog.watches().stream().anyMatch(watch -> watch.schema().readsLedgers())) {
            doctor.check(
                    "whole ledgers",
                    "Use an RPC that has getLedgers, or take `storage` and `calls` out of your definitions.",
                    () -> {
                        EventPage page = new Pages(tools.rpc, 1)
                                .ofLedgers(
                                        CALLS,
                                        new Position.FromLedger(Math.max(held.oldest(), held.latest() - 4)),
                                        held.latest());
                        untraced(catalog, "the RPC's ", page.untraced());
                        return "getLedgers answers. `storage` and `calls` download " + Pages.A_DAY_OF_LEDGERS;
                    });
        }
        for (Watch watch : catalog.watches()) {
            of(
                    watch,
                    (stored ? WatchTable.find(tools.database(), watch.key()) : Optional.<StoredWatch>empty())
                            .filter(any -> watch.scope().discovery() != null)
                            .map(row -> MemberTable.all(tools.database(), watch, row)
                                    .contracts())
                            .map(all -> Stream.concat(all.stream(), watch.scope().listed().stream())
                                    .collect(Collectors.toSet()))
                            .orElse(watch.scope().listed()));
        }
    }

    /** @param ledger 0 if every one had its diagnostics */
    void untraced(Catalog catalog, String whose, long ledger) {
        if (catalog.watches().stream()
                .anyMatch(watch -> !watch.schema().observed(Observed.CALL).isEmpty())) {
            StoredWatch.untraced(ledger).ifPresent(warning -> doctor.warn("calls", whose + warning));
        }
    }

    private void of(Watch watch, Set<String> members) {
        PresentState chain = new PresentState(tools.rpc, watch.schema(), members);
        for (EventSchema asked : members.isEmpty() ? List.<EventSchema>of() : chain.askable()) {
            doctor.check(
                    asked.name() + " of " + watch.source(),
                    "Check it against the contract's spec, which `relay add` drafts from.",
                    () -> {
                        List<RawEvent> answers = chain.of(asked);
                        for (RawEvent answer : answers) {
                            if (watch.schema().decode(answer).reading() instanceof DecodedEvent.Malformed malformed) {
                                throw new OperatorError("its answer does not fit: " + malformed.reason());
                            }
                        }
                        return answers.isEmpty() ? "does not exist now" : "answers";
                    });
        }
        if (watch.tables().stream().anyMatch(table -> table.is(Polled.BALANCES))) {
            doctor.check(
                    "balances of " + watch.source(),
                    "Check the tokens under `balances`.",
                    () -> Text.count(chain.rows(Polled.BALANCES).size(), "balance") + " read");
        }
        if (watch.schema().wallets() == null) {
            lifetimes(watch, members);
        }
    }

    private void lifetimes(Watch watch, Set<String> contracts) {
        try {
            List<Lifetimes.Lifetime> ending = Lifetimes.read(tools.rpc, held.pace(), watch.schema(), contracts).stream()
                    .filter(one -> one.left().compareTo(SHORT_LIFE) < 0)
                    .sorted(Comparator.comparing(Lifetimes.Lifetime::left))
                    .toList();
            ending.stream()
                    .limit(MOST_NAMED)
                    .forEach(one -> doctor.warn(
                            "lifetime of " + watch.source(),
                            "the " + one.entry() + " of " + one.contractId()
                                    + (one.liveUntil() == 0
                                            ? " is archived. Restore it with `stellar contract restore`"
                                            : " will be archived in about " + Text.span(one.left())
                                                    + ". Extend it with `stellar contract extend`")));
            if (ending.size() > MOST_NAMED) {
                doctor.warn(
                        "lifetime of " + watch.source(),
                        (ending.size() - MOST_NAMED) + " more have under 30 days left");
            }
        } catch (RpcException e) {
            doctor.warn("lifetime of " + watch.source(), "it cannot be read: " + tools.ops.describe(e));
        }
    }
}
