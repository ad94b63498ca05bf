package io.sorobanrelay.sim;

import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.util.List;
import java.util.function.Predicate;

/** What the parts of one run share. */
record Stage(World world, Receiver receiver, Weather weather, Folder folder, Instances instances) {
    /** The path of {@code WEBHOOK_URL}. A sink's path begins with it. */
    static final String HOOK = "/hook";

    Api api() {
        return instances.api;
    }

    Internals internals() {
        return new Internals(world);
    }

    /** The calls that the receiver acknowledged. One that it refused must come again, and is then no repeat. */
    List<Receiver.Call> taken(String path, Predicate<String> definitions) {
        return receiver.calls.stream()
                .filter(call -> call.path().equals(path)
                        && definitions.test(call.event().path("contract").asText())
                        && !weather.refused.contains(call))
                .toList();
    }

    /** Each change of leader may leave one send of each destination unrecorded. */
    long repeatsAllowed(String destination) {
        return internals().handovers() + weather.unknownOutcomes.getOrDefault(destination, 0);
    }
}
