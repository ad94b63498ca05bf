package io.sorobanrelay.event;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.stellar.ScJson;
import io.sorobanrelay.stellar.ScVal.ScVec;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row of the events table.
 *
 * @param watch the group whose name and subject it has; null when they are those of the contract's own watch
 * @param topicsJson null, like {@code valueJson}, when the XDR cannot be read
 * @param fieldsJson as its watch reads it; null if that does not
 */
public record StoredEvent(
        long seq,
        RawEvent raw,
        @Nullable String watch,
        @Nullable String name,
        @Nullable String subject,
        @Nullable String topicsJson,
        @Nullable String valueJson,
        @Nullable String fieldsJson) {
    /** Its {@code seq} is 0 until {@link #at} gives it one. */
    public static StoredEvent of(DecodedEvent event, @Nullable String group) {
        DecodedEvent.Content content = event.content();
        String topics = content == null ? null : ScJson.string(new ScVec(content.topics()));
        String value = content == null ? null : ScJson.string(content.value());
        String fields =
                event.reading() instanceof DecodedEvent.Matched matched ? ScJson.string(matched.fields()) : null;
        return new StoredEvent(0, event.raw(), group, event.name(), event.subject(), topics, value, fields);
    }

    public StoredEvent at(long position) {
        return new StoredEvent(position, raw, watch, name, subject, topicsJson, valueJson, fieldsJson);
    }

    /** A group's fields are in its own row. */
    @Nullable
    String ownFields() {
        return watch == null ? fieldsJson : null;
    }

    /** The rows of these, with the seqs from {@code first} on. */
    public static <T> List<StoredEvent> numbered(List<T> events, Function<T, StoredEvent> row, long first) {
        return IntStream.range(0, events.size())
                .mapToObj(i -> row.apply(events.get(i)).at(first + i))
                .toList();
    }
}
