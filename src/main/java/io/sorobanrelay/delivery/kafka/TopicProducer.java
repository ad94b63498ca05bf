package io.sorobanrelay.delivery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.kafka.DefaultKafkaClientFactory;
import org.apache.camel.component.kafka.KafkaComponent;
import org.apache.camel.component.kafka.KafkaConfiguration;
import org.apache.camel.component.kafka.KafkaConstants;
import org.apache.camel.component.kafka.KafkaEndpoint;
import org.apache.camel.component.kafka.KafkaProducer;
import org.apache.camel.support.DefaultMessage;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.protocol.Errors;

/** camel-kafka's producer for one topic. Its endpoint is built from values and never registered, so no secret is in a URI or in JMX. */
final class TopicProducer {
    /** More than a batch adds to one record's value: its own header, and the record's key and headers. */
    private static final int FRAMING_BYTES = 256;

    final KafkaTopic topic;
    private final KafkaEndpoint endpoint;
    private final KafkaProducer producer;
    private volatile OptionalInt limit = OptionalInt.empty();

    /** Zero until the first send has asked for the limit. */
    private volatile int batchBytes;

    TopicProducer(KafkaTopic topic, CamelContext camel) {
        this.topic = topic;
        KafkaConfiguration settings = new KafkaConfiguration();
        settings.setTopic(topic.name());
        settings.setBrokers(String.join(",", topic.brokers()));
        settings.setBatchWithIndividualHeaders(true);
        settings.setRecordMetadata(false);
        settings.setWorkerPoolCoreSize(1);
        endpoint = new KafkaEndpoint("kafka:relay", new KafkaComponent(camel));
        endpoint.setConfiguration(settings);
        endpoint.setKafkaClientFactory(new DefaultKafkaClientFactory());
        producer = new KafkaProducer(endpoint);
    }

    /**
     * Whether the record can be sent with others. A record that may be too large is sent alone, so that a refusal clearly belongs to it
     * and affects no other record.
     */
    boolean fitsInBatch(OutboxMessage message) {
        return bytes(message) + FRAMING_BYTES <= batchBytes;
    }

    private static int bytes(OutboxMessage message) {
        return message.body().getBytes(UTF_8).length;
    }

    private synchronized void start() {
        if (!producer.isStarted()) {
            limit = new TopicAdmin(topic).limit();
            batchBytes = topic.properties().batchBytes(limit);
            Map<String, Object> client = topic.client();
            client.put("batch.size", Integer.toString(batchBytes));
            endpoint.getConfiguration().setAdditionalProperties(client);
            producer.start();
        }
    }

    /** Returns once the broker has acknowledged every one. */
    void send(List<OutboxMessage> messages) {
        Exchange exchange = endpoint.createExchange();
        double splitsBefore;
        try {
            start();
            splitsBefore = splits();
            // Without a broker each record waits for the topic's metadata, so the first failure ends the batch.
            exchange.getMessage()
                    .setBody(messages.stream()
                            .takeWhile(message -> exchange.getException() == null)
                            .map(this::record)
                            .iterator());
            producer.processAsync(exchange).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw topic.failure(e);
        } catch (ExecutionException | RuntimeException e) {
            throw topic.failure(e);
        }
        if (exchange.getException() != null) {
            throw blame(exchange.getException(), messages, splits() > splitsBefore);
        }
    }

    /** How often the broker has refused a batch of several records as too large. No error says that it did. */
    private double splits() {
        Producer<?, ?> client = producer.getKafkaProducer();
        return Stream.ofNullable(client)
                .flatMap(open -> open.metrics().values().stream())
                .filter(metric -> metric.metricName().name().equals("batch-split-total"))
                .mapToDouble(metric -> (Double) metric.metricValue())
                .sum();
    }

    private SendException blame(Exception thrown, List<OutboxMessage> messages, boolean wasSplit) {
        if (wasSplit) {
            String reason = "the topic refuses batches of " + batchBytes
                    + " bytes; give a batch.size below its max.message.bytes, or the right to read that (DescribeConfigs)";
            return new SendException(new SendFailure.DestinationFault(reason, Duration.ZERO, true));
        }
        // The client's own refusals name their limit. The broker's does not.
        if (Causes.describe(thrown).equals(Errors.MESSAGE_TOO_LARGE.message())) {
            int largest = messages.stream().mapToInt(TopicProducer::bytes).max().orElseThrow();
            return new SendException(new SendFailure.MessageFault("a record of " + largest
                    + " bytes, with its key and headers, is over the topic's limit"
                    + (limit.isPresent() ? " of " + limit.getAsInt() + " bytes" : "")
                    + " (max.message.bytes, or the broker's message.max.bytes)"));
        }
        return topic.failure(thrown);
    }

    private Message record(OutboxMessage message) {
        Message record = new DefaultMessage(endpoint.getCamelContext());
        record.setBody(message.body());
        record.setHeader(KafkaConstants.KEY, key(message));
        record.setHeader("RelayMessageId", message.messageId());
        return record;
    }

    /** A group's digest or absence is of no one contract, and has its watch's id. */
    private static String key(OutboxMessage message) {
        return StrKeys.isContract(message.contractId())
                ? message.contractId()
                : Json.parseOrMissing(message.body().getBytes(UTF_8))
                        .path("contractId")
                        .asText(message.contractId());
    }

    /** Closes the producer on another thread, because closing waits for any send that is under way. */
    void close() {
        Host.daemons("kafka-close").newThread(producer::stop).start();
    }
}
