package io.sorobanrelay.app;

import io.sorobanrelay.alert.Announcer;
import io.sorobanrelay.alert.Followers;
import io.sorobanrelay.alert.Lookups;
import io.sorobanrelay.chain.rpc.ContractReader;
import io.sorobanrelay.chain.rpc.RpcPool;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.ingest.batch.CommitSteps;
import io.sorobanrelay.ingest.batch.DecodeSteps;
import io.sorobanrelay.ingest.batch.RecentEvents;
import io.sorobanrelay.ingest.facts.TokenReader;
import io.sorobanrelay.ingest.projection.Projection;
import io.sorobanrelay.ingest.schedule.PollSettings;
import io.sorobanrelay.log.search.KnownTerms;
import io.sorobanrelay.log.search.StoredOpenings;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Transactions;
import io.sorobanrelay.platform.store.Writer;
import io.sorobanrelay.serve.bot.Bot;
import java.util.function.Consumer;

/** The routes that every event takes into the database, with their beans. The service and the commands load the same. */
public final class BatchRoutes {
    /** Takes the batch in the body through every step. */
    public static final String TAKE = "direct:take-batch";

    private BatchRoutes() {}

    /** What the rest of the service shares with them. */
    public record Loaded(RecentEvents recent, TokenReader tokens) {}

    /** @param wake is told of each destination that has new mail */
    public static Loaded load(
            CamelRuntime routes,
            Definitions definitions,
            Writer writer,
            RpcPool rpc,
            Projection projection,
            KnownTerms terms,
            Consumer<String> wake,
            Ops ops) {
        Config config = definitions.config();
        Database database = writer.database();
        Transactions transactions = new Transactions(database);
        RecentEvents recent = new RecentEvents(config.get(PollSettings.DEDUP_WINDOW));
        definitions.facts().readFrom(database);
        ContractReader chain = new ContractReader(rpc);
        TokenReader tokens =
                new TokenReader(definitions.facts(), database, chain, config.get(RpcSettings.NETWORK), ops);
        Announcer announcer = new Announcer(config);
        Followers followers = new Followers(
                definitions.senders().get(FollowerSender.class),
                config.isSet(Bot.ALLOWED_CHATS),
                announcer,
                database,
                ops.clock());
        DecodeSteps decode = new DecodeSteps(
                new Lookups(chain, new StoredOpenings(database), tokens::tokens, ops),
                announcer,
                followers,
                projection,
                tokens);
        decode.eventSteps().forEach(routes::bind);
        routes.load("batch")
                .bind("writer", database.writer())
                .bind("recentEvents", recent)
                .bind("decodeSteps", decode)
                .bind("transaction", transactions)
                .bind(
                        "commitSteps",
                        new CommitSteps(
                                config,
                                writer,
                                transactions::current,
                                projection,
                                announcer.renderer(),
                                recent,
                                terms,
                                definitions.lists(),
                                wake,
                                ops))
                .prepare(camel -> camel.addComponent("jdbc", transactions.jdbcComponent()));
        return new Loaded(recent, tokens);
    }
}
