package io.sorobanrelay.definition.draft;

import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.DecodedEvent.Content;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A built-in definition that describes a contract.
 *
 * @param known whether the contract's spec, or its being an asset, shows it. Otherwise only its events do
 * @param read how many of the samples it reads
 */
record Fit(BuiltIn builtIn, Schema schema, boolean known, long read) {
    /** Stands for the contract itself, in place of a function that gives a token's id. */
    static final String ITSELF = "";

    /**
     * @param functions enough of them to tell it from other contracts
     * @param units for each of its types of amount, whose decimals and symbol those are
     */
    private record Traits(List<String> functions, Map<String, String> units) {}

    private static final Map<String, Traits> TRAITS = Map.of(
            BuiltIn.TOKEN.name(),
            new Traits(List.of("transfer", "balance", "decimals"), Map.of("amount", ITSELF)),
            "soroswap-pair",
            new Traits(
                    List.of("token_0", "token_1", "k_last", "skim", "sync", "factory", "swap"),
                    Map.of("token0", "token_0", "token1", "token_1")),
            "soroswap-factory",
            new Traits(List.of("create_pair", "all_pairs_length", "fees_enabled", "pair_exists"), Map.of()),
            "aquarius-pool",
            new Traits(List.of("pool_type", "get_tokens", "get_reserves", "kill_swap"), Map.of()),
            "blend-pool",
            new Traits(List.of("submit", "flash_loan", "queue_set_reserve", "gulp_emissions"), Map.of()),
            "reflector",
            new Traits(List.of("lastprice", "resolution", "set_price", "last_timestamp"), Map.of("price", ITSELF)));

    /** The one that reads the most samples; then the fullest that is known to fit, or the plainest that seems to. */
    static Optional<Fit> best(List<BuiltIn> builtIns, Deployment contract, List<Content> samples) {
        return builtIns.stream()
                .flatMap(builtIn -> of(builtIn, contract, samples).stream())
                .max(Comparator.comparing(Fit::read)
                        .thenComparing(Fit::known)
                        .thenComparing(fit ->
                                (fit.known ? 1 : -1) * fit.schema.events().size()));
    }

    private static Optional<Fit> of(BuiltIn builtIn, Deployment contract, List<Content> samples) {
        Schema schema = builtIn.alerting().schema();
        Traits traits = TRAITS.get(builtIn.name());
        boolean isToken = builtIn.equals(BuiltIn.TOKEN);
        boolean known = contract.asset() != null
                ? isToken
                : traits != null && contract.spec().functions().keySet().containsAll(traits.functions());
        List<DecodedEvent.Reading> readings = samples.stream().map(schema::read).toList();
        List<EventSchema> read = readings.stream()
                .flatMap(one ->
                        one instanceof DecodedEvent.Matched matched ? Stream.of(matched.schema()) : Stream.empty())
                .filter(event -> schema.events().containsKey(event.name()))
                .toList();
        // Many contracts have a `withdraw` of two addresses and two amounts. Only names on the wire tell whose it is.
        boolean told = read.stream()
                .anyMatch(event -> !event.fields().isEmpty()
                        && (isToken
                                || contract.spec().isEmpty()
                                || event.match().size() > 1
                                || event.shapes().equals(Set.of(EventSchema.Shape.MAP))));
        boolean seems = told && readings.stream().noneMatch(DecodedEvent.Malformed.class::isInstance);
        return known || seems ? Optional.of(new Fit(builtIn, schema, known, read.size())) : Optional.empty();
    }

    /** Each type of amount, with the function that gives its token, or {@link #ITSELF}. */
    Map<String, String> units() {
        Traits traits = TRAITS.get(builtIn.name());
        return traits == null ? Map.of() : new TreeMap<>(traits.units());
    }

    boolean hasMatch(List<String> match) {
        return schema.events().values().stream().anyMatch(own -> own.match().equals(match));
    }

    /** Whether it has an event with the same match, and with values of the same types in the same places. */
    boolean covers(EventDraft event) {
        return schema.events().values().stream()
                .filter(own -> own.match().equals(event.match()))
                .anyMatch(own -> own.topics().forms().stream()
                                .anyMatch(form ->
                                        form.size() >= event.topics().size() && takes(form, event.topics(), false))
                        && own.shapes().contains(event.value())
                        && own.fields().size() >= event.fields().size()
                        && takes(own.fields(), event.fields(), event.value() == EventSchema.Shape.MAP));
    }

    private static boolean takes(List<Field> own, List<Shape.Part> given, boolean byName) {
        return IntStream.range(0, own.size()).allMatch(i -> {
            FieldType type = own.get(i).type();
            Optional<Shape.Part> part = byName
                    ? given.stream()
                            .filter(one -> one.name().equals(own.get(i).name()))
                            .findFirst()
                    : given.stream().skip(i).findFirst();
            return type.wire().equals("any")
                    || part.map(one -> type.takes(one.shape().wire())).orElse(type.optional());
        });
    }
}
