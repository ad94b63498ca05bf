package io.sorobanrelay.release;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Puts today's code where a release stopped: on its database, with its definitions, its settings and its chain. */
abstract class OnPinnedData {
    @TempDir
    Path dir;

    final Receiver webhook = new Receiver();
    final Receiver sink = new Receiver();
    Rig rig;

    final void load(Release release, Dialect dialect) throws Exception {
        rig = new Rig(dir, dialect);
        rig.clock.set(release.began());
        release.play(rig, rig.clock);
        release.configure(rig, webhook, sink);
        release.load(rig, dialect);
        // The recording took real minutes, and its rows have those times.
        rig.clock.advance(Duration.ofMinutes(10));
        rig.emit();
    }

    /** Starts the service, which upgrades the database, and waits until it has sent what the release left waiting. */
    final Service start() {
        Service service = new Service(rig, rig.start().url(), rig::until);
        service.settle();
        return service;
    }

    /** Closes a ledger with this event, and gives the event's id. */
    final String emitOne(MockEvent event) {
        return rig.emit(event).get(0).id().toString();
    }

    /** The first line of each message that a chat has been sent. */
    final List<String> told(String chat) {
        return rig.posts.stream()
                .filter(post -> post.chat().equals(chat))
                .map(post -> post.text().lines().findFirst().orElseThrow())
                .toList();
    }

    /** The definition and the id of each event that the sinks have been sent. */
    final List<String> sunk() {
        return sink.calls.stream()
                .map(call -> call.event().path("contract").asText() + " "
                        + call.event().path("id").asText())
                .toList();
    }

    @AfterEach
    final void stop() {
        webhook.close();
        sink.close();
        if (rig != null) {
            rig.close();
        }
    }
}
