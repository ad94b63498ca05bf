package io.sorobanrelay.ingest;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamEvent;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamFold;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Body;
import org.apache.camel.ExchangeProperty;
import org.jspecify.annotations.Nullable;

/** The stream mirror's steps in a page's transaction, and the chain read that may have to come before it. */
public final class MirrorSteps {
    private final @Nullable ChainStreams chain;
    private final StreamTable table;

    /** @param chain null while the mirror is off */
    public MirrorSteps(@Nullable ChainStreams chain, Dialect dialect) {
        this.chain = chain;
        this.table = new StreamTable(dialect, chain == null ? "" : chain.contractId());
    }

    public boolean hasStreamEvents(@ExchangeProperty("page") Page page) {
        page.fold = null;
        return page.fresh.stream().anyMatch(arrival -> arrival.streamEvent() != null);
    }

    public Query readStreams(@ExchangeProperty("page") Page page) {
        return table.select(
                events(page).stream().map(StreamEvent::streamId).distinct().toList());
    }

    public void fold(@Body List<Map<String, Object>> rows, @ExchangeProperty("page") Page page) {
        page.fold = new StreamFold(StreamTable.rows(Row.all(rows)), page.snapshots, events(page));
    }

    public boolean needsChain(@ExchangeProperty("page") Page page) {
        return page.fold != null && !page.fold.wanted().isEmpty();
    }

    public boolean isSettled(@ExchangeProperty("page") Page page) {
        return !needsChain(page);
    }

    public void readChain(@ExchangeProperty("page") Page page) {
        page.snapshots.putAll(
                requireNonNull(chain).read(requireNonNull(page.fold).wanted()));
    }

    public boolean hasChanges(@ExchangeProperty("page") Page page) {
        return page.fold != null && page.fold.hasChanges();
    }

    public Query saveStreams(@ExchangeProperty("page") Page page) {
        StreamFold fold = requireNonNull(page.fold);
        return table.save(fold.changed(), fold.changesParties());
    }

    public Query markChanged() {
        return StreamTable.markChanged();
    }

    private static List<StreamEvent> events(Page page) {
        return page.fresh.stream()
                .map(arrival -> arrival.streamEvent())
                .filter(Objects::nonNull)
                .toList();
    }
}
