package io.sorobanrelay.query;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.PrunedEvents;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.StrKeys;
import io.sorobanrelay.store.Dialect;
import io.sorobanrelay.store.Where;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.Viewer;
import io.sorobanrelay.watch.Watch;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which events a request is about. A null or empty part selects everything.
 *
 * @param sources the contracts' own rows first. With none, nothing is selected
 * @param until exclusive
 * @param only all that the caller may see; null for everything
 */
public record EventFilter(
        List<Source> sources,
        Set<String> names,
        @Nullable String subject,
        @Nullable String address,
        @Nullable String txHash,
        @Nullable Long fromLedger,
        @Nullable Long toLedger,
        @Nullable Instant since,
        @Nullable Instant until,
        @Nullable PublicEvents only) {
    private static final int MAX_VALUES = 50;
    private static final Pattern UNSEEN = Pattern.compile("[\\h\\v\\p{Cf}]");

    /**
     * @param rows all events, or a group's
     * @param implied whether it is one of several that stand for all events, and so must not repeat an event of another
     */
    public record Source(EventSet rows, Set<String> contractIds, boolean implied) {}

    /**
     * @param given every value of a parameter
     * @throws IllegalArgumentException naming the parameter
     */
    public static EventFilter parse(Function<String, List<String>> given, Viewer viewer) {
        Catalog catalog = viewer.catalog();
        Set<String> ids = several(given, "contractId", text -> Parsers.contractId(bare(text)));
        Set<EventSet> sets = several(
                given, "contract", text -> catalog.find(text).map(Watch::events).orElseGet(() -> ofId(text)));
        List<Source> sources = new ArrayList<>();
        boolean implied = sets.isEmpty();
        if (implied && viewer.hidesDefinitions()) {
            // Each by its own index, or a quiet public contract would be searched for among all private events.
            catalog.watches().forEach(watch -> sets.add(watch.events()));
        } else if (implied) {
            sources.add(new Source(EventSet.ALL, ids, false));
        }
        Set<String> own = sets.stream()
                .filter(set -> !set.isGroup() && (ids.isEmpty() || ids.contains(set.key())))
                .map(set -> requireNonNull(set.key()))
                .collect(Collectors.toSet());
        if (!own.isEmpty()) {
            sources.add(new Source(EventSet.ALL, own, false));
        }
        sets.stream()
                .filter(EventSet::isGroup)
                .sorted(Comparator.comparing(EventSet::key))
                .forEach(group -> sources.add(new Source(group, ids, implied)));
        Set<String> names = several(given, "name", text -> text);
        // An event's name can itself hold a comma.
        given.apply("name").stream().filter(name -> name.contains(",")).forEach(name -> names.add(name.strip()));
        Instant since = only(given, "since", EventFilter::time);
        Instant until = only(given, "until", EventFilter::time);
        if (since != null && until != null && since.isAfter(until)) {
            throw new IllegalArgumentException("since must not be after until");
        }
        return new EventFilter(
                sources,
                names,
                last(
                        given,
                        "subject",
                        text -> StrKeys.isAddress(text.toUpperCase(Locale.ROOT))
                                ? text.toUpperCase(Locale.ROOT)
                                : text),
                only(given, "address", EventFilter::address),
                only(
                        given,
                        "txHash",
                        text -> Parsers.matching("[0-9a-f]{64}", "must be 64 hex digits")
                                .parse(bare(text).toLowerCase(Locale.ROOT))),
                last(given, "fromLedger", Parsers.number(0, 0xFFFFFFFFL)),
                last(given, "toLedger", Parsers.number(0, 0xFFFFFFFFL)),
                since,
                until,
                PublicEvents.of(viewer));
    }

    private static <T> Set<T> several(Function<String, List<String>> given, String name, Setting.Parser<T> parser) {
        Set<T> all = given.apply(name).stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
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

    private static EventSet ofId(String text) {
        try {
            return EventSet.ofContract(Parsers.contractId(bare(text)));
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

    /** @param source which the event was read from */
    public boolean accepts(Source source, StoredEvent event) {
        RawEvent raw = event.raw();
        Instant closed = raw.closedAt();
        return (source.contractIds().isEmpty() || source.contractIds().contains(raw.contractId()))
                && (names.isEmpty() || names.contains(event.name()))
                && (subject == null || subject.equals(event.subject()))
                && (txHash == null || txHash.equalsIgnoreCase(raw.txHash()))
                && (fromLedger == null || raw.ledger() >= fromLedger)
                && (toLedger == null || raw.ledger() <= toLedger)
                && (since == null || (closed != null && !closed.isBefore(since)))
                && (until == null || (closed != null && closed.isBefore(until)))
                && (address == null || Addresses.names(event, address));
    }

    /**
     * All but its ledgers and times. It can let through an event that {@link #accepts} does not.
     *
     * @param indexed false when the rows are found by their seq, and no other index must be used
     */
    Where where(Source source, boolean indexed) {
        boolean bySubject = subject != null;
        Where where = new Where()
                .ifGiven(
                        Where.unindexed("watch", !indexed) + " = ?",
                        source.rows().key())
                .ifAny(Where.unindexed("contract_id", !indexed || bySubject), source.contractIds())
                .ifAny(Where.unindexed("name", !indexed || bySubject), names)
                .ifGiven(Where.unindexed("subject", !indexed) + " = ?", subject)
                .ifGiven("lower(tx_hash) = ?", txHash);
        if (only != null) {
            only.narrow(where, source.rows());
        }
        return address == null
                ? where
                : where.and(
                        "(topics_json like ? or value_json like ?)", Addresses.like(address), Addresses.like(address));
    }

    /** What the search index is asked: an event must have one term of each list. */
    List<List<Long>> terms(Source source, boolean withNames) {
        String group = source.rows().key();
        return Stream.of(
                        Term.CONTRACT.of(group, source.contractIds().stream()),
                        Term.NAME.of(group, names.stream().filter(any -> withNames)),
                        Term.SUBJECT.of(group, Stream.ofNullable(subject).filter(any -> withNames)),
                        Term.ADDRESS.of(group, Stream.ofNullable(address).map(Addresses::account)),
                        Term.TRANSACTION.of(group, Stream.ofNullable(txHash)))
                .filter(terms -> !terms.isEmpty())
                .toList();
    }

    boolean needsSearchIndex() {
        return address != null || txHash != null;
    }

    /**
     * Whether one of the database's own indexes is sure to give its events in order. PostgreSQL cannot be told which to use, and
     * settles on one plan for rare and busy values alike.
     */
    boolean isPlain(Source source, Dialect dialect) {
        int values = source.contractIds().size() * (source.rows().isGroup() ? 2 : 1)
                + names.size()
                + (subject == null ? 0 : 1);
        return values <= (dialect == Dialect.SQLITE ? 1 : 0) && !needsSearchIndex();
    }

    /** The same, for the table of {@link PrunedEvents}. It knows no addresses, transactions or times, so those select everything. */
    public Where wherePruned(Source source) {
        return (only == null ? new Where() : only.pruned(new Where()))
                .ifAny(
                        "contract_id",
                        source.rows().isGroup()
                                ? Set.of(requireNonNull(source.rows().key()))
                                : source.contractIds())
                .ifAny("name", names)
                .ifGiven("subjects = ?", subject == null ? null : PrunedEvents.subjectGroup(subject))
                .ifGiven("last_ledger >= ?", fromLedger)
                .ifGiven("first_ledger <= ?", toLedger);
    }
}
