package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.EventXdr;
import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.Token;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.observed.Observed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a contract's events hold.
 *
 * @param wallets whose movements on any token these events are; null for a contract's own events
 */
public record Schema(
        String name,
        Limits limits,
        Map<String, EventSchema> events,
        @Nullable Wallets wallets,
        Facts facts) {
    /** For a contract that has no file. */
    public static Schema none(String contractId) {
        return new Schema(contractId, Limits.NETWORK, Map.of(), null, Facts.NONE);
    }

    public static Schema of(String name, Wallets wallets) {
        return new Schema(name, Limits.NETWORK, Movement.schemas(wallets.hasFees()), wallets, Facts.NONE);
    }

    public Schema with(Map<String, EventSchema> derived, Facts known) {
        return new Schema(name, limits, derived, wallets, known);
    }

    /** The same definition of other wallets. */
    public Schema following(Set<String> addresses) {
        return new Schema(name, limits, events, requireNonNull(wallets).of(addresses), facts);
    }

    /** It reads an event as it was read while these facts were not known. */
    public Schema lacking(Set<String> keys) {
        return with(events, facts.without(keys));
    }

    /** By the id that an amount's token had. */
    public Token token(String id) {
        return wallets != null && !wallets.asksDecimalsOf(id)
                ? wallets.token(id)
                : id.startsWith("C") ? facts.token(id) : Token.awaited(id);
    }

    /** The fields that every event has of the event which named its contract. */
    public List<Field> kept() {
        return events.values().stream()
                .findFirst()
                .map(event -> event.derivation().kept())
                .orElse(List.of());
    }

    /** No event makes it throw, so none can stop a page. It may read {@link Facts} from the database. */
    public DecodedEvent decode(RawEvent raw) {
        return EventDecoder.decode(this, raw);
    }

    /** Whether it describes any that the contract emits. If not, those are all taken in their generic form. */
    public boolean describesEvents() {
        return events.values().stream().anyMatch(event -> event.observation() == null);
    }

    public List<EventSchema> observed(Observed kind) {
        return events.values().stream()
                .filter(event ->
                        event.observation() != null && event.observation().kind() == kind)
                .toList();
    }

    /** Only whole ledgers have storage changes and calls. */
    public boolean readsLedgers() {
        return !observed(Observed.STORAGE).isEmpty() || !observed(Observed.CALL).isEmpty();
    }

    /** Of a storage change, a call or a reading. Only its topics are read. */
    public Optional<EventSchema> claimant(RawEvent observed) {
        List<EventXdr.Part> parts = observed.xdr().parts();
        List<ScVal> topics = new ArrayList<>();
        try {
            for (EventXdr.Part part : parts.subList(0, parts.size() - 1)) {
                topics.add(part.read(XdrReader.MAX_BYTES));
            }
        } catch (XdrException e) {
            return Optional.empty();
        }
        return ObservationDecoder.claimant(this, new ScVec(topics));
    }

    /** The events that a name in an alert or a rule stands for. */
    public List<String> named(String name) {
        List<String> calls =
                observed(Observed.CALL).stream().map(EventSchema::name).toList();
        return name.equals(Observation.OTHER_CALLS) && !calls.isEmpty() ? calls : List.of(name);
    }

    /** What a contract's own definition makes of an event that has been decoded already. */
    public DecodedEvent.Reading read(DecodedEvent.Content content) {
        return EventDecoder.claim(this, content).reading();
    }

    /** How many of its first topics the longest match has. */
    public int matchLength(DecodedEvent.Content content) {
        return events.values().stream()
                .filter(event -> event.claims(content.topics()))
                .mapToInt(event -> event.match().size())
                .max()
                .orElse(0);
    }

    /** A digest of how each event is laid out. */
    public String fingerprint() {
        return fingerprint(events.keySet());
    }

    /** The same, of these events alone. */
    public String fingerprint(Set<String> names) {
        Stream<String> layouts = events.values().stream()
                .filter(event -> names.contains(event.name()))
                .map(event -> {
                    List<String> fields =
                            event.ownFields().stream().map(Field::constraints).toList();
                    String match = event.match().equals(List.of(event.name()))
                            ? ""
                            : event.match().toString();
                    return event.name()
                            + match
                            + event.topics().layout()
                            + new TreeSet<>(event.shapes())
                            + event.subject()
                            + fields;
                });
        return DigestUtils.sha256Hex(limits + layouts.sorted().collect(Collectors.joining("\n")));
    }

    /** An event past one of these is malformed. */
    public record Limits(int valueBytes, int topicBytes, int textChars) {
        static final Limits NETWORK = new Limits(XdrReader.MAX_BYTES, XdrReader.MAX_BYTES, XdrReader.MAX_BYTES);
    }

    /** These events, and those that could claim the same ones. */
    public Set<String> rivals(Set<String> names) {
        return events.values().stream()
                .filter(other -> names.stream().anyMatch(name -> isRival(other, requireNonNull(events.get(name)))))
                .map(EventSchema::name)
                .collect(Collectors.toSet());
    }

    private boolean isRival(EventSchema other, EventSchema own) {
        if (other.observation() == null || own.observation() == null) {
            return other.observation() == null && own.observation() == null && overlap(other.match(), own.match());
        }
        List<String> order = List.copyOf(events.keySet());
        if (own.observation() instanceof Observation.Entry entry
                && other.observation() instanceof Observation.Entry earlier) {
            return entry.overlaps(earlier) && order.indexOf(other.name()) <= order.indexOf(own.name());
        }
        return other.name().equals(own.name())
                || (own.name().equals(Observation.OTHER_CALLS) && other.observation() instanceof Observation.Call);
    }

    private static boolean overlap(List<String> match, List<String> other) {
        int shared = Math.min(match.size(), other.size());
        return match.subList(0, shared).equals(other.subList(0, shared));
    }

    /**
     * What {@link #fingerprint} leaves out: of several events with one match, the first that fits is taken. It is empty if no two
     * of these have one match.
     */
    public String precedence(Set<String> names) {
        return events.values().stream()
                .filter(event -> names.contains(event.name()))
                .collect(Collectors.groupingBy(
                        event -> event.observation() instanceof Observation.Entry entry
                                ? entry.durability().word()
                                : event.match().toString(),
                        TreeMap::new,
                        Collectors.mapping(EventSchema::name, Collectors.toList())))
                .values()
                .stream()
                .filter(same -> same.size() > 1)
                .map(List::toString)
                .collect(Collectors.joining());
    }

    /** Changes whenever stored events would be read differently. Wording, conditions and the list of wallets do not change it. */
    public String version() {
        return fingerprint()
                + precedence(events.keySet())
                + (wallets == null ? "" : wallets.tokensDigest())
                + derivations();
    }

    private String derivations() {
        String all = events.values().stream()
                .filter(event -> !event.derivation().identity().isEmpty())
                .map(event -> event.name() + " " + event.derivation().identity())
                .collect(Collectors.joining("\n"));
        return all.isEmpty() ? "" : DigestUtils.sha256Hex(all);
    }
}
