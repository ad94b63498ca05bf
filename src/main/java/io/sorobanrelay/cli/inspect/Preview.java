package io.sorobanrelay.cli.inspect;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.alert.Alert;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.alert.MessageRenderer;
import io.sorobanrelay.chain.rpc.RpcException;
import io.sorobanrelay.chain.state.Pages;
import io.sorobanrelay.cli.HistoryNotes;
import io.sorobanrelay.cli.ToolContext;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Scope;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.file.DefinitionFile;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.route.UserRoutes;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.log.retention.Retention;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a valid definition would do, in words and on real events: recent ones, those since a ledger, or one transaction's.
 *
 * @param show how many messages; 0 asks no RPC, unless a ledger or a transaction is given
 */
public record Preview(
        ToolContext tools,
        PrintStream out,
        PrintStream err,
        int show,
        @Nullable Long from,
        @Nullable String tx) {
    private static final Logger LOG = LoggerFactory.getLogger(Preview.class);

    /** @param shown whether it had a real message to show */
    private record Outcome(boolean shown, Optional<String> failure) {}

    /** Gives why the real events did not bear the definition out, if they did not. */
    public Optional<String> of(Definitions.Candidate candidate) {
        DefinitionFile file = candidate.file().following(tools.definitions.lists());
        Alerting alerting = file.alerting();
        new UserRoutes(tools.config)
                .rehearse(Stream.concat(alerting.configured().stream(), alerting.sinks().stream())
                        .toList());
        Optional<Watch> watch = Optional.ofNullable(file.scope())
                .or(() -> tools.definitions
                        .overlaidBy(file.name())
                        .map(BuiltIn::id)
                        .flatMap(tools.config::find)
                        .map(Scope.Contract::new))
                .map(scope -> new Watch(
                        scope.key(file.name()),
                        file.name(),
                        scope,
                        alerting.schema(),
                        null,
                        false,
                        file.tables(),
                        false,
                        file.lists()));
        out.println(file.name() + " is valid"
                + watch.map(known -> ", for " + known.scope().describe()).orElse("") + ".");
        file.lists().declared().stream()
                .sorted()
                .forEach(list -> out.println("  managed list " + list + ": it holds "
                        + tools.definitions.lists().followed(list).size() + " in this machine's database"));
        describe(alerting);
        if (alerting.schema().readsLedgers()) {
            out.println("  it reads whole ledgers, which is " + Pages.A_DAY_OF_LEDGERS);
        }
        file.tables()
                .forEach(table -> out.println(
                        "  table " + table.name() + ": " + table.layout().describe()
                                + (table.query() == null ? "" : ", and what else its query gives")));
        watch.flatMap(candidate.catalog()::factory)
                .filter(factory -> factory.startLedger() == null)
                .ifPresent(
                        factory -> err.println(
                                "warning: " + factory.source()
                                        + " has no startLedger, so the contracts that it named before it was first followed are unknown. Give it one, or list them under `ids`"));
        watch.flatMap(known -> candidate.catalog().watch(known.key()))
                .map(Watch::startLedger)
                .ifPresent(this::describeHistory);
        if (watch.isEmpty() && isAsked()) {
            throw new OperatorError("it names nothing to watch, so there are no events to try it on");
        }
        Optional<TableTrial> tables = watch.map(known -> new TableTrial(tools, candidate.catalog(), known));
        Outcome outcome = watch.isPresent() && (show > 0 || isAsked())
                ? onRealEvents(candidate.catalog(), watch.get(), alerting, tables.orElseThrow())
                : new Outcome(false, Optional.empty());
        if (show > 0 && !outcome.shown() && !isAsked()) {
            new MessageRenderer(tools.config)
                    .sample(alerting)
                    .ifPresent(html -> out.println("\nWith made-up values:\n\n" + TelegramHtml.visibleText(html)));
        }
        Optional<String> mistake = tables.flatMap(trial -> trial.report(alerting, out, err));
        return mistake.or(outcome::failure);
    }

    private void describeHistory(long start) {
        try {
            if (show > 0) {
                HistoryNotes notes = new HistoryNotes(tools.config, tools.rpc.survey());
                Stream.of(notes.needs(notes.wantedFrom(start)), notes.retention(start))
                        .flatMap(Optional::stream)
                        .forEach(note -> out.println("  history: " + note));
                return;
            }
        } catch (RpcException | OperatorError e) {
            LOG.debug("the preview will say what is wrong with the RPC", e);
        }
        int days = tools.config.get(Retention.RETENTION_DAYS);
        if (days > 0) {
            out.println("  history: EVENT_RETENTION_DAYS is " + days
                    + ", so any that is older is not wanted and is not read");
        }
    }

    private boolean isAsked() {
        return from != null || tx != null;
    }

    private void describe(Alerting alerting) {
        alerting.rules().forEach((name, rule) -> {
            String fate = !rule.announced()
                    ? "stored only"
                    : (alerting.audience().isEmpty()
                                    ? "stored; it needs a destination to be announced"
                                    : "stored and announced")
                            + rule.description();
            out.println("  " + Text.brief(name, 64) + (alerting.alerts().isEmpty() ? ": " + fate : ""));
            String fields = requireNonNull(alerting.schema().events().get(name)).allFields().stream()
                    .map(Field::name)
                    .collect(Collectors.joining(", "));
            out.println("    " + (fields.isEmpty() ? "no fields" : "fields: " + fields));
        });
        for (Alert alert : alerting.alerts()) {
            out.println("  alert " + alert.name()
                    + (alerting.destinations(alert).isEmpty()
                            ? ", with no destination yet"
                            : ", to " + names(alerting.destinations(alert), "")));
            alert.description().forEach(line -> out.println("    " + Text.brief(line, 1000)));
        }
        out.println("  destinations in this file: " + names(alerting.configured(), "none"));
        if (!alerting.sinks().isEmpty()) {
            out.println("  every stored event goes to: " + names(alerting.sinks(), ""));
        }
    }

    private static String names(List<Destination> destinations, String none) {
        return destinations.isEmpty()
                ? none
                : destinations.stream().distinct().map(Object::toString).collect(Collectors.joining(", "));
    }

    private Outcome onRealEvents(Catalog catalog, Watch watch, Alerting alerting, TableTrial tables) {
        Trial trial;
        EventScanner.Walk walk;
        Optional<String> unreadable = Optional.empty();
        try {
            EventScanner chain = new EventScanner(tools, err);
            trial = new Trial(
                    tools,
                    alerting,
                    raw -> tables.decode(watch, raw),
                    chain.window().pace(),
                    show,
                    tx != null);
            Members members = chain.members(catalog, watch);
            if (tx != null) {
                walk = chain.transaction(members, tx, trial::take);
            } else {
                walk = from != null
                        ? chain.since(members, from, trial::from)
                        : chain.lately(members, !alerting.alerts().isEmpty(), trial::from);
            }
            StateTrial present = new StateTrial(tools, tables, out);
            if (tx == null) {
                unreadable = present.of(watch, members);
            }
            for (Watch other : tables.used()) {
                Members its = chain.members(catalog, other);
                chain.recent(its, 1).forEach(raw -> tables.decode(other, raw));
                present.of(other, its).ifPresent(why -> err.println("warning: " + other.source() + ": " + why));
            }
        } catch (RpcException e) {
            if (isAsked()) {
                throw e;
            }
            return new Outcome(false, Optional.of("it could not be tried on real events: " + tools.ops.describe(e)));
        }
        if (from != null && walk.startClamped()) {
            err.println("warning: the RPC no longer has the ledger of --from, so this starts at ledger "
                    + walk.startLedger());
        }
        if (walk.truncated() && (from != null || !alerting.alerts().isEmpty())) {
            err.println("warning: there are too many events to read to the tip; give a later --from for the rest");
        }
        return new Outcome(trial.report(walk, out, err), unreadable.isPresent() ? unreadable : trial.failure());
    }
}
