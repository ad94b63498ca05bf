package io.sorobanrelay.delivery.kafka;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Probed;
import io.sorobanrelay.delivery.SecretSender;
import io.sorobanrelay.delivery.SecretTargets;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** Sends events to Kafka topics in batches, keyed by contract id. An address is a host, a digest and the topic. */
public final class KafkaSender implements SecretSender, Probed, Pace {
    private static final int MOST_IN_A_SEND = 1000;

    private final Config config;
    private final SecretTargets<KafkaTopic> topics;
    private final Map<String, TopicProducer> producers = new ConcurrentHashMap<>();
    private volatile @Nullable CamelContext camel;

    public KafkaSender(Config config) {
        this.config = config;
        this.topics = new SecretTargets<>(config);
    }

    @Override
    public void open(CamelContext context) {
        camel = context;
    }

    @Override
    public void close() {
        List.copyOf(producers.keySet()).forEach(this::close);
    }

    private void close(String address) {
        Optional.ofNullable(producers.remove(address)).ifPresent(TopicProducer::close);
    }

    @Override
    public String scheme() {
        return "kafka";
    }

    @Override
    public List<String> keys() {
        return List.of("kafka");
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        KafkaTopic topic = KafkaTopic.read(entry.get("kafka"), config);
        String address = SecretTargets.address(topic.host(), topic.brokers().toString()) + "/" + topic.name();
        return List.of(topics.register(this, address, topic));
    }

    @Override
    public String label(String address) {
        return "Kafka topic " + address.substring(address.indexOf('/') + 1) + " at "
                + address.substring(0, address.indexOf('#'));
    }

    @Override
    public List<String> problems(List<Destination> used) {
        return topics.conflicts(used).stream()
                .map(one -> "the " + one + " is given with two different sets of properties")
                .toList();
    }

    @Override
    public void use(List<Destination> used) {
        topics.use(used);
        Set<String> addresses = used.stream().map(Destination::address).collect(Collectors.toSet());
        producers.forEach((address, producer) -> {
            if (!addresses.contains(address) || !producer.topic.equals(topics.get(address))) {
                close(address);
            }
        });
    }

    @Override
    public SecretTargets<?> targets() {
        return topics;
    }

    @Override
    public void send(Parcel parcel) {
        TopicProducer producer = producers.computeIfAbsent(
                parcel.address(), address -> new TopicProducer(topics.get(address), requireNonNull(camel)));
        try {
            producer.send(parcel.rows().stream().map(OutboxRow::message).toList());
        } catch (SendException e) {
            // Some errors leave an idempotent producer failing for good, and the topic's limit may have changed.
            if (producers.remove(parcel.address(), producer)) {
                producer.close();
            }
            throw e;
        }
    }

    @Override
    public String probe(String address) {
        return new TopicAdmin(topics.get(address)).probe();
    }

    @Override
    public Pace pace() {
        return this;
    }

    @Override
    public boolean packsFreely(boolean behind) {
        return true;
    }

    @Override
    public int lookahead() {
        return MOST_IN_A_SEND;
    }

    /** A new producer's first record goes alone, since that send is what learns the topic's limit. */
    @Override
    public int packable(List<OutboxRow> waiting) {
        String key = waiting.get(0).message().destination();
        TopicProducer producer = producers.get(key.substring(key.indexOf(':') + 1));
        return (int) Math.max(
                1,
                waiting.stream()
                        .takeWhile(row -> producer != null && !row.wasRejected() && producer.fitsInBatch(row.message()))
                        .count());
    }
}
