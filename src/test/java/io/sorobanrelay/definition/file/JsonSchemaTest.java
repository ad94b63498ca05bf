package io.sorobanrelay.definition.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.DefinitionSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the JSON Schema to the parser, whose errors list what it allows. */
class JsonSchemaTest {
    private static final String ID = "id: " + Vals.contract("own");

    @TempDir
    Path dir;

    private void parse(String yaml) throws IOException {
        Alerts.definitions(Configs.of()).candidate(Files.writeString(dir.resolve("own.yaml"), yaml));
    }

    private static String expand(String yaml) {
        return yaml.contains("wallets") || yaml.contains("discover")
                ? yaml.replace("<G>", Vals.account("a")).replace("<C>", Vals.contract("c"))
                : "{" + ID + ", " + yaml.substring(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /properties                                       | {x: 1}
            /properties/discover/properties                   | {discover: {x: 1}}
            /properties/tokens/additionalProperties/properties | {wallets: <G>, tokens: {<C>: {x: 1}}}
            /properties/limits/properties                     | {limits: {x: 1}}
            /properties/extends/examples                      | {extends: x}
            /definitions/destination/properties               | {destinations: {x: 1}}
            /definitions/refinedType/properties               | {types: {t: {x: 1}}}
            /definitions/typeName/examples                    | {events: {e: {fields: {f: x}}}}
            /definitions/kind/enum                            | {types: {t: {type: address, kinds: x}}}
            /definitions/form/enum                            | {events: {e: {value: x}}}
            /definitions/event/properties                     | {events: {e: {x: 1}}}
            /definitions/test/properties                      | {events: {e: {fields: {f: u32}, when: {f: {x: 1}}}}}
            /definitions/destination/properties/kafka/properties | {destinations: {kafka: {x: 1}}}
        /definitions/alert/properties                     | {alerts: {a: {x: 1}}}
        /definitions/alert/properties/over/properties     | {alerts: {a: {over: {x: 1}}}}
        /definitions/comparison/properties                | {alerts: {a: {over: {window: 1m, count: {x: 1}}}}}
        /definitions/rule/properties                      | {tables: {t: {x: 1}}}
            /definitions/query/properties                     | {tables: {t: {sql: select 1, x: 1}}}
            /definitions/formula/properties                   | {events: {e: {computed: {c: {formula: 1, x: 1}}}}}
            /definitions/lookup/properties                    | {lookups: {l: {x: 1}}}
            """)
    void itOffersExactlyWhatTheParserAllows(String pointer, String mistake) {
        JsonNode offered = DefinitionSchema.DOCUMENT.at(pointer);
        String allowed = catchThrowable(() -> parse(expand(mistake)))
                .getMessage()
                .replaceAll("; or a file.*", "")
                .replaceAll(".*( are|one of:) ", "");
        assertThat(
                        offered.isArray()
                                ? offered.valueStream().map(JsonNode::asText)
                                : offered.propertyStream().map(Map.Entry::getKey))
                .containsExactlyInAnyOrder(allowed.split(", ", -1));
        assertThat(DefinitionSchema.errors(expand(mistake)).isEmpty()).isEqualTo(pointer.endsWith("examples"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{ids: []}",
                "{wallets: <G>, ids: <C>}",
                "{discover: {contract: a}}",
                "{wallets: <G>, tokens: {<C>: {symbol: X}}}",
                "{startLedger: 0}",
                "{destinations: {}}",
                "{sink: [{chat: 1}]}",
                "{alerts: {}}",
                "{tables: {t: []}}",
                "{tables: {t: {count: n}}}",
                "{alerts: {a: {absent: 15}}}",
                "{alerts: {a: {absent: 1m, digest: 1h}}}",
                "{alerts: {a: {digest: 1h, cooldown: 1h}}}",
                "{alerts: {a: {over: {window: 1m}}}}",
                "{alerts: {a: {by: event.contractId}}}",
                "{destinations: {route: r, topic: 1}}",
                "{types: {t: {type: u32, decimals: 78}}}",
                "{types: {t: {type: u32, time: us}}}",
                "{types: {t: {type: u32, labels: {a: b}}}}",
                "{events: {e: {topics: []}}}",
                "{events: {e: {announce: maybe}}}",
                "{events: {e: {fields: {1st: u32}}}}"
            })
    void bothRefuse(String yaml) {
        assertThatThrownBy(() -> parse(expand(yaml))).isInstanceOf(OperatorError.class);
        assertThat(DefinitionSchema.errors(expand(yaml))).isNotEmpty();
    }

    @Test
    void itTakesEveryBuiltInAndExample() {
        assertThat(Stream.of("src/main/resources/contracts", "data/examples")
                        .flatMap(folder -> TextFiles.list(Path.of(folder), null).stream())
                        .filter(file -> file.toString().endsWith(".yaml")))
                .hasSizeGreaterThan(12)
                .allSatisfy(file -> assertThat(DefinitionSchema.errors(Files.readString(file)))
                        .as("%s", file)
                        .isEmpty());
    }
}
