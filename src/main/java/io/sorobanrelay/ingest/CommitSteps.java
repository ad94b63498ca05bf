package io.sorobanrelay.ingest;

import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.event.EventTable;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.table.Changes;
import io.sorobanrelay.table.Fold;
import io.sorobanrelay.table.Tabled;
import io.sorobanrelay.watch.WatchTable;
import java.time.Clock;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;

/** The commit route's steps, and those that come between two runs of it. */
public record CommitSteps(Supplier<Sql> transaction, LongSupplier epoch, MessageRenderer renderer, Clock clock) {
    public Query lock(@ExchangeProperty("page") DecodedPage page) {
        return ControlTable.reserve(
                transaction.get().dialect(), epoch.getAsLong(), page.events().size());
    }

    public CommitPlan plan(@Body List<Map<String, Object>> control, @ExchangeProperty("page") DecodedPage page) {
        ControlTable.requireLeader(control);
        Sql sql = transaction.get();
        List<Row> rows = sql.read(WatchTable.select(page.poll().ids()));
        Map<String, Long> revisions = new HashMap<>();
        for (Row row : rows) {
            revisions.put(row.text("contract_id"), row.number("revision"));
        }
        long lastSeq = new Row(control.get(0)).number("last_seq");
        CommitPlan.Marks marks = new CommitPlan.Marks(lastSeq, WatchTable.byId(rows), revisions, taken(sql, page));
        return CommitPlan.of(page, marks, renderer, sql, clock.instant());
    }

    private static Set<String> taken(Sql sql, DecodedPage page) {
        Set<String> taken = new HashSet<>();
        page.events().stream()
                .filter(CommitPlan.Marks::hasNoMark)
                .collect(Collectors.groupingBy(PageEvent::watchId))
                .forEach((id, events) -> {
                    List<RawEvent> raw = events.stream().map(PageEvent::raw).toList();
                    Set<String> has = events.get(0).track().watch().isGroup()
                            ? TakenEvents.keys(sql, id, raw)
                            : EventTable.storedKeys(sql, raw);
                    events.stream()
                            .filter(event -> has.contains(event.raw().globalKey()))
                            .forEach(event -> taken.add(event.key()));
                });
        return taken;
    }

    public List<Query> statements(@ExchangeProperty("plan") CommitPlan plan) {
        return plan.statements();
    }

    /** Once the page's events are in. */
    public void fold(@ExchangeProperty("plan") CommitPlan plan) {
        Map<String, Tabled> watches = new TreeMap<>();
        plan.page().poll().tracks().stream()
                .filter(track ->
                        !track.watch().tables().isEmpty() && !plan.statements().isEmpty())
                .forEach(track -> watches.put(track.watch().id(), track.watch().tabled()));
        watches.forEach((id, watch) -> Fold.stored(
                transaction.get(), watch, plan.page().tables().getOrDefault(id, new Changes(watch.tables()))));
    }

    public boolean needsChain(@ExchangeProperty("plan") CommitPlan plan) {
        return plan.outcome() instanceof Projection.Needs;
    }

    /** Gives the page to plan again. */
    public DecodedPage askChain(@ExchangeProperty("plan") CommitPlan plan) {
        DecodedPage page = plan.page();
        Projection knowing = ((Projection.Needs) plan.outcome()).fetch().get();
        return new DecodedPage(
                page.poll(), page.fetched(), page.events(), page.offered(), page.allowance(), page.tables(), knowing);
    }
}
