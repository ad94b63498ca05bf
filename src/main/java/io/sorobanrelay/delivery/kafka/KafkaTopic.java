package io.sorobanrelay.delivery.kafka;

import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.ops.Redactor;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;

/** A topic, and how to reach it. */
record KafkaTopic(List<String> brokers, String name, ClientProperties properties) {
    static KafkaTopic read(YamlNode node, Config config) {
        if (!node.isMap()) {
            throw node.error("kafka is written {brokers: \"host:9092\", topic: NAME}");
        }
        node.allowing("brokers", "topic", "properties");
        Setting.Parser<String> broker = Parsers.matching(
                "(?i)(\\[[\\da-f:]+]|[\\w.-]+):\\d{1,5}", "must be host:port, such as \"kafka:9092\", with no scheme");
        List<String> brokers = node.get("brokers").items().stream()
                .flatMap(item -> item.setting(config, Parsers.listOf(broker)).stream())
                .map(one -> one.toLowerCase(Locale.ROOT))
                .distinct()
                .sorted()
                .toList();
        if (brokers.isEmpty()) {
            throw node.get("brokers").error("brokers names none");
        }
        String name = node.get("topic")
                .setting(
                        config,
                        Parsers.matching(
                                "(?!\\.\\.?$)[\\w.-]{1,249}", "must be up to 249 letters, digits, dots, - and _"));
        return new KafkaTopic(brokers, name, ClientProperties.read(node.children("properties"), config));
    }

    /** One that is not on loopback, if any is not. */
    String host() {
        return brokers.stream()
                .map(broker -> broker.substring(0, broker.lastIndexOf(':')))
                .min(Comparator.comparing(Urls::isLoopback))
                .orElseThrow();
    }

    Map<String, Object> client() {
        Map<String, Object> all = properties.all();
        all.put("bootstrap.servers", String.join(",", brokers));
        return all;
    }

    SendException failure(Throwable thrown) {
        String reason = (Causes.find(thrown, TimeoutException.class).isPresent()
                        ? "no broker answers at " + String.join(", ", brokers) + ", or none has the topic: "
                        : "Kafka: ")
                + new Redactor(properties.secrets()).redact(Causes.describe(thrown));
        Predicate<Class<? extends Throwable>> is =
                kind -> Causes.find(thrown, kind).isPresent();
        if (Stream.of(RecordTooLargeException.class, InvalidRecordException.class)
                .anyMatch(is)) {
            return new SendException(new SendFailure.MessageFault(reason));
        }
        boolean lasting = Stream.of(
                        AuthenticationException.class,
                        AuthorizationException.class,
                        InvalidTopicException.class,
                        ConfigException.class,
                        IllegalArgumentException.class)
                .anyMatch(is);
        return new SendException(new SendFailure.DestinationFault(reason, Duration.ZERO, lasting));
    }

    @Override
    public String toString() {
        return name;
    }
}
