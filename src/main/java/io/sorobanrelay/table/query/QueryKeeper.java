package io.sorobanrelay.table.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.QueryInputs;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.WaitTable;
import io.sorobanrelay.platform.common.Backoff;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.Layout;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import io.sorobanrelay.table.extent.Extent;
import io.sorobanrelay.table.extent.QueryStanding;
import io.sorobanrelay.table.source.SqlQuery;
import io.sorobanrelay.table.view.Commits;
import io.sorobanrelay.table.view.ServedTable;
import io.sorobanrelay.table.view.View;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each table's query again when the views that it reads have changed. The queries take turns on one thread and one connection. */
public final class QueryKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(QueryKeeper.class);

    /** History and late tokens change the views while the chain's tip may stand still. */
    private static final Duration A_LEDGER = Duration.ofSeconds(5);

    private static final Backoff AFTER_A_FAILURE = new Backoff(A_LEDGER, Duration.ofMinutes(5));

    private static final Duration TO_MAKE_A_VIEW = Duration.ofMinutes(1);

    private final Writer writer;
    private final Database database;
    private final Supplier<Optional<Catalog>> inForce;
    private final Supplier<Map<Long, Track>> tracks;
    private final Commits commits;
    private final Ops ops;

    /** By watch, name and version, each query's last run in this process. */
    private final Map<String, Run> runs = new HashMap<>();

    /** By the same key, since when a query has waited for one of its views. */
    private final Map<String, Moment> waitingSince = new HashMap<>();

    /** @param failures in a row */
    private record Run(Moment at, long tip, int failures) {}

    /** The views that a query reads, as they are now. */
    private record Views(
            QueryStanding standing, long tip, @Nullable ServedTable unready) {}

    public QueryKeeper(Writer writer, Supplier<Optional<Catalog>> inForce, Supplier<Map<Long, Track>> tracks, Ops ops) {
        this.writer = writer;
        this.database = writer.database();
        this.inForce = inForce;
        this.tracks = tracks;
        this.commits = new Commits(database, ops.clock());
        this.ops = ops;
    }

    public void refresh() {
        Catalog catalog = inForce.get().orElse(null);
        List<Track> having = tracks.get().values().stream()
                .filter(track -> track.watch().tables().stream().anyMatch(table -> table.query() != null))
                .toList();
        if (catalog == null || (!having.isEmpty() && !commits.isWorthALook())) {
            return;
        }
        Set<String> wanted = new HashSet<>();
        List<String> failures = new ArrayList<>();
        for (Track track : having) {
            for (Table table : track.watch().tables()) {
                if (table.query() != null && !Thread.currentThread().isInterrupted()) {
                    wanted.add(key(track, table));
                    refresh(catalog, track, table)
                            .ifPresent(failure -> failures.add(
                                    track.watch().source() + ": the table " + table.name() + " " + failure));
                }
            }
        }
        runs.keySet().retainAll(wanted);
        waitingSince.keySet().retainAll(wanted);
        ops.faults().set(Fault.QUERIES, failures);
    }

    private static String key(Track track, Table table) {
        return track.id() + " " + table.name() + " " + table.version();
    }

    /** Gives why the table is out of date, if its query fails. */
    private Optional<String> refresh(Catalog catalog, Track track, Table table) {
        TableState state = TableStates.of(database, track.id()).stream()
                .filter(version -> version.isCurrent(table))
                .min(Comparator.comparing(version -> !version.ready()))
                .orElse(null);
        if (state == null) {
            return Optional.empty();
        }
        QueryStanding old = state.standing();
        QueryStanding now = next(views(catalog, track, table), track, table, state);
        if (now != null && !now.equals(old)) {
            writer.run(sql -> sql.write(now.save(state.id())));
        }
        return Optional.ofNullable(now == null ? null : now.failure());
    }

    /** Null once a new result has been stored, with its standing. */
    private @Nullable QueryStanding next(Views views, Track track, Table table, TableState state) {
        QueryStanding old = state.standing();
        ServedTable unready = views.unready();
        if (unready != null) {
            String view = unready.watch().viewName(unready.table().name());
            Moment since = waitingSince.computeIfAbsent(key(track, table), any -> ops.moment());
            return old.stalled(
                    view,
                    unready.state().matches("blocked|stale")
                            ? "reads the view " + view + ", whose table is " + unready.state()
                            : unready.state().equals("live")
                                            && ops.moment().since(since).compareTo(TO_MAKE_A_VIEW) > 0
                                    ? "reads the view " + view + ", which cannot be made"
                                    : null);
        }
        waitingSince.remove(key(track, table));
        if (views.standing().failure() != null) {
            return old.stalled(null, views.standing().failure());
        }
        SqlQuery query = requireNonNull(table.query());
        Run last = runs.getOrDefault(key(track, table), new Run(Moment.LONG_AGO, 0, 0));
        Duration since = ops.moment().since(last.at());
        boolean unchanged = state.ready()
                && old.failure() == null
                && !query.asksTheTime()
                && views.standing().inputs().equals(old.inputs());
        if (unchanged) {
            return views.standing();
        }
        boolean due = last.failures() > 0
                ? since.compareTo(AFTER_A_FAILURE.after(last.failures())) >= 0
                : old.waitsFor() != null
                        || views.standing().extent().isMoreWholeThan(old.extent())
                        || (query.every().isZero()
                                ? views.tip() > last.tip() || since.compareTo(A_LEDGER) >= 0
                                : since.compareTo(query.every()) >= 0);
        if (!due) {
            return old;
        }
        // It counts as failed until its result is stored.
        runs.put(key(track, table), new Run(ops.moment(), views.tip(), last.failures() + 1));
        try (QueryResult result = new QueryRun(database, QueryRun.LIMIT)
                .of(table, state.ready() ? state.relation().layout() : new Layout(List.of(), false), List.of())) {
            new ResultWriter(writer, track, table).store(result, state, views.standing());
            runs.put(key(track, table), new Run(ops.moment(), views.tip(), 0));
            return null;
        } catch (QueryFailure e) {
            runs.put(key(track, table), new Run(ops.moment(), views.tip(), last.failures() + 1));
            String failure = ops.redactor().redact(String.valueOf(e.getMessage()));
            ops.warnSampled(
                    LOG,
                    "query " + key(track, table),
                    track.watch().source() + ": the table " + table.name() + " " + failure);
            return old.stalled(null, failure);
        }
    }

    /** They are read before the query runs, so its rows are never older than this says. */
    private Views views(Catalog catalog, Track track, Table table) {
        Map<String, WatchProgress> progress = WatchProgress.byKey(database.read(WatchTable.progress()));
        Map<String, String> relations = database.read(Query.of("select name, relation from sql_views")).stream()
                .collect(Collectors.toMap(row -> row.text("name"), row -> row.text("relation")));
        Row shared = database.one(Query.of("select prunings, (select count(*) from tokens) as tokens from control"));
        boolean readsTokens = requireNonNull(table.query()).words().contains(View.TOKENS.name());
        StringBuilder stamp = new StringBuilder("tokens " + (readsTokens ? shared.number("tokens") : 0));
        List<Extent> extents = new ArrayList<>();
        Set<String> madeOf = new HashSet<>();
        long tip = 0;
        ServedTable unready = null;
        // An edit has taken its event or its table away, and the view is about to be dropped.
        Set<String> orphans = new TreeSet<>(requireNonNull(table.query()).sources());
        orphans.retainAll(relations.keySet());
        orphans.remove(View.TOKENS.name());
        for (QueryInputs.Input input : new QueryInputs(catalog).of(track.watch(), table)) {
            orphans.removeAll(List.of(input.view(), input.view() + "_exact"));
            WatchProgress read = progress.get(input.watch().key());
            ServedTable view = new ServedTable.Named(input.watch(), input.table())
                    .among(
                            read == null
                                    ? List.of()
                                    : TableStates.of(database, read.stored().id()));
            TableState served = view.served();
            if (read == null
                    || served == null
                    || !view.state().equals("live")
                    || view.isHalfStored()
                    || !served.relationName().equals(relations.get(input.view()))) {
                unready = view;
                continue;
            }
            stamp.append(", " + served.relationName() + " " + served.changes()
                    + (input.table().isDeclared() ? "" : " " + shared.number("prunings")));
            madeOf.add(input.watch().key());
            madeOf.addAll(served.standing().madeOf());
            Extent extent = view.extent(progress, database, ops.now());
            extents.add(
                    readsTokens && WaitTable.lacksTokens(database, read.stored().id())
                            ? extent.lackingTokens()
                            : extent);
            tip = Math.max(tip, requireNonNullElse(read.state().chainLedger(), 0L));
        }
        return new Views(
                new QueryStanding(
                        stamp.toString(),
                        extents.stream().reduce(Extent::and).orElse(Extent.UNKNOWN),
                        madeOf,
                        null,
                        orphans.stream()
                                .findFirst()
                                .map(view -> "reads the view " + view + ", which no definition has any more")
                                .orElse(null)),
                tip,
                unready);
    }
}
