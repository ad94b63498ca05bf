package io.sorobanrelay.support;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Time;
import org.slf4j.LoggerFactory;

/** A real Kafka broker of one node, in this JVM and on loopback. It keeps its log and its port through a stop. */
public final class Broker implements AutoCloseable {
    public static final String PASSWORD = "kafka-password-that-must-never-be-shown";

    private final Properties settings = new Properties();
    private final String address = "127.0.0.1:" + World.freePort();
    private final String withPassword = "127.0.0.1:" + World.freePort();
    private KafkaRaftServer server;

    /** @param more lines of the broker's settings */
    public Broker(Path dir, String... more) throws IOException {
        String controller = "127.0.0.1:" + World.freePort();
        settings.load(new StringReader("""
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%s
                listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://%1$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_relay="%s";
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                allow.everyone.if.no.acl.found=true
                num.partitions=3
                log.cleaner.enable=false
                log.dirs=%s
                """.formatted(controller, address, withPassword, PASSWORD, dir)));
        settings.load(new StringReader(String.join("\n", more)));
        Files.writeString(
                Files.createDirectories(dir).resolve("meta.properties"),
                "version=1\nnode.id=1\ncluster.id=" + Uuid.randomUuid() + "\n");
        start();
    }

    public String address() {
        return address;
    }

    /** For the user {@code relay}, by SASL PLAIN. */
    public String addressWithPassword() {
        return withPassword;
    }

    public void start() {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("kafka")).setLevel(ch.qos.logback.classic.Level.OFF);
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
    }

    /** Makes a topic that takes no batch, and so no record, of more bytes than this. */
    public void createTopic(String topic, int limit) throws Exception {
        NewTopic made = new NewTopic(topic, 3, (short) 1).configs(Map.of("max.message.bytes", "" + limit));
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
            admin.createTopics(List.of(made)).all().get();
        }
    }

    /** Leaves the user {@code relay} the usual rights of a producer, which do not include reading the topic's settings. */
    public void allowOnlyWriting(String topic) throws Exception {
        AclBinding writing = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                new AccessControlEntry("User:relay", "*", AclOperation.WRITE, AclPermissionType.ALLOW));
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
            admin.createAcls(List.of(writing)).all().get();
        }
    }

    /** All that the topic holds, each partition in its order. */
    public List<ConsumerRecord<String, String>> records(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", address), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(one -> new TopicPartition(topic, one.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long count = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(end -> end)
                    .sum();
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (records.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
