package io.sorobanrelay.event;

import io.sorobanrelay.common.Moment;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.SettingGroup;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.stellar.LedgerWindow;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Where;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongSupplier;

/** Deletes events past EVENT_RETENTION_DAYS. The high-water marks and derived state stay, so nothing is announced again. */
public final class Retention {
    public static final SettingGroup SETTINGS = new SettingGroup("Storage");
    public static final Setting<Integer> RETENTION_DAYS = SETTINGS.declare(
                    "EVENT_RETENTION_DAYS",
                    Parsers.count(0),
                    "Delete events this many days after their ledger closed. 0 keeps them all.")
            .byDefault(0);

    private static final int BATCH = 5000;
    private static final Duration EVERY = Duration.ofMinutes(10);

    /**
     * What each sink and table has dealt with. A table takes any event among pruned ledgers for one that it has counted. So nothing is pruned
     * while it is built or gains members, nor from the first ledger on that its watch has yet to read whole.
     */
    private static final String READERS = """
            (select watch, seq, 4294967296 as ledger, '' as event_id from sinks where followed
            union all select watch,
                case when ready and not exists (select 1 from contracts m where m.catches_up = watch) then folded_seq else 0 end,
                coalesce(last_event_ledger, 0), case when rpc_cursor like '%-4294967295' then rpc_cursor else '' end
            from table_states join contracts on contract_id = watch where table_states.followed
            union all select watch, 9223372036854775807, case when from_ledger > wanted_from then from_ledger else wanted_from end, ''
            from missing join contracts on contract_id = watch
            where to_ledger >= wanted_from and watch in (select watch from table_states where followed)) s""";

    /** A failed event is kept until it is dealt with, and any until its sinks and tables have it. One with no id is its own duplicate guard. */
    private static final String PRUNABLE =
            """
closed_at < ? and event_id not like 'v2:%' and not exists
(select 1 from failed_events f where f.contract_id = events.contract_id and f.event_id = events.event_id)
            and not exists (select 1 from @ where s.watch = events.contract_id and (s.seq < events.seq or UNREAD))
            and not exists (select 1 from @ cross join watch_events t where t.watch = s.watch and (t.seq > s.seq or UNREAD)
                and t.ledger = events.ledger and t.event_id = events.event_id and t.contract_id = events.contract_id)""".replace("@", READERS).replace("UNREAD", "(events.ledger >= s.ledger and events.event_id > s.event_id)");

    private final int days;
    private final Database database;
    private final LongSupplier epoch;
    private final Ops ops;
    private Moment notBefore = Moment.LONG_AGO;

    /** Where the pass under way ends; 0 between passes. */
    private long belowLedger;

    /** Where it has come to, so that what has to be kept is passed over once a pass. */
    private long fromLedger;

    public Retention(Config config, Database database, LongSupplier epoch, Ops ops) {
        this.days = config.get(RETENTION_DAYS);
        this.database = database;
        this.epoch = epoch;
        this.ops = ops;
    }

    /** History before this ledger is not wanted; 0 when all is. Days are counted at the pace of the RPC's ledgers. */
    public static long horizon(Config config, LedgerWindow rpc) {
        int days = config.get(RETENTION_DAYS);
        return days == 0 ? 0 : rpc.ledgerAgo(Duration.ofDays(days));
    }

    /** One batch, so that a page never waits long for the lock. */
    public void prune() {
        if (days == 0 || ops.moment().isBefore(notBefore)) {
            return;
        }
        Instant cutOff = ops.now().minus(Duration.ofDays(days));
        // Ledger order is time order, so a pass ends at the first event that is young enough.
        if (belowLedger == 0) {
            List<Row> young = database.read(
                    Query.of("select ledger from events where closed_at >= ? order by ledger limit 1", cutOff));
            belowLedger = young.isEmpty() ? Long.MAX_VALUE : young.get(0).number("ledger");
        }
        String oldest =
                "select " + PrunedEvents.COLUMNS + " from events where ledger >= ? and ledger < ? and " + PRUNABLE;
        List<Row> old =
                database.read(Query.of(oldest + " order by ledger limit ?", fromLedger, belowLedger, cutOff, BATCH));
        if (!old.isEmpty()) {
            database.transaction(sql -> {
                ControlTable.lockAsLeader(sql, epoch.getAsLong());
                // Again under the lock, since a sink or a table may have begun meanwhile.
                List<Long> seqs = old.stream().map(row -> row.number("seq")).toList();
                List<Row> still = sql.read(new Where()
                        .oneOf(sql.dialect(), "seq", seqs)
                        .and(PRUNABLE, cutOff)
                        .query("select " + PrunedEvents.COLUMNS + " from events", ""));
                return still.isEmpty() ? still : PrunedEvents.delete(sql, still);
            });
        }
        fromLedger = old.size() < BATCH ? 0 : old.get(BATCH - 1).number("ledger");
        if (old.size() < BATCH) {
            notBefore = ops.moment().plus(EVERY);
            belowLedger = 0;
        }
    }
}
