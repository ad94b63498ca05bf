package io.sorobanrelay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.ingest.watch.WatchProgress;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Progress;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.serve.export.EventExport;
import io.sorobanrelay.serve.export.Export;
import io.sorobanrelay.serve.export.TableExport;
import io.sorobanrelay.table.Column;
import io.sorobanrelay.table.read.ColumnFilter;
import io.sorobanrelay.table.view.ServedTable;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Write stored events, or a table, as CSV or JSON Lines. The filters are those of /events.")
public final class ExportCommand extends RelayCommand {
    /** Each flag's parameter of /events. */
    private static final Map<String, String> FLAGS = Map.of(
            "contract",
            "--contract",
            "contractId",
            "--contract-id",
            "name",
            "--name",
            "subject",
            "--subject",
            "address",
            "--address",
            "txHash",
            "--tx",
            "since",
            "--since",
            "until",
            "--until",
            "fromLedger",
            "--from",
            "toLedger",
            "--to");

    @Option(
            names = "--contract",
            paramLabel = "NAME|ID",
            description = "A definition or a contract. This and the next two take several.")
    private List<String> contracts = new ArrayList<>();

    @Option(names = "--contract-id", paramLabel = "ID", description = "The contract that emitted them.")
    private List<String> contractIds = new ArrayList<>();

    @Option(names = "--name", paramLabel = "EVENT", description = "The event's name.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--subject", paramLabel = "VALUE", description = "Its subject.")
    private String subject = "";

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Anywhere in its topics or value.")
    private String address = "";

    @Option(
            names = {"--tx", "--tx-hash"},
            paramLabel = "HASH",
            description = "Its transaction.")
    private String tx = "";

    @Option(names = "--since", paramLabel = "TIME", description = "RFC 3339, a date, or Unix seconds.")
    private String since = "";

    @Option(names = "--until", paramLabel = "TIME", description = "The same; it is not included.")
    private String until = "";

    @Option(
            names = {"--from", "--from-ledger"},
            paramLabel = "LEDGER",
            description = "The first ledger.")
    private String from = "";

    @Option(
            names = {"--to", "--to-ledger"},
            paramLabel = "LEDGER",
            description = "The last ledger.")
    private String to = "";

    @Option(names = "--table", paramLabel = "CONTRACT/TABLE", description = "A table's rows, in place of events.")
    private @Nullable String table;

    @Option(
            names = {"--filter", "--key"},
            paramLabel = "NAME=VALUE",
            description = "On a column or a field, as in balance.atLeast=100 or fields.to=G…. It can be repeated.")
    private List<String> selections = new ArrayList<>();

    @Option(
            names = "--order",
            paramLabel = "ORDER",
            description = "asc (the default) or desc; for a table a column, as in --order=-balance.")
    private @Nullable String order;

    @Option(names = "--limit", paramLabel = "N", description = "At most this many (default: all).")
    private long limit = Long.MAX_VALUE;

    @Option(
            names = "--format",
            paramLabel = "csv|jsonl",
            description = "Default: jsonl if the output's name ends so, and otherwise csv.")
    private @Nullable String format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "It appears once it is whole (default: standard output).")
    private @Nullable Path output;

    @Option(names = "--mock", description = "Same as MIMIR_PROFILE=mock.")
    private boolean mock;

    @Override
    public Integer call() throws IOException {
        requireRange("--limit", limit, 1, Long.MAX_VALUE);
        String form = requireNonNullElse(
                        format, String.valueOf(output).matches("(?i).*\\.(jsonl|ndjson)") ? "jsonl" : "csv")
                .strip();
        if (!form.matches("(?i)csv|jsonl")) {
            throw badUsage("--format must be csv or jsonl");
        }
        Export.Format chosen = Export.Format.valueOf(form.toUpperCase(Locale.ROOT));
        try (ToolContext tools = tools(mock)) {
            Export export;
            try {
                export = table == null ? events(tools, chosen) : table(tools, table, chosen);
            } catch (IllegalArgumentException e) {
                String[] words = String.valueOf(e.getMessage()).split(" ", 2);
                throw badUsage(FLAGS.getOrDefault(words[0], words[0]) + " " + words[1]);
            }
            try (export) {
                if (output == null) {
                    write(tools, export, out());
                } else {
                    toFile(tools, export, output);
                }
            }
            err().println(Text.count(export.rows(), table == null ? "event" : "row") + " written");
        }
        return DONE;
    }

    private Map<String, List<String>> filters() {
        return Map.of(
                "contract",
                contracts,
                "contractId",
                contractIds,
                "name",
                names,
                "subject",
                List.of(subject),
                "address",
                List.of(address),
                "txHash",
                List.of(tx),
                "since",
                List.of(since),
                "until",
                List.of(until),
                "fromLedger",
                List.of(from),
                "toLedger",
                List.of(to));
    }

    private Map<String, List<String>> selections() {
        if (!selections.stream().allMatch(one -> one.indexOf('=') > 0)) {
            throw badUsage("--filter is NAME=VALUE, as in balance.atLeast=100");
        }
        return selections.stream()
                .map(one -> one.split("=", 2))
                .collect(Collectors.groupingBy(
                        pair -> pair[0].strip(),
                        HashMap::new,
                        Collectors.mapping(pair -> pair[1], Collectors.toList())));
    }

    private Export events(ToolContext tools, Export.Format chosen) {
        Map<String, List<String>> given = selections();
        if (!given.keySet().stream().allMatch(name -> name.startsWith("fields."))
                || (order != null && !order.matches("asc|desc"))) {
            throw badUsage("for events, --order is asc or desc, and a --filter begins with fields.");
        }
        given.putAll(filters());
        EventFilter filter = EventFilter.parse(Parameters.of(given), Viewer.operator(tools.catalog()));
        boolean ascending = !"desc".equals(order);
        Long bound = ascending ? filter.toLedger() : filter.fromLedger();
        String edge = "select coalesce(" + (ascending ? "max" : "min")
                + "(ledger), 0) as ledger from events where not retired";
        long end = bound != null
                ? bound
                : tools.database().read(Query.of(edge)).get(0).number("ledger");
        return new EventExport(
                new EventSearch(tools.database(), filter, ascending, true),
                filter,
                tools.catalog(),
                chosen,
                limit,
                end);
    }

    private Export table(ToolContext tools, String path, Export.Format chosen) {
        String[] parts =
                (contracts.size() == 1 && !path.contains("/") ? contracts.remove(0) + "/" + path : path).split("/", 2);
        if (parts.length < 2
                || filters().values().stream().flatMap(List::stream).anyMatch(value -> !value.isEmpty())) {
            throw badUsage("--table is CONTRACT/TABLE, and takes --filter in place of the filters of events");
        }
        ServedTable served =
                ServedTable.named(tools.catalog(), parts[0], parts[1]).served(tools.database());
        if (served.served() == null) {
            throw new OperatorError("the table has not been built yet; the service does that while it runs");
        }
        Map<String, List<String>> given = selections();
        if (!given.keySet().stream().allMatch(name -> ColumnFilter.isMeantAsOne(served.layout(), name))) {
            throw badUsage("--filter must name one of: "
                    + served.layout().columns().stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        given.put("order", Stream.ofNullable(order).toList());
        Optional.ofNullable(served.extent(
                                WatchProgress.byKey(tools.database().read(WatchTable.progress())),
                                tools.database(),
                                tools.ops.now())
                        .warning())
                .ifPresent(warning -> err().println("warning: " + warning));
        return new TableExport(
                tools.database(), served.watch().schema(), served.query(Parameters.of(given)), chosen, limit);
    }

    private void toFile(ToolContext tools, Export export, Path file) throws IOException {
        // A link or a device is written through, and not replaced.
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            try (PrintStream stream = new PrintStream(Files.newOutputStream(file), false, UTF_8)) {
                write(tools, export, stream);
            }
            return;
        }
        Path partial = file.resolveSibling(file.getFileName() + ".partial");
        try {
            try (PrintStream stream = new PrintStream(Files.newOutputStream(partial), false, UTF_8)) {
                write(tools, export, stream);
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void write(ToolContext tools, Export export, PrintStream stream) {
        // Java can tell only whether the output is a terminal, where a bar would run through the rows.
        Progress progress = new Progress(
                table == null ? "events" : "rows",
                tools.ops.clock(),
                output != null && Host.isTerminal() ? err() : null,
                err()::println);
        try {
            for (String text = export.next(); text != null; text = export.next()) {
                stream.print(text);
                if (stream.checkError()) {
                    throw new OperatorError("the export stops, since its output is closed or full");
                }
                progress.update(export.rows(), export.progress());
            }
        } finally {
            progress.clear();
        }
    }
}
