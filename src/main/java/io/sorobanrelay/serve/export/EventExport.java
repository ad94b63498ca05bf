package io.sorobanrelay.serve.export;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.log.Place;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventScope;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.platform.common.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Events, with a column for each field of the selected definitions. */
public final class EventExport implements Export {
    private static final int PAGE_BYTES = 1 << 20;
    private static final List<String> FIRST =
            List.of("id", "contract", "contractId", "ledger", "closedAt", "txHash", "name");

    /** The first two are filled for an event that has no fields. */
    private static final List<String> LAST = List.of("topics", "value", "inSuccessfulContractCall");

    private final EventSearch search;
    private final Catalog catalog;
    private final Format format;
    private final List<String> fields;
    private final long endLedger;

    /** A failed call would spoil a sum, so it is left out unless a filter asks about failures. */
    private final boolean withFailedCalls;

    private long left;
    private @Nullable Place place;
    private long firstLedger = -1;
    private long rows;
    private boolean begun;

    /** @param endLedger about where it will end */
    public EventExport(
            EventSearch search, EventFilter filter, Catalog catalog, Format format, long limit, long endLedger) {
        this.search = search;
        this.catalog = catalog;
        this.format = format;
        this.left = limit;
        this.endLedger = endLedger;
        this.withFailedCalls = filter.fields().testsFailure();
        this.fields = catalog.watches().stream()
                .filter(watch -> mayName(watch, filter, catalog))
                .flatMap(watch -> watch.schema().events().values().stream())
                .filter(event -> filter.names().isEmpty() || filter.names().contains(event.name()))
                .flatMap(event -> event.allFields().stream())
                .map(Field::name)
                .distinct()
                .toList();
    }

    /** An event of a contract that has its own definition is shown by that, unless another is asked for. */
    private static boolean mayName(Watch watch, EventFilter filter, Catalog catalog) {
        EventScope scope = filter.scope();
        Set<String> ids =
                scope.asked().isEmpty() && scope.contracts().isEmpty() ? filter.contractIds() : scope.contracts();
        return scope.asked().contains(watch.key())
                || (ids.isEmpty() && scope.asked().isEmpty())
                || ids.contains(watch.key())
                || (watch.contractId() == null
                        && ids.stream().anyMatch(id -> catalog.watch(id).isEmpty()));
    }

    @Override
    public @Nullable String next() {
        if (begun && (place == null || left == 0)) {
            return null;
        }
        StringBuilder text = new StringBuilder(begun || format != Format.CSV ? "" : header());
        begun = true;
        EventSearch.Page page = search.page(place, (int) Math.min(left, ROWS_IN_A_PAGE), PAGE_BYTES);
        for (EventSearch.Found found : page.events()) {
            Schema schema = found.schema(catalog);
            String line =
                    format == Format.CSV ? line(schema, found.event()) : EventJson.of(schema, found.event()) + "\n";
            if (line != null) {
                text.append(line);
                firstLedger = firstLedger < 0 ? found.event().raw().ledger() : firstLedger;
                rows++;
                left--;
            }
        }
        place = page.next();
        return text.toString();
    }

    private String header() {
        Set<String> names = new HashSet<>(FIRST);
        names.addAll(LAST);
        List<String> cells = new ArrayList<>(FIRST);
        for (String field : fields) {
            String name = field;
            while (!names.add(name)) {
                name += "_";
            }
            cells.add(name);
        }
        cells.addAll(LAST);
        return Csv.header(cells);
    }

    /** Null for an event that a spreadsheet leaves out. */
    private @Nullable String line(Schema schema, StoredEvent event) {
        RawEvent raw = event.raw();
        DecodedEvent decoded = event.decode(schema);
        if (!withFailedCalls && !decoded.counts()) {
            return null;
        }
        List<String> cells = Stream.of(
                        raw.key(),
                        schema.name(),
                        raw.contractId(),
                        Long.toString(raw.ledger()),
                        Text.isoOrNull(raw.closedAt()),
                        raw.txHash(),
                        decoded.name())
                .map(text -> Csv.text(requireNonNullElse(text, "")))
                .collect(Collectors.toCollection(ArrayList::new));
        Map<String, String> shown = new HashMap<>();
        if (decoded.reading() instanceof DecodedEvent.Matched matched) {
            for (Field field : matched.schema().allFields()) {
                ScVal value = matched.fields().getOrDefault(field.name(), ScVoid.VOID);
                shown.put(
                        field.name(),
                        value instanceof ScInt amount && amount.token() != null
                                ? Csv.amount(ScJson.of(value), amount.token())
                                : Csv.value(
                                        ScJson.of(value),
                                        field.type().isInteger(),
                                        field.type().decimals()));
            }
        }
        fields.forEach(field -> cells.add(shown.getOrDefault(field, "")));
        boolean whole = !shown.isEmpty() && fields.containsAll(shown.keySet());
        DecodedEvent.Content content = whole ? null : decoded.content();
        cells.add(content == null ? "" : Csv.text(ScJson.string(new ScVec(content.topics()))));
        cells.add(content == null ? "" : Csv.text(ScJson.string(content.value())));
        cells.add(Boolean.toString(!decoded.isUndone()));
        return Csv.line(cells);
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public double progress() {
        return place == null || endLedger == firstLedger
                ? 1
                : (double) (place.ledger() - firstLedger) / (double) (endLedger - firstLedger);
    }
}
