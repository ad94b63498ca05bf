package io.sorobanrelay.plugin.tricklepay;

import io.sorobanrelay.app.Plugin;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.file.CatalogBuilder;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.Scenario;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.config.Trait;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.plugin.tricklepay.api.AccountApi;
import io.sorobanrelay.plugin.tricklepay.api.StreamEventsApi;
import io.sorobanrelay.plugin.tricklepay.api.StreamsApi;
import io.sorobanrelay.plugin.tricklepay.api.TokenApi;
import io.sorobanrelay.plugin.tricklepay.api.TotalsCache;
import io.sorobanrelay.plugin.tricklepay.mirror.ChainStreams;
import io.sorobanrelay.plugin.tricklepay.mirror.MirrorRepair;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamProjection;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTable;
import io.sorobanrelay.plugin.tricklepay.mirror.StreamTokens;
import io.sorobanrelay.serve.http.WebServer;
import io.sorobanrelay.serve.http.ops.DocsApi;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.Service;
import picocli.CommandLine;

/** The TricklePay backend: one watch, the mirror of its streams, and their routes. */
public final class TricklePayPlugin implements Plugin {
    @Override
    public SettingGroup settings() {
        return TricklePaySettings.GROUP.implying(
                config -> config.isSet(TricklePaySettings.STREAM_CONTRACT_ID) ? Set.of(Trait.PUBLIC_API) : Set.of());
    }

    @Override
    public List<BuiltIn> builtIns() {
        return List.of(new BuiltIn("tricklepay-stream", TricklePaySettings.STREAM_CONTRACT_ID));
    }

    @Override
    public void addTo(CatalogBuilder catalog) {
        List<String> chats = catalog.config().list(TricklePaySettings.STREAM_CHATS);
        catalog.add(builtIns().get(0), CatalogBuilder.Start.CONFIGURED_OR_TIP, chats, true)
                .ifPresent(catalog::lead);
    }

    @Override
    public List<Projection> projections(Config config, ContractReader chain, Ops ops) {
        return List.of(new StreamProjection(streams(config, chain, ops), ops.meters(), Map.of()));
    }

    /** Of no contract while the mirror is off. */
    static ChainStreams streams(Config config, ContractReader chain, Ops ops) {
        return new ChainStreams(
                chain, config.find(TricklePaySettings.STREAM_CONTRACT_ID).orElse(""), ops.redactor());
    }

    @Override
    public void install(Service service) {
        Ops ops = service.ops();
        StreamProjection.registerSeries(ops.meters());
        ChainStreams chain = streams(service.config(), service.chain(), ops);
        Watch watch = service.catalog().get().find(chain.contractId()).orElse(null);
        WebServer web = service.web();
        if (watch == null || web == null) {
            return;
        }
        StreamTable table = new StreamTable(service.database().dialect(), watch.key());
        web.countApart("/streams/summary");
        service.routes()
                .load("streams")
                .bind(
                        "docsApi",
                        new DocsApi(
                                "tricklepay-backend",
                                service.config(),
                                web,
                                service.access(),
                                service.database().forApi()))
                .bind("streamsApi", new StreamsApi(table, ops.clock()))
                .bind("totalsCache", new TotalsCache(table, ops.clock()))
                .bind(
                        "streamEventsApi",
                        new StreamEventsApi(watch, service.database().forApi()))
                .bind("accountApi", new AccountApi(table, ops.clock()))
                .bind("tokenApi", new TokenApi())
                .bind("tokenReader", new StreamTokens(service.database(), service.tokens()))
                .bind("mirrorRepair", new MirrorRepair(service.database(), chain, service.leading(), ops));
    }

    @Override
    public void addCommands(CommandLine relay) {
        relay.addSubcommand(ReconcileCommand.class);
    }

    @Override
    public Optional<Scenario> demo(MockChain chain, boolean malformed) {
        StreamScenario streams = new StreamScenario(chain, StreamScenario.CONTRACT);
        chain.run(Scenario.FIRST_LEDGER - 1, streams::opening);
        return Optional.of(new Scenario(
                Map.of("STREAM_CONTRACT_ID", StreamScenario.CONTRACT, "TELEGRAM_STREAM_CHAT_ID", "@demo_streams"),
                // There are so many that they would drown the rest.
                Map.of("tricklepay-stream", "events: {withdrawn: {announce: false}}"),
                Map.of(),
                Map.of(),
                StreamScenario.ANNOUNCEMENTS,
                streams::later));
    }
}
