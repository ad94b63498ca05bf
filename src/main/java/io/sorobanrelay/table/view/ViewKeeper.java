package io.sorobanrelay.table.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Fault;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.table.CellType;
import io.sorobanrelay.table.Relation;
import io.sorobanrelay.table.Table;
import io.sorobanrelay.table.TableState;
import io.sorobanrelay.table.TableStates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the views in step with the definitions, and drops the SQL tables that nothing stands on any more. It waits only briefly for a
 * view that someone is reading, and no batch waits for that.
 */
public final class ViewKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(ViewKeeper.class);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(15);

    private final Writer writer;
    private final Database database;
    private final Supplier<Optional<Catalog>> inForce;
    private final Ops ops;
    private @Nullable Catalog kept;
    private List<Object> keptStamp = List.of();
    private Set<String> skipped = Set.of();
    private Moment notBefore = Moment.LONG_AGO;

    /** When to try again to drop the tables that were in use, as by a vacuum. Null if there are none. */
    private @Nullable Moment dropAgainAt;

    /**
     * A view that a definition asks for.
     *
     * @param served null while its first version is being built. The view then stays as it is, or absent, since its sums would be short
     * @param exact whether it is the twin that has the digits of integers which SQLite would round. More columns in the view itself
     *     would break users' views on it
     */
    private record Wanted(
            Watch watch, Table table, @Nullable TableState served, boolean exact) {
        String name() {
            return watch.viewName(table.name() + (exact ? "_exact" : ""));
        }

        String owner() {
            return (exact ? "the exact form of " : "") + View.owner(watch, table);
        }
    }

    public ViewKeeper(Writer writer, Supplier<Optional<Catalog>> inForce, Ops ops) {
        this.writer = writer;
        this.database = writer.database();
        this.inForce = inForce;
        this.ops = ops;
    }

    public synchronized void keep() {
        Catalog catalog = inForce.get().orElse(null);
        if (catalog == null || ops.moment().isBefore(notBefore)) {
            return;
        }
        if (dropAgainAt != null && dropAgainAt.isBefore(ops.moment())) {
            dropUnused();
        }
        List<Object> stamp = TableStates.stamp(database);
        if (kept != null && kept.isSameAs(catalog) && stamp.equals(keptStamp)) {
            return;
        }
        Map<String, List<TableState>> states =
                TableStates.all(database).stream().collect(Collectors.groupingBy(TableState::watchKey));
        List<Wanted> wanted = new ArrayList<>();
        for (Watch watch : catalog.watches()) {
            for (Table table : watch.allTables()) {
                TableState served = TableStates.served(states.getOrDefault(watch.key(), List.of()), table)
                        .orElse(null);
                wanted.add(new Wanted(watch, table, served, false));
                if (database.dialect() == Dialect.SQLITE
                        && table.layout().columns().stream().anyMatch(column -> column.type() == CellType.WIDE)) {
                    wanted.add(new Wanted(watch, table, served, true));
                }
            }
        }
        // Where an event and a table would have one name, it is the event's.
        wanted.sort(Comparator.comparing(Wanted::exact)
                .thenComparing(view -> view.table().isDeclared()));
        List<String> failures = apply(wanted);
        dropUnused();
        if (failures.isEmpty()) {
            ops.faults().clear(Fault.VIEWS);
            kept = catalog;
            keptStamp = stamp;
        } else {
            ops.faults().raise(Fault.VIEWS, failures.get(0));
            ops.warnSampled(LOG, "views", failures.get(0));
            notBefore = ops.moment().plus(AFTER_A_FAILURE);
        }
    }

    /** Gives what failed. */
    private List<String> apply(List<Wanted> wanted) {
        Map<String, View> made = made();
        Set<String> existing = existing();
        Map<String, Wanted> chosen = choose(wanted, made, existing);
        List<String> failures = new ArrayList<>();
        made.keySet().stream()
                .filter(name -> !chosen.containsKey(name) && !View.TOKENS.equals(made.get(name)))
                .forEach(name -> change(name, null, false).ifPresent(failures::add));
        if (!existing.contains(View.TOKENS.name())) {
            change(View.TOKENS.name(), View.TOKENS, false).ifPresent(failures::add);
        }
        for (Wanted one : chosen.values()) {
            TableState served = one.served();
            if (served == null || Thread.currentThread().isInterrupted()) {
                continue;
            }
            Relation relation =
                    served.relation().isMade() ? served.relation() : writer.get(sql -> TableStates.made(sql, served));
            View view = new View(
                    one.name(),
                    one.owner(),
                    View.query(database.dialect(), one.table(), served.reader().watchId(), relation, one.exact()),
                    relation.name());
            if (!(view.equals(made.get(view.name())) && existing.contains(view.name()))) {
                change(view.name(), view, database.dialect() == Dialect.POSTGRESQL)
                        .ifPresent(failures::add);
            }
        }
        return failures;
    }

    /** By name. The owner of a name keeps it. */
    private Map<String, Wanted> choose(List<Wanted> wanted, Map<String, View> made, Set<String> existing) {
        Map<String, Wanted> chosen = new LinkedHashMap<>();
        wanted.stream()
                .filter(view -> made.containsKey(view.name())
                        && made.get(view.name()).owner().equals(view.owner()))
                .forEach(view -> chosen.put(view.name(), view));
        Set<String> warnings = new LinkedHashSet<>();
        for (Wanted view : wanted) {
            String name = view.name();
            if (name.getBytes(UTF_8).length > View.MAX_NAME_BYTES
                    || !Text.oneLine(name).equals(name)) {
                warnings.add(view.owner() + " has no SQL view: its name would be over " + View.MAX_NAME_BYTES
                        + " bytes, or not printable");
            } else if (name.startsWith("sqlite_")
                    || name.equals(View.TOKENS.name())
                    || (existing.contains(name) && !made.containsKey(name))
                    || !chosen.computeIfAbsent(name, any -> view).owner().equals(view.owner())) {
                warnings.add(view.owner() + " has no SQL view: the name " + name + " is taken");
            }
        }
        warnings.stream()
                .filter(warning -> !skipped.contains(warning))
                .forEach(warning -> LOG.warn("{}", Text.oneLine(warning)));
        skipped = warnings;
        return chosen;
    }

    private Map<String, View> made() {
        return database.read(Query.of("select * from sql_views")).stream()
                .map(row -> new View(row.text("name"), row.text("owner"), row.text("query"), row.text("relation")))
                .collect(Collectors.toMap(View::name, view -> view));
    }

    private Set<String> existing() {
        String names = database.dialect() == Dialect.SQLITE ? "select lower(name) as name from sqlite_master" : """
                select cast(relname as text) as name from pg_class where relnamespace = cast(current_schema() as regnamespace)
                union select cast(typname as text) from pg_type where typnamespace = cast(current_schema() as regnamespace)""";
        return database.read(Query.of(names)).stream()
                .map(row -> row.text("name"))
                .collect(Collectors.toSet());
    }

    /** The tables are listed before their owners, since one is made and given to its owner in one transaction. */
    private void dropUnused() {
        Set<String> unused = existing().stream().filter(Relation::isName).collect(Collectors.toSet());
        TableStates.all(database).forEach(state -> unused.remove(state.relationName()));
        made().values().forEach(view -> unused.remove(view.relation()));
        dropAgainAt = null;
        for (String name : unused) {
            try {
                briefly(sql -> sql.write(Query.of("drop table if exists " + name)));
            } catch (StoreException e) {
                LOG.debug("{} is in use, and is dropped later", name, e);
                dropAgainAt = ops.moment().plus(AFTER_A_FAILURE);
            }
        }
    }

    /**
     * Gives why it failed, if it did.
     *
     * @param view null to drop it
     * @param inPlace whether to keep its grants and the views that stand on it, if its columns allow that
     */
    private Optional<String> change(String name, @Nullable View view, boolean inPlace) {
        try {
            briefly(sql -> {
                if (!inPlace) {
                    sql.write(Query.of("drop view if exists " + View.quoted(name)));
                }
                sql.write(Query.of("delete from sql_views where name = ?", name));
                if (view != null) {
                    sql.write(Query.of("create " + (inPlace ? "or replace " : "") + "view " + View.quoted(name) + " as "
                            + view.query()));
                    sql.write(Query.of(
                            "insert into sql_views (name, owner, query, relation) values (?, ?, ?, ?)",
                            name,
                            view.owner(),
                            view.query(),
                            view.relation()));
                }
            });
            return Optional.empty();
        } catch (StoreException e) {
            if (inPlace && e.isOfAViewsColumns()) {
                return change(name, view, false);
            }
            String cause = view == null
                    ? " stands still, since its definition, event or table is gone or has another name. Bring that back, or move your own views off it, so that it can be dropped: "
                    : " is out of date, and will be tried again: ";
            return Optional.of("the SQL view " + name + cause + ops.describe(e));
        }
    }

    private void briefly(Consumer<Sql> work) {
        database.transaction(sql -> {
            if (sql.dialect() == Dialect.POSTGRESQL) {
                sql.read(Query.of("select set_config('lock_timeout', '1000', true)"));
            }
            work.accept(sql);
            return true;
        });
    }
}
