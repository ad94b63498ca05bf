package io.sorobanrelay.delivery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Broker;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class KafkaTest {
    private static final List<String> POOLS = List.of(Vals.contract("one"), Vals.contract("two"));
    private static final String IMPATIENT =
            "properties: {max.block.ms: 700, request.timeout.ms: 600, delivery.timeout.ms: 700}";

    private static final String LOGIN = "security.protocol: SASL_PLAINTEXT, sasl.mechanism: PLAIN, sasl.jaas.config: "
            + "'org.apache.kafka.common.security.plain.PlainLoginModule required username=\"relay\" password=\""
            + Broker.PASSWORD + "\";'";

    @TempDir
    static Path logs;

    private static Broker broker;

    @TempDir
    Path dir;

    @BeforeAll
    static void start() throws IOException {
        broker = new Broker(logs, "message.max.bytes=131072");
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private Rig rig(String rest) {
        Rig rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.write("contracts/pools.yaml", "ids: " + POOLS + "\nstartLedger: " + World.START + "\n" + rest);
        return rig;
    }

    private static String topic(String name, String properties) {
        String address = properties.contains(LOGIN) ? broker.addressWithPassword() : broker.address();
        return "{kafka: {brokers: '" + address + "', topic: " + name + ", properties: {" + properties + "}}}\n";
    }

    private static void emit(Rig rig, long first, long last) {
        rig.chain.close(LongStream.rangeClosed(first, last)
                .mapToObj(n -> MockEvent.of(POOLS.get((int) (n % 2)), "ping", List.of(), Vals.u32(n)))
                .toList());
    }

    /** Without repeats, which an outage may bring. */
    private static void assertHolds(String topic, long first, long last) {
        Map<String, List<Long>> byKey = broker.records(topic).stream()
                .collect(Collectors.groupingBy(
                        ConsumerRecord::key,
                        Collectors.mapping(
                                record ->
                                        World.json(record.value()).path("value").asLong(),
                                Collectors.toList())));
        byKey.replaceAll((key, values) -> values.stream().distinct().toList());
        assertThat(byKey)
                .isEqualTo(
                        World.ids(first, last).stream().collect(Collectors.groupingBy(n -> POOLS.get((int) (n % 2)))));
    }

    private static void untilSunk(Rig rig) {
        rig.settle();
        rig.until(() -> assertThat(rig.count("readers, control where kind = 'SINK' and seq < last_seq"))
                .isZero());
    }

    @Test
    void aSinkGetsHistoryTooAndAnOutageLosesNothing() {
        String to = "{kafka: {brokers: '" + broker.address() + "', " + IMPATIENT + ", topic: ";
        try (Rig rig = rig("destinations: " + to + "news}}\nsink: " + to + "all}}")) {
            emit(rig, 1, 2500);
            rig.chain.close(World.START + 5000, List.of());
            emit(rig.start(), 2501, 2600);
            untilSunk(rig);
            assertHolds("all", 1, 2600);
            assertHolds("news", 2501, 2600);
            assertThat(broker.records("news"))
                    .allMatch(record -> new String(
                                    record.headers()
                                            .lastHeader("RelayMessageId")
                                            .value(),
                                    UTF_8)
                            .startsWith("msg_"));

            broker.close();
            try {
                emit(rig.restart(), 2601, 4000);
                rig.untilHealth(503, "its sink, the Kafka topic all at 127.0.0.1, has taken nothing");
                assertThat(rig.count("outbox")).isEqualTo(1400);
            } finally {
                broker.start();
            }
            untilSunk(rig);
            assertHolds("all", 1, 4000);
            assertHolds("news", 2501, 4000);
            rig.untilHealth(200);
        }
    }

    @Test
    void aWrongPasswordIsReportedAndNeverShownAndAnEditMendsIt() {
        String sink = "sink: " + topic("guarded", LOGIN);
        try (Rig rig = rig(sink.replace(Broker.PASSWORD, Broker.PASSWORD + "x"))) {
            emit(rig, 1, 10);
            Cli refused = Cli.run(rig, "doctor");
            assertThat(refused.out()).contains("FAIL  Kafka topic guarded", "Authentication failed");
            rig.start().untilHealth(503, "Authentication failed");

            rig.edit("pools.yaml", "ids: " + POOLS + "\n" + sink, "pools");
            untilSunk(rig);
            assertHolds("guarded", 1, 10);
            assertThat(Cli.run(rig, "doctor").succeeded().out()).contains("the topic has 3 partitions");
            assertThat(rig.log() + refused.out()).doesNotContain(Broker.PASSWORD);
        }
    }

    /** The client cuts a refused batch into parts of batch.size, so one that was over the limit never got through. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            made-on-use  |        | false | ''
            tiny         | 4096   | false | ''
            own-batches  | 131072 | false | batch.size: 1000000, compression.type: none
            limit-hidden | 131072 | true  | ''
            """)
    void everyEventArrivesOnceWhateverTheTopicsLimit(String name, Integer limit, boolean hidden, String properties)
            throws Exception {
        for (String topic : limit == null ? List.<String>of() : List.of(name + "-news", name + "-all")) {
            broker.createTopic(topic, limit);
            if (hidden) {
                broker.allowOnlyWriting(topic);
            }
        }
        String own = hidden ? LOGIN : properties;
        try (Rig rig = rig("destinations: " + topic(name + "-news", own) + "sink: " + topic(name + "-all", own))) {
            emit(rig.start(), 1, 1500);
            untilSunk(rig);
            for (String topic : List.of(name + "-news", name + "-all")) {
                assertHolds(topic, 1, 1500);
                assertThat(broker.records(topic)).hasSize(1500);
            }
            assertThat(rig.log()).doesNotContain("is not taking");
        }
    }

    @Test
    void aRecordOverTheLimitIsBlamedAloneAndNoOtherIsRepeatedOrOvertakesIt() throws Exception {
        broker.createTopic("strict-news", 8192);
        broker.createTopic("strict-all", 8192);
        try (Rig rig = rig("destinations: " + topic("strict-news", "") + "sink: " + topic("strict-all", ""))) {
            emit(rig, 1, 20);
            MockChain.Placed large = rig.emit(
                            MockEvent.of(POOLS.get(0), "ping", List.of(), Vals.text("x".repeat(9000))))
                    .get(0);
            emit(rig, 21, 40);
            rig.start("DEAD_LETTER_MAX_ATTEMPTS=2").settle();
            String blame = "is over the topic's limit of 8192 bytes (max.message.bytes";
            assertThat(rig.rows("select last_error from outbox"))
                    .singleElement()
                    .satisfies(dead -> assertThat(dead.text("last_error")).contains(blame));
            rig.untilHealth(503, blame, "at event " + large.id());
            assertHolds("strict-news", 1, 40);
            assertHolds("strict-all", 1, 20);
            assertThat(broker.records("strict-news")).hasSize(40);
            assertThat(broker.records("strict-all")).hasSize(20);
            assertThat(rig.log()).doesNotContain("no broker answers");
            assertThat(Cli.run(rig, "doctor").out()).contains("takes records of up to 8192 bytes");
        }
    }

    @Test
    void batchesOverALimitThatCannotBeReadAreNotBlamedOnTheNetwork() throws Exception {
        broker.createTopic("unknowable", 4096);
        broker.allowOnlyWriting("unknowable");
        try (Rig rig = rig("sink: " + topic("unknowable", LOGIN + ", delivery.timeout.ms: 2000"))) {
            emit(rig, 1, 100);
            rig.start().until(() -> assertThat(rig.log()).contains("refuses batches of 16384 bytes", "batch.size"));
        }
    }

    /** Each is valid alone, and clashed with one of the relay's own defaults. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "request.timeout.ms: 30000",
                "delivery.timeout.ms: 9000",
                "buffer.memory: 65536",
            })
    void theDefaultsGiveWayToAPropertyThatIsGiven(String property) {
        String name = property.substring(0, property.indexOf(':'));
        try (Rig rig = rig("sink: " + topic(name, property))) {
            emit(rig, 1, 10);
            untilSunk(rig.start());
            assertHolds(name, 1, 10);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            request.timeout.ms: 30000, delivery.timeout.ms: 30000 | delivery.timeout.ms should be
            max.in.flight.requests.per.connection: 6              | at most 5
            retries: 0                                            | retries
            """)
    void doctorFailsOnPropertiesThatNoSendCouldUse(String properties, String cause) {
        try (Rig rig = rig("sink: " + topic("unused", properties))) {
            emit(rig, 1, 2);
            assertThat(Cli.run(rig, "doctor").out()).containsSubsequence("FAIL  Kafka topic unused", cause);
        }
    }
}
