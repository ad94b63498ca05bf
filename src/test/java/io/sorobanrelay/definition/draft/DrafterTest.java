package io.sorobanrelay.definition.draft;

import static io.sorobanrelay.support.Specs.U32;
import static io.sorobanrelay.support.Specs.data;
import static io.sorobanrelay.support.Specs.enumeration;
import static io.sorobanrelay.support.Specs.event;
import static io.sorobanrelay.support.Specs.function;
import static io.sorobanrelay.support.Specs.named;
import static io.sorobanrelay.support.Specs.part;
import static io.sorobanrelay.support.Specs.struct;
import static io.sorobanrelay.support.Specs.xdr;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.IntType;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBool;
import io.sorobanrelay.chain.ScVal.ScEntry;
import io.sorobanrelay.chain.ScVal.ScError;
import io.sorobanrelay.chain.ScVal.ScInt;
import io.sorobanrelay.chain.ScVal.ScMap;
import io.sorobanrelay.chain.ScVal.ScText;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.chain.spec.Spec;
import io.sorobanrelay.chain.spec.SpecReader;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.DecodedEvent.Content;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.DefinitionSchema;
import io.sorobanrelay.support.MovableClock;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whatever a contract declares or emits, its draft is a valid file that reads it. */
class DrafterTest {
    private static final List<String> TEXTS = List.of(
            "swap",
            "transfer",
            "mint",
            "amount",
            "event",
            "true",
            "Pool",
            "SoroswapPair",
            "BTC",
            "0",
            "map",
            "i128",
            " x",
            "",
            "a: b",
            "x\"\nid: y",
            "${BOT_TOKEN}",
            "# no",
            "é\u2028💸",
            "\\",
            "{{a}}",
            "<<");

    private final Random random = new Random(13);
    private final Drafter drafter = new Drafter(
            new ContractReader(RpcSettings.rpc(Configs.of(), new MovableClock(), method -> {})),
            Network.TESTNET,
            List.of());

    private String text() {
        return TEXTS.get(random.nextInt(random.nextBoolean() ? 5 : TEXTS.size()));
    }

    private <T> List<T> some(int most, Supplier<T> one) {
        return Stream.generate(one).limit(random.nextInt(most + 1)).toList();
    }

    private ScVal value(int depth) {
        return switch (random.nextInt(depth > 6 ? 6 : 9)) {
            case 0 -> ScVoid.VOID;
            case 1 -> new ScInt(List.of(IntType.values()).get(random.nextInt(10)), BigInteger.TEN);
            case 2 -> new ScAddress(Vals.account("a"));
            case 3 -> random.nextBoolean() ? new ScBool(true) : new ScError(0, 1);
            case 4, 5 -> new ScText(random.nextBoolean(), text());
            case 6 -> new ScVec(some(3, () -> value(depth + 1)));
            case 7 -> new ScMap(some(3, () -> new ScEntry(new ScText(true, text()), value(depth + 1))));
            default -> new ScMap(some(2, () -> new ScEntry(value(depth + 1), value(depth + 1))));
        };
    }

    private Object type(int depth) {
        return switch (random.nextInt(depth > 6 ? 3 : 7)) {
            case 0 -> random.nextInt(15);
            case 1, 2 -> named(text());
            case 3 -> xdr(1000, type(depth + 1));
            case 4 -> xdr(1002, type(depth + 1));
            case 5 -> xdr(1004, U32, type(depth + 1));
            default -> xdr(1005, some(3, () -> type(depth + 1)));
        };
    }

    private byte[] entry() {
        byte[][] parts = some(4, () -> part(text(), type(0))).toArray(byte[][]::new);
        return switch (random.nextInt(4)) {
            case 0 -> function(text(), parts);
            case 1 -> struct(text(), parts);
            case 2 ->
                enumeration(
                        text(), some(3, () -> part(text(), random.nextInt(4))).toArray(byte[][]::new));
            default ->
                event(
                        text(),
                        some(2, this::text),
                        Spec.DataFormat.BY_NUMBER.get(random.nextInt(3)),
                        Stream.of(parts)
                                .map(part -> xdr(part, random.nextInt(2)))
                                .toArray(byte[][]::new));
        };
    }

    private String draft(byte[] spec, List<Content> samples) throws XdrException {
        Deployment contract = new Deployment(Vals.contract("any"), null, SpecReader.read(spec), "");
        return drafter.draft(contract, samples, StateDraft.NONE, 1, false).text();
    }

    @Test
    void anySpecAndSamplesGiveAFileThatReadsEverySampleAndHoldsNoKeyOfTheirs() throws XdrException {
        for (int i = 0; i < 400; i++) {
            List<Content> samples = some(
                    12,
                    () -> new Content(
                            some(4, () -> random.nextBoolean() ? new ScText(true, text()) : value(4)), value(0)));
            String text = draft(xdr(function("f"), xdr(some(12, this::entry).toArray())), samples);
            assertThat(text).doesNotContain("${").matches("[ -~\n]*+");
            assertThat(YamlNode.parse("draft", text).entries().keySet()).isSubsetOf("id", "types", "events");
            assertThat(DefinitionSchema.errors(text)).as(text).isEmpty();
            var schema = Alerts.of("draft", text).schema();
            samples.forEach(sample -> assertThat(schema.read(sample))
                    .as("%s%n%s", sample, text)
                    .isInstanceOf(DecodedEvent.Matched.class));
        }
    }

    @Test
    void structsThatDoubleAtEachLevelGiveASmallFile() throws XdrException {
        List<byte[]> entries = new ArrayList<>();
        for (int level = 0; level < 60; level++) {
            byte[] next = named("S" + (level + 1));
            entries.add(struct(
                    "S" + level,
                    IntStream.range(0, 40).mapToObj(n -> part("f" + n, next)).toArray(byte[][]::new)));
        }
        entries.add(event("E", List.of("e"), Spec.DataFormat.SINGLE_VALUE, data("all", named("S0"))));
        String text = draft(xdr(entries.toArray()), List.of());
        assertThat(text).hasSizeLessThan(10_000);
        assertThat(Alerts.of("draft", text).rules()).containsOnlyKeys("e");
    }
}
