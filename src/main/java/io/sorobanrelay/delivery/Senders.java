package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;

/** Every kind of destination. */
public record Senders(List<Sender> all) {
    public <T extends Sender> T get(Class<T> kind) {
        return all.stream().filter(kind::isInstance).map(kind::cast).findFirst().orElseThrow();
    }

    public void open(CamelContext camel) {
        all.forEach(sender -> sender.open(camel));
    }

    public void close() {
        all.forEach(Sender::close);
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
        List<Destination> destinations = new ArrayList<>();
        for (Sender kind : all) {
            Optional<YamlNode> given = kind.keys().stream()
                    .flatMap(key -> entry.find(key).stream())
                    .findFirst();
            if (given.isPresent() && !given.get().name().equals(kind.keys().get(0))) {
                throw given.get()
                        .error(given.get().name() + " goes with `" + kind.keys().get(0) + "`");
            }
            given.ifPresent(any -> destinations.addAll(kind.parse(entry)));
        }
        if (entry.entries().isEmpty()) {
            throw entry.error(entry.name() + " needs `chat`, or another kind of destination");
        }
        return destinations;
    }
}
