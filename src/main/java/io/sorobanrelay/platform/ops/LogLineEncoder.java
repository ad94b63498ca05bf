package io.sorobanrelay.platform.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.encoder.EncoderBase;
import com.fasterxml.jackson.core.JsonGenerator;
import io.sorobanrelay.platform.common.Host;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import java.io.IOException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.event.KeyValuePair;

/** Writes each log event as one redacted line: JSON with pino's fields, or text for a terminal. */
final class LogLineEncoder extends EncoderBase<ILoggingEvent> {
    private static final int MAX_MESSAGE_CHARS = 2000;
    private static final int MAX_STACK_CHARS = 8000;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());
    private static final String ROOT = "io.sorobanrelay.";

    /** The values of {@code module} are a released interface, so these packages go by another name than their own. */
    private static final Map<String, String> RENAMED = Map.of(
            "ingest|log|table|alert|definition|plugin", "indexer",
            "status", "ops",
            "rpc", "source",
            "upgrade", "store",
            "search|view", "query");

    /** A package's name, or that of the package within it where the first only groups others. */
    private static final Pattern OWN_PACKAGE = Pattern.compile(Pattern.quote(ROOT)
            + "(?:(?:platform|serve|chain)\\.|\\w+\\.(?=telegram|sink|upgrade|search|view)|(?!app))([a-z]+)\\..*");

    private final Map<String, Optional<String>> modules = new ConcurrentHashMap<>();
    private final boolean json;
    private final Redactor redactor;

    LogLineEncoder(boolean json, Redactor redactor) {
        this.json = json;
        this.redactor = redactor;
    }

    @Override
    public byte[] encode(ILoggingEvent event) {
        String message = Text.clip(redactor.redact(String.valueOf(event.getFormattedMessage())), MAX_MESSAGE_CHARS);
        return ((json ? Json.string(line -> json(line, event, message)) : text(event, message)) + "\n").getBytes(UTF_8);
    }

    private void json(JsonGenerator line, ILoggingEvent event, String message) throws IOException {
        line.writeStartObject();
        line.writeNumberField("level", pinoLevel(event));
        line.writeNumberField("time", event.getTimeStamp());
        line.writeNumberField("pid", ProcessHandle.current().pid());
        line.writeStringField("hostname", Host.NAME);
        Optional<String> module = modules.computeIfAbsent(event.getLoggerName(), LogLineEncoder::module);
        if (module.isPresent()) {
            line.writeStringField("module", module.get());
        }
        String correlationId = event.getMDCPropertyMap().get(Logs.CORRELATION_ID);
        if (correlationId != null) {
            line.writeStringField(Logs.CORRELATION_ID, correlationId);
        }
        for (KeyValuePair pair : requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
            if (pair.value instanceof Number number) {
                line.writeNumberField(pair.key, number.longValue());
            } else if (pair.value instanceof Throwable failure) {
                String type = failure.getClass().getName();
                String said = redactor.describe(failure);
                error(line, pair.key, type, said, type + ": " + said);
            } else {
                line.writeStringField(pair.key, pair.value == null ? null : redactor.brief(pair.value.toString()));
            }
        }
        var thrown = event.getThrowableProxy();
        if (thrown != null) {
            error(
                    line,
                    "err",
                    thrown.getClassName(),
                    redactor.brief(String.valueOf(thrown.getMessage())),
                    stack(event));
        }
        line.writeStringField("msg", message);
        line.writeEndObject();
    }

    private static void error(JsonGenerator line, String key, String type, String message, String stack)
            throws IOException {
        line.writeObjectFieldStart(key);
        line.writeStringField("type", type);
        line.writeStringField("message", message);
        line.writeStringField("stack", stack);
        line.writeEndObject();
    }

    private static Optional<String> module(String logger) {
        return Optional.of(OWN_PACKAGE.matcher(logger))
                .filter(Matcher::matches)
                .map(own -> RENAMED.entrySet().stream()
                        .filter(names -> own.group(1).matches(names.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(own.group(1)));
    }

    private String text(ILoggingEvent event, String message) {
        String line =
                String.format("%s %-5s %s", TIME.format(event.getInstant()), event.getLevel(), Text.oneLine(message));
        return event.getThrowableProxy() == null ? line : line + "\n" + stack(event);
    }

    private String stack(ILoggingEvent event) {
        return Text.clip(redactor.redact(ThrowableProxyUtil.asString(event.getThrowableProxy())), MAX_STACK_CHARS);
    }

    /** Logback counts 5000, 10000, 20000 and so on where pino counts 10, 20, 30. */
    private static int pinoLevel(ILoggingEvent event) {
        return event.getLevel().toInt() / 10_000 * 10 + 10;
    }

    @Override
    public byte[] headerBytes() {
        return new byte[0];
    }

    @Override
    public byte[] footerBytes() {
        return new byte[0];
    }
}
