package io.sorobanrelay.definition.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.EventJson;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Events;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

class FormulaTest {
    private static final String CONTRACT = Vals.contract("sums");
    private static final String HEAD = "id: " + CONTRACT + """

            events:
              e:
                fields: {a: {type: i128, decimals: 2}, b: i128, zero: u32, none: "i128?", flag: bool, who: "address?", fund: {fields: {size: {type: i128, decimals: 1}}}}
                computed:
            """;

    @TempDir
    Path dir;

    /** With a = 7.50 and b = 3. */
    private JsonNode fields(String... computed) throws IOException {
        return fields(
                Alerts.file(dir, HEAD + String.join("\n", computed).indent(6)).schema(),
                BigInteger.valueOf(750),
                BigInteger.valueOf(3));
    }

    private static JsonNode fields(Schema schema, BigInteger a, BigInteger b) {
        SCVal value = Vals.struct(Map.of(
                "a",
                Scv.toInt128(a),
                "b",
                Scv.toInt128(b),
                "zero",
                Vals.u32(0),
                "flag",
                Scv.toBoolean(true),
                "fund",
                Vals.struct(Map.of("size", Vals.i128(-25)))));
        return World.json(new EventJson(
                                schema, schema.decode(Events.at(40, 0, MockEvent.of(CONTRACT, "e", List.of(), value))))
                        .toString())
                .path("fields");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a + b * 2                       | 2 | 1350
            (a + b) * 2                     | 0 | 21
            a - b - 1                       | 1 | 35
            a / b / 5                       | 1 | 5
            -a / -b                         | 1 | 25
            a / b                           | 0 | 2
            a / b + 1                       | 0 | 4
            -a / b                          | 0 | -2
            1 / b * b * 2.5                 | 0 | 2
            1 / b * b * 3.5                 | 0 | 4
            1 / b                           | 30 | 333333333333333333333333333333
            b * 1e-2 + .5 + 1E3             | 2 | 100053
            abs(fund.size) + MIN(a, b, 4)   | 1 | 55
            max(a, b)                       | 1 | 75
            (a > b) + (a <= b) + (b == 3)   | 0 | 2
            (b != 3) + (b >= 3) + (a < 7.5) | 0 | 1
            if(flag, a, none)               | 2 | 750
            if(zero = 0, 0, a / zero)       | 2 | 0
            event.ledger + 1                | 0 | 41
            a / zero                        | 2 | null
            a + none * 0                    | 2 | null
            min(a, none)                    | 2 | null
            if(none, 1, 2)                  | 2 | null
            1e99 * 10                       | 0 | null
            """)
    void itIsExactAndRoundsOnceHalfToEven(String formula, int decimals, String units) throws IOException {
        assertThat(fields("c: {formula: '" + formula + "', decimals: " + decimals + "}")
                        .path("c")
                        .asText())
                .isEqualTo(units);
    }

    @Test
    void theShortFormHas18DecimalsAndALaterFieldSeesAnEarlierOneAsItWasRounded() throws IOException {
        JsonNode fields = fields("third: {formula: 1 / b, decimals: 2}", "whole: third * b");
        assertThat(fields.path("whole").asText()).isEqualTo("990000000000000000");
    }

    @Test
    void aRatioOfAnyTwoAmountsIsWhatOneExactDivisionGives() throws IOException {
        Schema schema = Alerts.file(dir, HEAD + "      c: (a + 1) / b - 1 / b").schema();
        Random random = new Random(Long.getLong("relay.seed", 1));
        for (int i = 0; i < 500; i++) {
            BigInteger a = new BigInteger(1 + random.nextInt(126), random)
                    .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
            BigInteger b = new BigInteger(1 + random.nextInt(126), random)
                    .add(BigInteger.ONE)
                    .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
            assertThat(fields(schema, a, b).path("c").asText())
                    .isEqualTo(new BigDecimal(a, 2)
                            .divide(new BigDecimal(b), 18, RoundingMode.HALF_EVEN)
                            .unscaledValue()
                            .toString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c: a / bb                            | this event has no field `bb`; it has a, b
            c: c + 1                             | this event has no field `c`
            c: a + who                           | a formula needs integer fields, but who is address
            c: a ^ b                             | `^` is not allowed here
            c: a % b                             | `%` is not allowed here
            c: fact(b)                           | `fact` is not allowed here
            c: random()                          | is not allowed here
            c: a +                               | the formula `a +` cannot be read
            c: 2 b                               | cannot be read: Missing operator
            c: a, b                              | cannot be read
            c: min(-)                            | cannot be read
            c: if(a, b)                          | Not enough parameters
            c: 1e999999999                       | 1e999999999 is not a number such as 2.5
            c: 0x10                              | 0x10 is not a number
            c: a + "x"                           | `x` is not allowed here
            c: {formula: min(a, b), decimals: 2} | put a formula that has a comma in quotes
            c: {formula: a, decimals: 78}        | decimals must be from 0 to 77
            a: b                                 | e has a field a already
            """)
    void aMistakeIsRefusedWithItsLine(String computed, String cause) {
        assertThatThrownBy(() -> fields(computed))
                .isInstanceOf(OperatorError.class)
                .hasMessageContaining("own.yaml:6: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aFormulaHasOnlySoManyParts() {
        assertThatThrownBy(() -> fields("c: a" + "*a".repeat(60)))
                .hasMessageContaining("at most 100 numbers, fields and operations");
        assertThatThrownBy(() -> fields("c: " + "(".repeat(600) + "a" + ")".repeat(600)))
                .hasMessageContaining("at most 1000 characters");
    }
}
