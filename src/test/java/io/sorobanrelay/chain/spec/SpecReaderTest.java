package io.sorobanrelay.chain.spec;

import static io.sorobanrelay.support.Specs.ADDRESS;
import static io.sorobanrelay.support.Specs.I128;
import static io.sorobanrelay.support.Specs.U32;
import static io.sorobanrelay.support.Specs.data;
import static io.sorobanrelay.support.Specs.enumeration;
import static io.sorobanrelay.support.Specs.event;
import static io.sorobanrelay.support.Specs.function;
import static io.sorobanrelay.support.Specs.named;
import static io.sorobanrelay.support.Specs.part;
import static io.sorobanrelay.support.Specs.struct;
import static io.sorobanrelay.support.Specs.topic;
import static io.sorobanrelay.support.Specs.xdr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.XdrException;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.support.Captures;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpecReaderTest {
    private static final byte[] SPEC = xdr(
            function("swap", part("to", ADDRESS), part("path", xdr(1002, ADDRESS))),
            struct(
                    "Order",
                    part("side", named("Side")),
                    part("limit", xdr(1000, I128)),
                    part("pair", xdr(1005, List.of(U32, U32)))),
            enumeration("Side", part("Buy", 0), part("Sell", 1)),
            event(
                    "Placed",
                    List.of("order", "placed"),
                    Spec.DataFormat.MAP,
                    topic("by", ADDRESS),
                    data("order", named("Order"))));

    private static Spec read(byte[] module) throws XdrException {
        return SpecReader.read(Wasm.spec(module));
    }

    @Test
    void everyCapturedSpecReadsAsTheOfficialDecoderReadsIt() throws Exception {
        assertThat(Captures.specs()).hasSize(11).allSatisfy(capture -> {
            Spec spec = read(MockWasm.withSpec(
                    Base64.getDecoder().decode(capture.path("spec").asText())));
            assertThat(spec.functions().keySet())
                    .containsExactlyElementsOf(capture.path("functions")
                            .valueStream()
                            .map(JsonNode::asText)
                            .distinct()
                            .toList());
            List<JsonNode> structs = capture.path("expect").findValues("udt_struct_v0");
            assertThat(spec.structs()).hasSameSizeAs(structs);
            structs.forEach(struct -> assertThat(
                            spec.structs().get(struct.path("name").asText()))
                    .extracting(Spec.Part::name)
                    .isEqualTo(struct.path("fields")
                            .valueStream()
                            .map(field -> field.path("name").asText())
                            .toList()));
            assertThat(spec.events())
                    .extracting(event -> event.name()
                            + event.prefix()
                            + event.format()
                            + event.topics().size())
                    .isEqualTo(capture.path("expect").findValues("event_v0").stream()
                            .map(event -> event.path("name").asText()
                                    + event.path("prefix_topics")
                                            .valueStream()
                                            .map(JsonNode::asText)
                                            .toList()
                                    + event.path("data_format").asText().toUpperCase(Locale.ROOT)
                                    + Collections.frequency(event.findValuesAsText("location"), "topic_list"))
                            .toList());
        });
    }

    @Test
    void aModuleCutAnywhereInItsSpecIsRefused() throws XdrException {
        byte[] module = MockWasm.withSpec(SPEC);
        assertThat(read(module).events()).hasSize(1);
        for (int length = 12; length < module.length; length++) {
            byte[] cut = Arrays.copyOf(module, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(XdrException.class).hasMessageContaining("cut short");
        }
    }

    @Test
    void whatTheBytesClaimIsNeverTakenOnTrust() {
        Map<String, byte[]> hostile = Map.of(
                "runs past the end", xdr(1, "", "", "Vast", Integer.MAX_VALUE),
                "nested more than 32 deep",
                        function(
                                "f",
                                part("a", xdr(Collections.nCopies(100_000, 1000).toArray()))),
                "unknown kind of spec entry 6", xdr(6),
                "unknown type 15", function("f", part("a", 15)),
                "at most 2 are allowed", event("E", List.of("a", "b", "c"), Spec.DataFormat.MAP));
        hostile.forEach((cause, spec) ->
                assertThatThrownBy(() -> read(MockWasm.withSpec(spec))).hasMessageContaining(cause));
        assertThatThrownBy(() -> read(HexFormat.of().parseHex("0061736d0100000000ffffffffffffff01")))
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> read(new byte[20])).hasMessageContaining("does not begin as Wasm");
    }

    @Test
    void damagedCodeGivesASpecOrAnXdrErrorAndNothingElse() {
        Random random = new Random(13);
        byte[] module = MockWasm.withSpec(SPEC);
        byte[] entry = xdr(7, 0, new byte[32], module.length, module, new byte[-module.length & 3]);
        int refused = 0;
        for (int i = 0; i < 30_000; i++) {
            byte[] damaged = Arrays.copyOf(entry, entry.length - (i % 10 == 0 ? random.nextInt(entry.length - 1) : 0));
            for (int flips = 1 + random.nextInt(3); flips > 0; flips--) {
                damaged[random.nextInt(damaged.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt(8) : random.nextInt());
            }
            try {
                read(Wasm.inEntry(Base64.getEncoder().encodeToString(damaged)));
            } catch (XdrException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(15_000, 29_900);
    }
}
