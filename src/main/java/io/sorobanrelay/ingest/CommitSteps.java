package io.sorobanrelay.ingest;

import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.EventId;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.WatchTable;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** The commit route's steps, and those that come between two runs of it. */
public record CommitSteps(Supplier<Sql> transaction, LongSupplier epoch, Clock clock) {
    public Query lock(@ExchangeProperty("page") DecodedPage page) {
        return ControlTable.reserve(
                transaction.get().dialect(), epoch.getAsLong(), page.events().size());
    }

    public CommitPlan plan(@Body List<Map<String, Object>> control, @ExchangeProperty("page") DecodedPage page) {
        ControlTable.requireLeader(control);
        Sql sql = transaction.get();
        List<Row> rows = sql.read(WatchTable.select(page.poll().ids()));
        Map<String, EventId> told = new HashMap<>();
        rows.forEach(row -> told.compute(row.text("contract_id"), (id, none) -> WatchTable.toldThrough(row)));
        List<RawEvent> unordered = page.events().stream()
                .map(PageEvent::raw)
                .filter(raw -> raw.id() == null)
                .toList();
        long lastSeq = new Row(control.get(0)).number("last_seq");
        CommitPlan.Marks marks =
                new CommitPlan.Marks(lastSeq, WatchTable.byId(rows), told, EventTable.storedKeys(sql, unordered));
        return CommitPlan.of(page, marks, sql, clock.instant());
    }

    public List<Query> statements(@ExchangeProperty("plan") CommitPlan plan) {
        return plan.statements();
    }

    public boolean needsChain(@ExchangeProperty("plan") CommitPlan plan) {
        return plan.outcome() instanceof Projection.Needs;
    }

    /** Gives the page to plan again. */
    public DecodedPage askChain(@ExchangeProperty("plan") CommitPlan plan) {
        DecodedPage page = plan.page();
        Projection knowing = ((Projection.Needs) plan.outcome()).fetch().get();
        return new DecodedPage(page.poll(), page.fetched(), page.events(), page.allowance(), knowing);
    }
}
