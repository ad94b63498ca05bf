package io.sorobanrelay.ingest.state;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.state.Entries;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Cells;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.extent.Extent;
import io.sorobanrelay.table.extent.QueryStanding;
import io.sorobanrelay.table.source.DueBalances;
import io.sorobanrelay.table.view.Commits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the table {@code balances} equal to the chain's own figures. It asks only for those that a movement, an edit or a gap has put in doubt. */
public final class BalancePoller {
    /** A token that is no Stellar asset must be asked once for each wallet. */
    private static final int SIMULATIONS_IN_A_TURN = 2;

    /** Public RPCs throttle bursts. */
    private static final int TURNS_AT_ONCE = 5;

    private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(10);
    private static final int WARNED_AFTER_LEDGERS = 12;

    private final Balances chain;
    private final Writer writer;
    private final Sql sql;
    private final Supplier<Map<Long, Track>> tracks;
    private final TokenReader tokens;
    private final Commits commits;
    private final Troubles troubles;
    private final Ops ops;
    private boolean hasMore;

    public BalancePoller(RpcPool rpc, Writer writer, Supplier<Map<Long, Track>> tracks, TokenReader tokens, Ops ops) {
        this.chain = new Balances(rpc);
        this.writer = writer;
        this.sql = writer.database();
        this.tracks = tracks;
        this.tokens = tokens;
        this.commits = new Commits(sql, ops.clock());
        this.troubles = new Troubles(Fault.BALANCES, ops);
        this.ops = ops;
    }

    public void poll() {
        int requests = 0;
        do {
            turn();
        } while (hasMore && ++requests < TURNS_AT_ONCE);
    }

    private void turn() {
        Map<Long, Track> inForce = tracks.get();
        if (!hasMore
                && inForce.values().stream()
                        .anyMatch(track -> track.watch().schema().wallets() != null)
                && !commits.isWorthALook()) {
            return;
        }
        hasMore = false;
        List<PolledRows> all = PolledRows.of(Polled.BALANCES, inForce, sql);
        List<String> late = new ArrayList<>();
        for (PolledRows table : all) {
            Wallets wallets = requireNonNull(table.track().watch().schema().wallets());
            StoredWatch row = WatchTable.get(sql, table.track().id());
            wallets.balances().stream()
                    .filter(asset -> wallets.asksDecimalsOf(asset)
                            && table.track().watch().schema().token(asset).isAwaited())
                    .forEach(tokens::ask);
            if (!follow(table, row, wallets) && !troubles.holdsBack(table.name())) {
                read(table, wallets);
            }
            table.noteFailure(writer, troubles.lasting(table.name()));
            if (DueBalances.oldest(sql, row.id()).stream()
                    .anyMatch(oldest -> oldest < row.readThrough().ledger() - WARNED_AFTER_LEDGERS)) {
                late.add("some balances are still being read, and may be out of date until then");
            }
        }
        ops.faults().set(Fault.LATE_BALANCES, Set.copyOf(late));
        troubles.report(what -> all.stream().anyMatch(table -> what.startsWith(table.name())));
    }

    /** Takes up an edit or a gap, and says whether there was one. The table's standing has what it was last brought in step with. */
    private boolean follow(PolledRows table, StoredWatch row, Wallets wallets) {
        String whole = row.jumps() + " " + wallets.balances() + " ";
        // The list is the track's. The row can be of an edit that is not in force here yet.
        String now = whole + table.track().stored().cohort() + " "
                + table.track().stored().digests().listed();
        String before = table.state().standing().inputs();
        if (now.equals(before)) {
            return false;
        }
        long cohort = before.startsWith(whole)
                ? Long.parseLong(before.substring(whole.length()).split(" ", 2)[0]) + 1
                : 0;
        table.write(writer, locked -> {
            locked.write(DueBalances.all(
                    row.id(), cohort, wallets.balances(), row.readThrough().ledger()));
            // The first two columns are the wallet and the asset.
            Where gone = new Where()
                    .and(
                            "(c0 in (select address from members where watch = ? and left_at is not null) or c1 not in ("
                                    + Query.marks(wallets.balances().size()) + "))",
                            Stream.<Object>concat(Stream.of(row.id()), wallets.balances().stream())
                                    .toArray());
            table.put(
                    locked,
                    List.of(),
                    locked
                            .read(gone.query(
                                    "select row_key from "
                                            + TableStates.made(locked, table.state())
                                                    .name(),
                                    ""))
                            .stream()
                            .map(one -> one.text(Relation.KEY))
                            .toList());
            locked.write(new QueryStanding(now, Extent.UNKNOWN, Set.of(), null, null)
                    .save(table.state().id()));
        });
        hasMore = true;
        return true;
    }

    private void read(PolledRows table, Wallets wallets) {
        long watchId = table.track().id();
        List<DueBalances.Due> due = DueBalances.next(sql, watchId, ops.now(), Entries.MAX_KEYS);
        if (due.isEmpty()) {
            if (!table.state().ready()) {
                table.write(writer, locked -> table.finish(locked, ops.now()));
            }
            return;
        }
        List<DueBalances.Due> unwanted = new ArrayList<>();
        List<DueBalances.Due> ofAssets = new ArrayList<>();
        List<DueBalances.Due> refused = new ArrayList<>();
        List<Balances.Balance> read = new ArrayList<>();
        int simulations = 0;
        for (DueBalances.Due one : due) {
            if (!wallets.addresses().contains(one.wallet())
                    || !wallets.balances().contains(one.asset())) {
                unwanted.add(one);
                continue;
            }
            String what = table.name() + " in " + one.asset();
            try {
                if (troubles.holdsBack(what)) {
                    refused.add(one);
                } else if (chain.asset(one.asset()).isPresent()) {
                    ofAssets.add(one);
                    troubles.succeeded(what);
                } else if (simulations++ < SIMULATIONS_IN_A_TURN) {
                    read.add(chain.ofToken(one.wallet(), one.asset()));
                    troubles.succeeded(what);
                }
            } catch (RpcException e) {
                troubles.failed(what, e);
                refused.add(one);
            }
        }
        if (!ofAssets.isEmpty()) {
            troubles.attempt(table.name(), () -> read.addAll(chain.ofAssets(ofAssets)));
        }
        List<DueBalances.Due> answered = read.stream()
                .map(one -> new DueBalances.Due(one.wallet(), one.asset(), one.ledger()))
                .toList();
        table.write(writer, locked -> {
            table.put(locked, changed(locked, table, read), List.of());
            locked.write(DueBalances.done(watchId, unwanted));
            locked.write(DueBalances.done(watchId, answered));
            // Any of these that is still due was answered by a node which has yet to see its movement.
            locked.write(DueBalances.putOff(watchId, answered, ops.now().plusSeconds(1)));
            locked.write(DueBalances.putOff(watchId, refused, ops.now().plus(AFTER_A_REFUSAL)));
        });
        hasMore = true;
    }

    /** A row keeps the ledger at which its balance was first seen, and never goes back to an earlier one's. */
    private static List<Cells> changed(Locked sql, PolledRows table, List<Balances.Balance> read) {
        List<Cells> rows =
                read.stream().map(balance -> table.row(balance.row())).toList();
        Map<String, Cells> stored = TableStates.made(sql, table.state())
                .find(sql, rows.stream().map(Cells::key).toList());
        return rows.stream()
                .filter(row -> Optional.ofNullable(stored.get(row.key()))
                        .map(Cells::json)
                        .filter(old -> old.path("balance").equals(row.json().path("balance"))
                                || old.path("ledger").asLong()
                                        > row.json().path("ledger").asLong())
                        .isEmpty())
                .toList();
    }
}
