package io.sorobanrelay.app;

import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.SettingGroup;
import io.sorobanrelay.http.WebServer;
import io.sorobanrelay.ingest.LeaderStartup;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.projection.Projection;
import io.sorobanrelay.source.ContractReader;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.CatalogPart;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What the relay needs in order to stand in for another service. It is installed whether or not its settings turn it on. */
public interface Plugin extends CatalogPart {
    SettingGroup settings();

    /** For the service, and for the tools that mend what it has stored. */
    default List<Projection> projections(Config config, ContractReader chain, Ops ops) {
        return List.of();
    }

    /** Adds its routes, their beans and its start-up tasks, before Camel starts. */
    void install(Service service);

    void addCommands(CommandLine relay);

    /** Puts its part of {@code demo} on the chain. */
    Scenario demo(MockChain chain, boolean malformed);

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
            Catalog catalog,
            Database database,
            ContractReader chain,
            CamelRuntime routes,
            @Nullable WebServer web,
            BooleanSupplier leading,
            List<LeaderStartup.Task> startup,
            Ops ops) {}
}
