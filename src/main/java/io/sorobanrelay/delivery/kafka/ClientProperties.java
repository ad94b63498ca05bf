package io.sorobanrelay.delivery.kafka;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/**
 * The properties of Kafka's client: those that a definition gives, and defaults that fit with them.
 *
 * @param given which may hold passwords
 */
record ClientProperties(Map<String, String> given) {
    /** The guarantees rest on these. */
    private static final Map<String, String> FIXED = Map.of("acks", "all", "enable.idempotence", "true");

    private static final Set<String> NOT_GIVEN =
            Set.of("bootstrap.servers", "key.serializer", "value.serializer", "transactional.id");

    /** Large enough that each of our sends becomes a single request for each partition. */
    private static final int LARGE_BATCH = 256 << 10;

    /** Kafka's own default, which every broker in use has to take. */
    private static final int SAFE_BATCH = 16 << 10;

    /** The outbox does the long waiting. */
    private static final int WAIT_MILLIS = 10_000;

    static ClientProperties read(Collection<YamlNode> properties, Config config) {
        Map<String, String> given = new HashMap<>();
        properties.forEach(property -> given.put(property.name(), value(property, config)));
        return new ClientProperties(given);
    }

    /** The client only warns of a name that it does not know, and its errors quote the value. */
    private static String value(YamlNode property, Config config) {
        String name = property.name();
        String value = property.setting(config, Parsers::text);
        ConfigDef.ConfigKey known = ProducerConfig.configDef().configKeys().get(name);
        if (known == null) {
            throw property.error("Kafka's producer has no property `" + name + "`");
        }
        if (NOT_GIVEN.contains(name) || !FIXED.getOrDefault(name, value).equalsIgnoreCase(value)) {
            throw property.error(name + " is the relay's to set, so that no event is lost or out of order");
        }
        try {
            Object parsed = ConfigDef.parseType(name, value, known.type);
            Optional.ofNullable(known.validator).ifPresent(validator -> validator.ensureValid(name, parsed));
        } catch (ConfigException e) {
            throw property.error(name + " must be " + requireNonNullElse(known.validator, "a " + known.type()));
        }
        return value;
    }

    /** The producer refuses to start unless delivery.timeout.ms covers linger.ms and request.timeout.ms. */
    Map<String, Object> all() {
        long linger = number("linger.ms", 5);
        long room = number("delivery.timeout.ms", Integer.MAX_VALUE) - linger;
        long request = number("request.timeout.ms", Math.max(1, Math.min(WAIT_MILLIS, room)));
        Map<String, Object> all = new HashMap<>(Map.of(
                "client.id", "soroban-relay",
                "max.block.ms", "" + WAIT_MILLIS,
                "linger.ms", "" + linger,
                "request.timeout.ms", "" + request,
                "delivery.timeout.ms", "" + Math.min(Integer.MAX_VALUE, linger + request + 2 * WAIT_MILLIS),
                "buffer.memory", "" + memory()));
        all.putAll(given);
        all.putAll(FIXED);
        return all;
    }

    /**
     * The broker's limit applies to a whole batch. The client cuts a refused batch into parts of batch.size, so while that is over
     * the limit it tries the same batch until its time is up.
     *
     * @param limit the topic's, if it could be read
     */
    int batchBytes(OptionalInt limit) {
        long wished = number("batch.size", limit.isPresent() ? LARGE_BATCH : SAFE_BATCH);
        long clientsLimit = Math.min(memory(), number("max.request.size", 1 << 20));
        return (int) Math.min(Math.min(wished, clientsLimit), limit.orElse(Integer.MAX_VALUE));
    }

    private long memory() {
        return number("buffer.memory", 8 << 20);
    }

    private long number(String name, long otherwise) {
        String text = given.get(name);
        return text == null ? otherwise : Long.parseLong(text.strip());
    }

    List<String> secrets() {
        return given.entrySet().stream()
                .filter(property -> property.getKey().matches(".*(password|jaas.config|\\.key|url)"))
                .flatMap(property -> Pattern.compile("[\\s=\"';]+").splitAsStream(property.getValue()))
                .toList();
    }

    @Override
    public String toString() {
        return given.keySet().toString();
    }
}
