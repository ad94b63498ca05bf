package io.sorobanrelay.log.search;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.AddressTable;
import io.sorobanrelay.log.PrunedEvents;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.TxHash;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.filter.Filter;
import io.sorobanrelay.platform.filter.Parameters;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events a request is about. A null or empty part selects everything.
 *
 * @param subjects from {@link StoredEvent#subjectOf}
 * @param until exclusive
 */
public record EventFilter(
        EventScope scope,
        Set<String> contractIds,
        Set<String> names,
        Set<Long> subjects,
        @Nullable String address,
        @Nullable String txHash,
        @Nullable Long fromLedger,
        @Nullable Long toLedger,
        @Nullable Instant since,
        @Nullable Instant until,
        FieldFilters fields) {
    private static final int MAX_VALUES = Filter.MAX_VALUES;
    private static final Setting.Parser<String> HASH = Parsers.matching("[0-9a-f]{64}", "must be 64 hex digits");
    private static final Pattern COMMA = Pattern.compile(",");
    private static final Pattern UNSEEN = Pattern.compile("[\\h\\v\\p{Cf}]");

    /** @throws IllegalArgumentException naming the parameter */
    public static EventFilter parse(Parameters parameters, Viewer viewer) {
        Function<String, List<String>> given = parameters::all;
        Catalog catalog = viewer.catalog();
        Set<String> ids = several(given, "contractId", text -> Parsers.contractId(bare(text)));
        Map<Boolean, Set<String>> keys = several(
                        given,
                        "contract",
                        text -> catalog.find(text).map(Watch::key).orElseGet(() -> contractId(text)))
                .stream()
                .collect(Collectors.partitioningBy(catalog.byKey()::containsKey, Collectors.toSet()));
        Set<String> names = several(given, "name", text -> text);
        // An event's name can itself hold a comma.
        given.apply("name").stream().filter(name -> name.contains(",")).forEach(name -> names.add(name.strip()));
        Instant since = only(given, "since", EventFilter::time);
        Instant until = only(given, "until", EventFilter::time);
        if (since != null && until != null && since.isAfter(until)) {
            throw new IllegalArgumentException("since must not be after until");
        }
        return new EventFilter(
                EventScope.of(viewer, requireNonNull(keys.get(true)), requireNonNull(keys.get(false))),
                ids,
                names,
                Stream.ofNullable(StoredEvent.subjectOf(last(given, "subject", EventFilter::subject)))
                        .collect(Collectors.toSet()),
                only(given, "address", EventFilter::address),
                only(given, "txHash", text -> HASH.parse(bare(text).toLowerCase(Locale.ROOT))),
                last(given, "fromLedger", Parsers.number(0, 0xFFFFFFFFL)),
                last(given, "toLedger", Parsers.number(0, 0xFFFFFFFFL)),
                since,
                until,
                FieldFilters.parse(
                        parameters,
                        requireNonNull(keys.get(false)).isEmpty()
                                ? requireNonNull(keys.get(true)).stream()
                                        .flatMap(key -> catalog.watch(key).stream())
                                        .toList()
                                : List.of(),
                        names));
    }

    /** One contract's events about some subjects, as one watch has them. */
    public static EventFilter ofSubjects(String watchKey, String contractId, Set<String> names, Set<Long> subjects) {
        EventScope scope = new EventScope(Set.of(watchKey), Set.of(), null, false);
        Set<String> contractIds = watchKey.equals(contractId) ? Set.of() : Set.of(contractId);
        return new EventFilter(
                scope, contractIds, names, subjects, null, null, null, null, null, null, FieldFilters.NONE);
    }

    private static <T> Set<T> several(Function<String, List<String>> given, String name, Setting.Parser<T> parser) {
        Set<T> all = given.apply(name).stream()
                .flatMap(COMMA::splitAsStream)
                .filter(text -> !text.isBlank())
                .map(text -> named(name, text, parser))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (all.size() > MAX_VALUES) {
            throw new IllegalArgumentException(name + " takes at most " + MAX_VALUES + " values");
        }
        return all;
    }

    private static <T> @Nullable T last(Function<String, List<String>> given, String name, Setting.Parser<T> parser) {
        List<String> values = given.apply(name);
        return values.isEmpty() || values.get(values.size() - 1).isBlank()
                ? null
                : named(name, values.get(values.size() - 1), parser);
    }

    /** To pass over one of two would silently answer another question. */
    private static <T> @Nullable T only(Function<String, List<String>> given, String name, Setting.Parser<T> parser) {
        Set<T> all = given.apply(name).stream()
                .filter(text -> !text.isBlank())
                .map(text -> named(name, text, parser))
                .collect(Collectors.toSet());
        if (all.size() > 1) {
            throw new IllegalArgumentException(name + " takes one value");
        }
        return all.stream().findFirst().orElse(null);
    }

    private static <T> T named(String name, String text, Setting.Parser<T> parser) {
        try {
            return parser.parse(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + " " + e.getMessage());
        }
    }

    /** As it was before it was pasted. */
    private static String bare(String text) {
        return UNSEEN.matcher(text).replaceAll("");
    }

    private static String subject(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        return StrKeys.isAddress(upper) ? upper : text;
    }

    private static String contractId(String text) {
        try {
            return Parsers.contractId(bare(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("must be a name from /contracts, or a contract id");
        }
    }

    private static String address(String text) {
        String address = bare(text).toUpperCase(Locale.ROOT);
        if (!StrKeys.isAddress(address)) {
            throw new IllegalArgumentException(
                    "must be one address, starting with G, C, M, W, B or L, with a right checksum");
        }
        return address;
    }

    private static Instant time(String given) {
        // A + that was not escaped in a URL has become a space.
        String text = given.toUpperCase(Locale.ROOT)
                .replaceFirst("^(.{10}) ", "$1T")
                .replaceFirst(" (\\d\\d:\\d\\d)$", "+$1");
        try {
            // Not what was meant as a year, a date with no dashes, or milliseconds.
            if (text.matches("(?!20\\d\\d(\\d{4})?$)\\d{1,11}")) {
                return Instant.ofEpochSecond(Long.parseLong(text));
            }
            if (text.matches("\\d{4}-.*")) {
                return text.contains("T")
                        ? OffsetDateTime.parse(text).toInstant()
                        : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
            }
        } catch (DateTimeException e) {
            throw badTime();
        }
        throw badTime();
    }

    private static IllegalArgumentException badTime() {
        return new IllegalArgumentException(
                "must be a time such as 2026-06-19T12:00:00Z, a date such as 2026-06-19, or Unix seconds");
    }

    /** For an event of its scope. */
    public boolean accepts(StoredEvent event) {
        return accepts(event, event::decode);
    }

    /** @param decoded lets many filters share one decoding */
    public boolean accepts(StoredEvent event, Function<Schema, DecodedEvent> decoded) {
        RawEvent raw = event.raw();
        Instant closed = raw.closedAt();
        return (contractIds.isEmpty() || contractIds.contains(raw.contractId()))
                && (names.isEmpty() || names.contains(event.name()))
                && (subjects.isEmpty() || (event.subject() != null && subjects.contains(event.subject())))
                && (txHash == null || txHash.equalsIgnoreCase(raw.txHash()))
                && (fromLedger == null || raw.ledger() >= fromLedger)
                && (toLedger == null || raw.ledger() <= toLedger)
                && (since == null || (closed != null && !closed.isBefore(since)))
                && (until == null || (closed != null && closed.isBefore(until)))
                && (address == null || Addresses.names(raw, address))
                && fields.accept(decoded);
    }

    /** All but its scope, ledgers and times, in a form that uses no index. It can let through an event that {@link #accepts} does not. */
    Where narrow(Where where, Dialect dialect) {
        where.ifAny(Where.unindexed("name", true), names)
                .ifAny("subject", subjects)
                .ifGiven("tx = ?", txHash == null ? null : TxHash.stored(txHash));
        if (!contractIds.isEmpty()) {
            where.and(AddressTable.isAny("contract", contractIds));
        }
        return address == null ? where : where.and(Addresses.mayBeIn(dialect, address));
    }

    /** What the search index is asked beside the scope: an event must have one term of each list. */
    List<List<Long>> terms(boolean withNames) {
        Stream<List<Long>> ofFields = fields.addresses().stream()
                .map(some -> Term.ADDRESS.of(some.stream().map(StrKeys::holder)));
        return Stream.concat(
                        ofFields,
                        Stream.of(
                                Term.CONTRACT.of(contractIds.stream()),
                                Term.NAME.of(names.stream().filter(any -> withNames)),
                                Term.SUBJECT.of(subjects.stream()
                                        .filter(any -> withNames)
                                        .map(String::valueOf)),
                                Term.ADDRESS.of(Stream.ofNullable(address).map(StrKeys::holder)),
                                Term.TRANSACTION.of(Stream.ofNullable(txHash))))
                .filter(terms -> !terms.isEmpty())
                .toList();
    }

    boolean needsSearchIndex() {
        return address != null || txHash != null || !fields.addresses().isEmpty();
    }

    /** For the table of {@link PrunedEvents}. It knows no addresses, transactions or times, so those select everything. */
    public Where wherePruned(Sql sql) {
        Where where = new Where().oneOf(sql.dialect(), "watch", scope.bind(sql).watchIds());
        for (Set<String> only : List.of(contractIds, scope.asked().isEmpty() ? scope.contracts() : Set.<String>of())) {
            if (!only.isEmpty()) {
                // A watch of one contract has lost no other contract's events.
                where.and(new Where()
                        .and("watch_key not like '%:%'")
                        .and("watch_key not in (" + Query.marks(only.size()) + ")", only.toArray())
                        .query("watch not in (select id from watches", ")"));
            }
        }
        return where.ifAny("name", names)
                .ifAny(
                        "subjects",
                        subjects.stream().map(PrunedEvents::subjectGroup).toList())
                .ifGiven("last_ledger >= ?", fromLedger)
                .ifGiven("first_ledger <= ?", toLedger);
    }
}
