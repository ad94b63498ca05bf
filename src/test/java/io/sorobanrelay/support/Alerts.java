package io.sorobanrelay.support;

import io.sorobanrelay.Main;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.definition.Digests;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.DefinitionFile;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.ingest.watch.Members;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.Track;
import io.sorobanrelay.ingest.watch.WatchState;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.YamlNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Definitions, compiled. */
public final class Alerts {
    private Alerts() {}

    public static Alerting of(String name, String yaml) {
        return DefinitionFile.compile(name, YamlNode.parse(name + ".yaml", yaml));
    }

    /** With its alerts, lists and destinations. */
    public static Alerting file(Path dir, String yaml) throws IOException {
        return definitions(Configs.of())
                .candidate(Files.writeString(dir.resolve("own.yaml"), yaml))
                .file()
                .alerting();
    }

    public static Alerting builtIn(String name) {
        return definitions(Configs.of()).builtIn(name).orElseThrow().alerting();
    }

    /** A contract with no definition, as it is first followed. */
    public static Track track(long id, WatchState state) {
        Watch watch = Watch.storedOnly(state.key());
        StoredWatch row = new StoredWatch(
                id,
                watch.source(),
                false,
                state,
                null,
                0,
                0,
                0,
                0,
                0,
                null,
                0,
                new Digests("", null, ""),
                List.of(),
                StoredWatch.Discovering.NONE);
        return new Track(
                row,
                watch,
                new Alerting(watch.schema(), Map.of()),
                Members.listedBy(watch),
                List.of(),
                List.of(),
                Map.of());
    }

    public static Definitions definitions(Config config) {
        return Main.ASSEMBLY.definitions(config, new MovableClock());
    }
}
