package io.sorobanrelay.delivery;

import io.sorobanrelay.config.YamlNode;
import java.util.List;
import java.util.stream.Stream;

/** Every kind of destination. */
public record Senders(List<Sender> all) {
    public <T extends Sender> T get(Class<T> kind) {
        return all.stream().filter(kind::isInstance).map(kind::cast).findFirst().orElseThrow();
    }

    /** From its {@link Destination#key}. */
    public Destination ofKey(String key) {
        String[] parts = key.split(":", 2);
        Stream<Sender> named = all.stream().filter(sender -> sender.scheme().equals(parts[0]));
        return new Destination(named.findFirst().orElseThrow(), parts[1]);
    }

    /** Reads one entry of a definition's {@code destinations}. */
    public List<Destination> parse(YamlNode entry) {
        entry.allowing(all.stream().flatMap(sender -> sender.keys().stream()).toArray(String[]::new));
        Sender sender = all.stream()
                .filter(kind -> entry.find(kind.keys().get(0)).isPresent())
                .findFirst()
                .orElse(all.get(0));
        return sender.parse(entry.allowing(sender.keys().toArray(String[]::new)));
    }
}
