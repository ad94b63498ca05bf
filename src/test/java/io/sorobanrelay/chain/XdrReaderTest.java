package io.sorobanrelay.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScBytes;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.support.Captures;
import io.sorobanrelay.support.World;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.StrKey;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class XdrReaderTest {
    /** A value for the SDK to encode, and the JSON that it must read back as. */
    private record Sample(SCVal value, JsonNode json) {
        Sample(SCVal value, Object json) {
            this(value, Json.MAPPER.<JsonNode>valueToTree(json));
        }
    }

    @Test
    void readsWhateverTheSdkEncodes() throws XdrException {
        Random random = new Random(20260821);
        for (int i = 0; i < 3000; i++) {
            Sample sample = sample(random, 0);
            assertThat(json(ScEncoder.base64(sample.value())))
                    .isEqualTo(sample.json().toString());
        }
    }

    @Test
    void noBytesMakeItThrowOrAllocateOutOfProportion() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(7);
        int[] nasty = {0, 1, 2, 13, 14, 16, 17, 18, 19, 22, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 50_000_000};
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = Base64.getDecoder()
                    .decode(ScEncoder.base64(sample(random, 0).value()));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                ByteBuffer.wrap(bytes)
                        .putInt(
                                4 * random.nextInt(bytes.length / 4),
                                random.nextBoolean() ? nasty[random.nextInt(nasty.length)] : random.nextInt());
            }
            String input = Base64.getEncoder()
                    .encodeToString(Arrays.copyOf(
                            bytes, random.nextInt(4) == 0 ? random.nextInt(bytes.length + 8) : bytes.length));
            long before = threads.getCurrentThreadAllocatedBytes();
            try {
                XdrReader.read(input);
            } catch (XdrException e) {
                refused++;
            }
            // The first rounds load classes.
            if (i > 2000) {
                assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                        .as(input)
                        .isLessThan(200_000L + 1000L * bytes.length);
            }
        }
        assertThat(refused).isBetween(5000, 19_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0000000e 00000000                            | ""
            00000010 00000001 00000001 0000000f 00000000 | [""]
            00000011 00000001 00000000                   | {}
            00000010 00000000                            | null
            0000000e 00000004 6100ff62                   | "a��b"
            00000016 00000001 78000000                   | "x"
            00000002 00000000 0000000c                   | {"errorType":0,"code":12}
            00000013 00000001 00000000                   | {"executable":"stellar_asset","storage":{}}
            00000011 00000001 00000002 0000000e 00000001 61000000 00000001 0000000f 00000001 61000000 00000001 | [{"key":"a","value":null},{"key":"a","value":null}]
            """)
    void readsTheEdgesOfTheFormat(String hex, String expected) throws XdrException {
        assertThat(json(base64(hex))).isEqualTo(expected);
    }

    /** SEP-23's test vectors. */
    @ParameterizedTest
    @CsvSource({
        "00000002 8000000000000000, MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVAAAAAAAAAAAAAJLK",
        "00000005 8000000000000000, WA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVAAAAAAAAAAAACWJY",
        "00000003 00000000, BAAD6DBUX6J22DMZOHIEZTEQ64CVCHEDRKWZONFEUL5Q26QD7R76RGR4TU",
        "00000004, LA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUPJN"
    })
    void readsTheAddressKindsThatTheSdkCannot(String head, String strkey) throws XdrException {
        String key = "3f0c34bf93ad0d9971d04ccc90f705511c838aad9734a4a2fb0d7a03fc7fe89a";
        assertThat(XdrReader.read(base64("00000012" + head + key))).isEqualTo(new ScAddress(strkey));
    }

    @ParameterizedTest
    @CsvSource({
        "0000000e 7fffffff 00000000, runs past the end",
        "00000010 00000001 ffffffff, runs past the end",
        "00000012 00000001 0102, cut short",
        "00000001 00000000, 4 bytes left over",
        "00000000 00000002, a boolean is 2",
        "0000000e 00000001 61000100, padding",
        "00000063, unknown value type 99"
    })
    void namesWhatIsWrong(String hex, String cause) {
        assertThatThrownBy(() -> XdrReader.read(base64(hex)))
                .isInstanceOf(XdrException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void readsUpToItsLimitsAndNoFurther() throws XdrException {
        String level = "00000010 00000001 00000001";
        assertThat(json(base64(level.repeat(XdrReader.MAX_DEPTH - 1) + "00000001")))
                .contains("[[null]]");
        assertThatThrownBy(() -> XdrReader.read(base64(level.repeat(3000) + "00000001")))
                .hasMessageContaining("nested more than 256");
        String sixteen = base64("0000000d 00000008 0102030405060708");
        assertThat(XdrReader.read(sixteen, 16)).isEqualTo(new ScBytes("0102030405060708"));
        assertThatThrownBy(() -> XdrReader.read(sixteen, 15)).hasMessageContaining("limit of 15 bytes");
    }

    @Test
    void readsEveryCapturedEventAsTheOfficialSdkDoes() throws Exception {
        List<JsonNode> captures = Captures.events();
        assertThat(captures).hasSize(174);
        for (JsonNode capture : captures) {
            ArrayNode topics = Json.array();
            for (JsonNode topic : capture.at("/event/topic")) {
                topics.add(World.json(json(topic.asText())));
            }
            assertThat((JsonNode) topics).as(capture.path("source").asText()).isEqualTo(capture.at("/expect/topics"));
            assertThat(World.json(json(capture.at("/event/value").asText()))).isEqualTo(capture.at("/expect/value"));
        }
    }

    private static String json(String base64) throws XdrException {
        return ScJson.of(XdrReader.read(base64)).toString();
    }

    private static String base64(String hex) {
        return Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    private static Sample sample(Random random, int depth) {
        byte[] key = new byte[32];
        random.nextBytes(key);
        return switch (random.nextInt(depth < 3 ? 21 : 17)) {
            case 0 -> new Sample(Scv.toBoolean(key[0] > 0), key[0] > 0);
            case 1 -> new Sample(Scv.toVoid(), Json.MAPPER.nullNode());
            case 2 -> narrow(number(random, 32, false), n -> Scv.toUint32(n.longValue()));
            case 3 -> narrow(number(random, 32, true), n -> Scv.toInt32(n.intValue()));
            case 4 -> wide(number(random, 64, false), Scv::toUint64);
            case 5 -> wide(number(random, 64, true), n -> Scv.toInt64(n.longValue()));
            case 6 -> wide(number(random, 64, false), Scv::toTimePoint);
            case 7 -> wide(number(random, 64, false), Scv::toDuration);
            case 8 -> wide(number(random, 128, false), Scv::toUint128);
            case 9 -> wide(number(random, 128, true), Scv::toInt128);
            case 10 -> wide(number(random, 256, false), Scv::toUint256);
            case 11 -> wide(number(random, 256, true), Scv::toInt256);
            case 12 ->
                new Sample(
                        Scv.toBytes(Arrays.copyOf(key, key[0] & 15)),
                        HexFormat.of().formatHex(key, 0, key[0] & 15));
            case 13 -> new Sample(Vals.text("é😀\"".repeat(key[0] & 3)), "é😀\"".repeat(key[0] & 3));
            case 14 -> new Sample(Scv.toSymbol("s".repeat(key[0] & 31)), "s".repeat(key[0] & 31));
            case 15 -> new Sample(Scv.toAddress(StrKey.encodeContract(key)), StrKey.encodeContract(key));
            case 16 -> new Sample(Vals.address(StrKey.encodeEd25519PublicKey(key)), StrKey.encodeEd25519PublicKey(key));
            case 17, 18 -> {
                List<Sample> items = Stream.generate(() -> sample(random, depth + 1))
                        .limit(random.nextInt(5))
                        .toList();
                yield new Sample(
                        Scv.toVec(items.stream().map(Sample::value).toList()),
                        items.stream().map(Sample::json).toList());
            }
            default -> map(random, depth, random.nextBoolean());
        };
    }

    private static Sample map(Random random, int depth, boolean textKeys) {
        LinkedHashMap<SCVal, SCVal> entries = new LinkedHashMap<>();
        ObjectNode object = Json.object();
        ArrayNode pairs = Json.array();
        for (int i = random.nextInt(4); i >= 0; i--) {
            Sample value = sample(random, depth + 1);
            entries.put(textKeys ? Scv.toSymbol("k" + i) : Scv.toUint32(i), value.value());
            object.set("k" + i, value.json());
            pairs.addObject().put("key", i).set("value", value.json());
        }
        return new Sample(Scv.toMap(entries), textKeys ? (JsonNode) object : pairs);
    }

    private static BigInteger number(Random random, int bits, boolean signed) {
        BigInteger min = signed ? BigInteger.TWO.pow(bits - 1).negate() : BigInteger.ZERO;
        return switch (random.nextInt(4)) {
            case 0 -> min;
            case 1 -> min.add(BigInteger.TWO.pow(bits)).subtract(BigInteger.ONE);
            default -> min.add(new BigInteger(bits, random));
        };
    }

    private static Sample narrow(BigInteger number, Function<BigInteger, SCVal> encoder) {
        return new Sample(encoder.apply(number), number.longValue());
    }

    private static Sample wide(BigInteger number, Function<BigInteger, SCVal> encoder) {
        return new Sample(encoder.apply(number), number.toString());
    }
}
