package io.sorobanrelay.serve.status;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Notices that this instance's definitions are not those that the leader has put in force, which would change if it took over. */
public final class DefinitionCheck {
    /** Every instance takes up an edit within five seconds, and files need not reach them all at once. */
    private static final Duration LEEWAY = Duration.ofSeconds(15);

    private static final int MOST_NAMED = 5;

    private final Supplier<Catalog> catalogs;
    private final ProgressCache progress;
    private final BooleanSupplier leading;
    private final Ops ops;
    private @Nullable Catalog compared;
    private Map<String, Digests> digests = Map.of();
    private Moment agreedAt;

    public DefinitionCheck(Supplier<Catalog> catalogs, ProgressCache progress, BooleanSupplier leading, Ops ops) {
        this.catalogs = catalogs;
        this.progress = progress;
        this.leading = leading;
        this.ops = ops;
        this.agreedAt = ops.moment();
    }

    public void look() {
        Set<String> differing = leading.getAsBoolean() ? Set.of() : differing();
        if (differing.isEmpty()) {
            agreedAt = ops.moment();
            ops.faults().clear(Fault.REPLICAS);
        } else if (ops.moment().since(agreedAt).compareTo(LEEWAY) > 0) {
            ops.faults()
                    .raise(
                            Fault.REPLICAS,
                            "this instance's definitions differ from those that the leader has put in force: "
                                    + differing.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                                    + ". Give every instance the same files and settings");
        }
    }

    private Set<String> differing() {
        Catalog catalog = catalogs.get();
        if (compared == null || !compared.isSameAs(catalog)) {
            digests = catalog.digests();
            compared = catalog;
        }
        Map<String, StoredWatch> inForce = progress.contracts().values().stream()
                .map(WatchProgress::stored)
                .filter(row -> row.isFollowed() && !row.digests().definition().isEmpty())
                .collect(Collectors.toMap(StoredWatch::key, row -> row));
        Set<String> names = new TreeSet<>();
        inForce.forEach((key, row) -> {
            if (catalog.watch(key)
                    .filter(watch -> row.digests()
                            .fixedPart(watch)
                            .equals(requireNonNull(digests.get(key)).fixedPart(watch)))
                    .isEmpty()) {
                names.add(row.name());
            }
        });
        catalog.watches().stream()
                .filter(watch -> !inForce.isEmpty() && !inForce.containsKey(watch.key()))
                .forEach(watch -> names.add(watch.source()));
        return names;
    }
}
