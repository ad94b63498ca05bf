package io.sorobanrelay.definition.schema;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScJson;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.XdrReader;
import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.observed.Xdr;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.xdr.SCVal;

/** Where an event comes from that no contract emits. {@link Observed} says how such an event is laid out. */
public sealed interface Observation {
    // The fields that stand beside those which a file declares.
    String ENTRY = "entry";
    String PREVIOUS = "previous";
    String CALL = "call";

    /** The path by which a condition or a filter asks for failed calls, which are otherwise left out. */
    String CALL_FAILED = CALL + ".failed";

    /** The event of every function that a file does not list. An alert or a rule that names it gets the listed ones too. */
    String OTHER_CALLS = "call.*";

    Observed kind();

    /** The same for as long as it matches the same events. */
    List<String> identity();

    /** The fields of its key, if an event with these topics is one of its own. */
    Optional<Map<String, ScVal>> claim(ScVec topics);

    /** The topics of all that it stands for, if those can be told beforehand and so be asked of the chain. */
    default List<List<Xdr>> fixedTopics() {
        return List.of();
    }

    /** A value that a file spells out. */
    record Literal(SCVal encoded, ScVal value) {}

    /** One of the two is null. */
    record KeyPart(@Nullable Literal literal, @Nullable Field varying) {}

    /** @param isVector false for a key that is its one part. A symbol then matches the vector of that symbol too */
    record Entry(Observed.Durability durability, List<KeyPart> key, boolean isVector) implements Observation {
        @Override
        public Observed kind() {
            return Observed.STORAGE;
        }

        @Override
        public List<String> identity() {
            Stream<String> parts = key.stream()
                    .map(part -> part.varying() != null
                            ? "{" + part.varying().type().constraints() + "}"
                            : Xdr.of(requireNonNull(part.literal()).encoded()).base64());
            return Stream.of(
                            Stream.of(kind().word(), durability.word()),
                            parts,
                            Stream.of("vector").filter(any -> isVector))
                    .flatMap(some -> some)
                    .toList();
        }

        /** Whether some key may fit both. */
        boolean overlaps(Entry other) {
            boolean takesAnyKey = Stream.of(this, other)
                    .anyMatch(one -> !one.isVector && one.key.get(0).varying() != null);
            return durability == other.durability
                    && (takesAnyKey
                            || (key.size() == other.key.size()
                                    && IntStream.range(0, key.size()).allMatch(i -> {
                                        Literal own = key.get(i).literal();
                                        Literal theirs = other.key.get(i).literal();
                                        return own == null
                                                || theirs == null
                                                || own.value().equals(theirs.value());
                                    })));
        }

        private boolean isSymbol() {
            Literal only = key.get(0).literal();
            return !isVector && only != null && only.value() instanceof ScText text && text.symbol();
        }

        @Override
        public Optional<Map<String, ScVal>> claim(ScVec topics) {
            ScVal given = topics.at(2);
            List<ScVal> parts = given instanceof ScVec list && (isVector || isSymbol())
                    ? list.items()
                    : isVector ? List.of() : List.of(given);
            if (parts.size() != key.size() || !ScJson.text(topics.at(1)).equals(durability.word())) {
                return Optional.empty();
            }
            Map<String, ScVal> fields = new LinkedHashMap<>();
            for (int i = 0; i < parts.size(); i++) {
                Field varying = key.get(i).varying();
                if (varying == null
                        ? !requireNonNull(key.get(i).literal()).value().equals(parts.get(i))
                        : varying.type().mismatch(parts.get(i), XdrReader.MAX_BYTES) != null) {
                    return Optional.empty();
                } else if (varying != null) {
                    fields.put(varying.name(), varying.type().named(parts.get(i)));
                }
            }
            return Optional.of(fields);
        }

        /** Empty if a part varies. */
        public List<Xdr> fixedKeys() {
            List<Xdr> parts = key.stream()
                    .flatMap(part -> Stream.ofNullable(part.literal()))
                    .map(part -> Xdr.of(part.encoded()))
                    .toList();
            if (parts.size() < key.size()) {
                return List.of();
            }
            return isVector
                    ? List.of(Xdr.vector(parts))
                    : isSymbol() ? List.of(parts.get(0), Xdr.vector(parts)) : parts;
        }

        @Override
        public List<List<Xdr>> fixedTopics() {
            return fixedKeys().stream()
                    .map(one -> Observed.entryTopics(durability, one))
                    .toList();
        }
    }

    /** @param function null for any */
    record Call(@Nullable String function) implements Observation {
        @Override
        public Observed kind() {
            return Observed.CALL;
        }

        @Override
        public List<String> identity() {
            return function == null ? List.of(kind().word()) : List.of(kind().word(), function);
        }

        @Override
        public Optional<Map<String, ScVal>> claim(ScVec topics) {
            return function == null || function.equals(ScJson.text(topics.at(1)))
                    ? Optional.of(Map.of())
                    : Optional.empty();
        }
    }

    record Reading(String function, List<Literal> args, Duration every) implements Observation {
        public List<SCVal> encodedArgs() {
            return args.stream().map(Literal::encoded).toList();
        }

        @Override
        public Observed kind() {
            return Observed.READING;
        }

        @Override
        public List<String> identity() {
            return List.of(kind().word(), function, fixedTopics().get(0).get(2).base64());
        }

        @Override
        public Optional<Map<String, ScVal>> claim(ScVec topics) {
            boolean same = function.equals(ScJson.text(topics.at(1)))
                    && topics.at(2)
                            .equals(new ScVec(args.stream().map(Literal::value).toList()));
            return same ? Optional.of(Map.of()) : Optional.empty();
        }

        @Override
        public List<List<Xdr>> fixedTopics() {
            return List.of(Observed.readingTopics(
                    function, encodedArgs().stream().map(Xdr::of).toList()));
        }
    }
}
