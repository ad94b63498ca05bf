package io.sorobanrelay.delivery.kafka;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.platform.common.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.StringSerializer;

/** Asks the brokers about a topic. */
record TopicAdmin(KafkaTopic topic) {
    /** It neither writes nor creates the topic. */
    String probe() {
        try {
            // Only a producer checks its properties against each other.
            new KafkaProducer<>(topic.client(), new StringSerializer(), new StringSerializer()).close(Duration.ZERO);
            int partitions = ask(admin -> requireNonNull(admin.describeTopics(List.of(topic.name()))
                            .allTopicNames()
                            .get()
                            .get(topic.name()))
                    .partitions()
                    .size());
            OptionalInt limit = limit();
            return "the topic has " + Text.count(partitions, "partition")
                    + (limit.isPresent()
                            ? ", and takes records of up to " + limit.getAsInt() + " bytes"
                            : "; its max.message.bytes cannot be read, so batches are of "
                                    + topic.properties().batchBytes(limit) + " bytes");
        } catch (ExecutionException | KafkaException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return "the broker answers, but has no such topic yet; create it, unless the broker creates topics on use";
            }
            throw topic.failure(e);
        }
    }

    /** The most bytes that the topic takes in a batch. Empty if the broker does not say: that takes the right DescribeConfigs. */
    OptionalInt limit() {
        try {
            return OptionalInt.of(ask(admin -> {
                Set<String> topics = admin.listTopics().names().get();
                if (topics.contains(topic.name())) {
                    return setting(
                            admin, new ConfigResource(ConfigResource.Type.TOPIC, topic.name()), "max.message.bytes");
                }
                // A topic that is created on use gets the broker's.
                String broker =
                        admin.describeCluster().nodes().get().iterator().next().idString();
                return setting(admin, new ConfigResource(ConfigResource.Type.BROKER, broker), "message.max.bytes");
            }));
        } catch (ExecutionException | KafkaException | NoSuchElementException e) {
            return OptionalInt.empty();
        }
    }

    private static int setting(Admin admin, ConfigResource of, String name)
            throws ExecutionException, InterruptedException {
        return Optional.ofNullable(
                        admin.describeConfigs(List.of(of)).all().get().get(of))
                .map(settings -> settings.get(name))
                .map(ConfigEntry::value)
                .map(Integer::parseInt)
                .orElseThrow();
    }

    private interface Question<T> {
        T ask(Admin admin) throws ExecutionException, InterruptedException;
    }

    private <T> T ask(Question<T> question) throws ExecutionException {
        Map<String, Object> settings = topic.client();
        settings.put("default.api.timeout.ms", settings.get("request.timeout.ms"));
        Admin admin = Admin.create(settings);
        try {
            return question.ask(admin);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw topic.failure(e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
