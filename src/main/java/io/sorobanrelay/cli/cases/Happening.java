package io.sorobanrelay.cli.cases;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Upgrade;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.mock.state.MockCall;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/**
 * Closes the ledger of one step in which a contract emits an event, writes to its storage, is called, or has a getter answer anew.
 *
 * @param tokens finds a token that the step's own fields do not name
 */
record Happening(
        Stage stage,
        Names names,
        Contracts contracts,
        Values values,
        YamlNode step,
        String contractId,
        EventSchema event,
        Values.Tokens tokens) {
    /** It makes the storage changes, so that a definition's {@code calls} do not see them as calls. */
    private static final String STAGEHAND = Vals.contract("stagehand");

    void make() {
        if (event.observation() instanceof Observation.Entry entry) {
            step.allowing("after", "contract", "id", "event", "fields", "removed");
            SCVal value = step.find("removed").filter(YamlNode::flag).isPresent() ? null : value();
            MockCall.Write write = new MockCall.Write(contractId, entry.durability(), key(entry), value);
            run(
                    Vals.account("stagehand"),
                    new MockCall(STAGEHAND, "write", List.of(), List.of(write), List.of(), null));
            return;
        }
        if (event.observation() instanceof Observation.Call) {
            call();
            return;
        }
        step.allowing("after", "contract", "id", "event", "fields");
        if (event.observation() instanceof Observation.Reading reading) {
            contracts.answer(contractId, reading.function(), reading.encodedArgs(), value());
            stage.chain.close(List.of());
        } else {
            stage.chain.close(List.of(event.name().equals(Upgrade.NAME) ? upgrade() : emitted()));
        }
    }

    private @Nullable YamlNode fields() {
        return step.find("fields").orElse(null);
    }

    private Set<String> given() {
        return step.find("fields").map(fields -> fields.entries().keySet()).orElse(Set.of());
    }

    private void run(String source, MockCall call) {
        stage.chain.call(source, List.of(call), List.of());
    }

    private SCVal value() {
        List<SCVal> parts = values.of(event.fields(), fields(), tokens);
        boolean onlyFirst = parts.stream().skip(1).allMatch(Scv.toVoid()::equals);
        if (parts.isEmpty() || (onlyFirst && event.shapes().contains(EventSchema.Shape.BARE))) {
            return parts.isEmpty() ? Scv.toVoid() : parts.get(0);
        }
        return event.shapes().contains(EventSchema.Shape.MAP) ? Values.struct(event.fields(), parts) : Scv.toVec(parts);
    }

    /** In the form of its topics that has the most of those given, and the fewest others. */
    private MockEvent emitted() {
        List<Field> form = event.topics().forms().stream()
                .min(Comparator.comparingLong((List<Field> one) -> -one.stream()
                                .map(Field::name)
                                .filter(given()::contains)
                                .count())
                        .thenComparing(List::size))
                .orElseThrow();
        List<String> topics = Stream.concat(
                        event.match().stream().map(Values::text), values.of(form, fields(), tokens).stream())
                .map(ScEncoder::base64)
                .toList();
        return new MockEvent(contractId, topics, ScEncoder.base64(value()), null, true);
    }

    private MockEvent upgrade() {
        List<SCVal> codes = Stream.of("old", "new")
                .map(name -> Optional.ofNullable(fields())
                        .flatMap(fields -> fields.find(name))
                        .map(Values::bytes)
                        .orElseGet(() -> Scv.toBytes(DigestUtils.sha256(name))))
                .map(hash -> Scv.toVec(List.of(Scv.toSymbol("Wasm"), hash)))
                .toList();
        return MockEvent.of(contractId, Upgrade.NAME, codes, Scv.toVec(List.of()))
                .ofType("system");
    }

    private SCVal key(Observation.Entry entry) {
        List<SCVal> parts = entry.key().stream()
                .map(part -> part.varying() == null
                        ? requireNonNull(part.literal()).encoded()
                        : values.of(List.of(part.varying()), fields(), tokens).get(0))
                .toList();
        return entry.isVector() ? Scv.toVec(parts) : parts.get(0);
    }

    private void call() {
        step.allowing("after", "contract", "id", "event", "fields", "call");
        Function<String, Optional<YamlNode>> context = key -> step.find("call")
                .flatMap(call -> call.allowing("source", "caller", "failed").find(key));
        String function = step.get("event")
                .as(Parsers.matching("call\\.\\w{1,32}", "must name one function, as in call.swap"))
                .substring("call.".length());
        List<SCVal> arguments = values.of(event.fields(), fields(), tokens);
        MockCall call = MockCall.of(
                contractId,
                function,
                event.name().equals(Observation.OTHER_CALLS)
                        ? arguments.get(0).getVec().getSCVec()
                        : arguments.toArray(SCVal[]::new));
        MockCall made = context.apply("failed").filter(YamlNode::flag).isPresent() ? call.failing(1) : call;
        String source = context.apply("source")
                .map(given -> names.address(given, given.text(), true))
                .orElse(Vals.account("somebody"));
        if (!source.startsWith("G")) {
            throw step.error(
                    "a call's source is an account: give a G address, or a name that the case has not used for a contract");
        }
        run(
                source,
                context.apply("caller")
                        .map(caller -> MockCall.of(names.address(caller), "act").calling(made))
                        .orElse(made));
    }
}
