package io.sorobanrelay.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.file.CatalogPart;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.placement.LeaderStartup;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.serve.http.Access;
import io.sorobanrelay.serve.http.WebServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What one application adds to the relay. It is installed whether or not its settings turn it on. */
public interface Plugin extends CatalogPart {
    default SettingGroup settings() {
        return new SettingGroup("");
    }

    /** For the service, and for the tools that mend what it has stored. */
    default List<Projection> projections(Config config, ContractReader chain, Ops ops) {
        return List.of();
    }

    /** Adds its routes, their beans and its start-up tasks, before Camel starts. */
    default void install(Service service) {}

    /** Throws if {@code backfill} must not give a new database its first positions, because a start-up task is to do that. */
    default void beforeFirstBackfill(Config config) {}

    /** In the transaction of {@code cursor reset}, for each contract that is to start cold. */
    default void afterReset(Sql transaction, String contractId) {}

    /** Adds to the JSON in the lock file, so that a program which the plug-in replaces sees that the relay runs. */
    default void addToLock(ObjectNode owner, Instant now) {}

    /** Whether the JSON in the lock file says that such a program runs. The relay then refuses to start. */
    default boolean isLockHeld(JsonNode owner) {
        return false;
    }

    default void addCommands(CommandLine relay) {}

    /** Puts its part of {@code demo} on the chain. */
    default Optional<Scenario> demo(MockChain chain, boolean malformed) {
        return Optional.empty();
    }

    /** Puts what the mock profile follows on {@code mock-rpc}'s chain, and gives the settings that name it. */
    default Map<String, String> mock(Config profile, MockChain chain, boolean malformed) {
        return Map.of();
    }

    /**
     * The service as it is being put together.
     *
     * @param web null while the server is turned off
     * @param startup what each new leader runs, to be added to
     */
    record Service(
            Config config,
            Supplier<Catalog> catalog,
            Database database,
            ContractReader chain,
            TokenReader tokens,
            CamelRuntime routes,
            @Nullable WebServer web,
            Access access,
            BooleanSupplier leading,
            List<LeaderStartup.Task> startup,
            Ops ops) {}
}
