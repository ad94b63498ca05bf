package io.sorobanrelay.ingest.projection;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Several projections as one. Each sees only what it follows. */
public record Projections(List<Projection> all) implements Projection {
    @Override
    public boolean follows(String contractId) {
        return all.stream().anyMatch(one -> one.follows(contractId));
    }

    /** No two follow one contract. */
    @Override
    public @Nullable Input read(DecodedEvent event) {
        for (Projection one : all) {
            if (one.follows(event.raw().contractId())) {
                return one.read(event);
            }
        }
        return null;
    }

    @Override
    public Outcome apply(Sql transaction, List<Input> events) {
        List<Query> writes = new ArrayList<>();
        Map<RawEvent, String> unapplied = new HashMap<>();
        List<Runnable> after = new ArrayList<>();
        for (Projection one : all) {
            List<Input> its = events.stream()
                    .filter(event -> one.follows(event.raw().contractId()))
                    .toList();
            Outcome outcome = its.isEmpty() ? null : one.apply(transaction, its);
            if (outcome instanceof Needs needs) {
                return new Needs(() -> new Projections(all.stream()
                        .map(other -> other.equals(one) ? needs.fetch().get() : other)
                        .toList()));
            } else if (outcome instanceof Applied applied) {
                writes.addAll(applied.writes());
                unapplied.putAll(applied.unapplied());
                after.add(applied.committed());
            }
        }
        return new Applied(writes, unapplied, () -> after.forEach(Runnable::run));
    }

    @Override
    public void gap(Sql transaction, String contractId) {
        all.stream().filter(one -> one.follows(contractId)).forEach(one -> one.gap(transaction, contractId));
    }

    @Override
    public void setAside(Sql transaction, String contractId, String label) {
        all.forEach(one -> one.setAside(transaction, contractId, label));
    }

    @Override
    public Optional<String> whyNotReady(Sql sql) {
        return all.stream().flatMap(one -> one.whyNotReady(sql).stream()).findFirst();
    }
}
