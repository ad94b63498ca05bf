package io.sorobanrelay.release;

import static io.sorobanrelay.release.TeamHistory.CAROL;
import static io.sorobanrelay.release.TeamHistory.CAROLS_FOLLOWER;
import static io.sorobanrelay.release.TeamHistory.NEW_WALLET;
import static io.sorobanrelay.release.TeamHistory.OLD_WALLET;
import static io.sorobanrelay.release.TeamHistory.TRADER;
import static io.sorobanrelay.release.TeamHistory.TRADERS_FOLLOWER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockTelegram;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.JarProcess;
import io.sorobanrelay.support.Receiver;
import io.sorobanrelay.support.World;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/** Takes the packaged jar through the history, with its faults, and dumps the database that it leaves. */
record PinWriter(World world, TeamHistory history, Receiver webhook, Receiver sink) {
    private static final String USERS_VIEW = """
            create schema analyst;
            create view analyst.payers as
            select t."from" as payer, sum(t.amount) as paid, max(t.closed_at) as last_paid, h.balance
            from soroban_relay.coin_transfer t join soroban_relay.coin_holders h on h.holder = t."from"
            group by t."from", h.balance""";

    String write(Dialect dialect) throws Exception {
        world.set("WATCH_CONTRACT_IDS=", "DEAD_LETTER_MAX_ATTEMPTS=1", "EVENT_RETENTION_DAYS=0");
        TeamHistory.listWallets(world, OLD_WALLET);
        retireAContract();
        followAndPrune();
        history.duringTheOutage();
        TeamHistory.listWallets(world, OLD_WALLET, NEW_WALLET);
        leaveDeadLetters();
        leaveMailWaiting();
        if (dialect == Dialect.SQLITE) {
            return output("sqlite3", Jdbc.sqliteFile(world).toString(), ".dump");
        }
        Jdbc.execute(world, USERS_VIEW);
        return dumpPostgres();
    }

    private void retireAContract() throws Exception {
        world.set("STREAM_CONTRACT_ID=" + History.RETIRED_STREAMS);
        serve(history::beforeTheReset, Service::settle);
        Recorder.tool(world, "cursor", "reset", "--force", "--contract", "stream");
        world.set("STREAM_CONTRACT_ID=" + History.STREAMS);
    }

    private void followAndPrune() throws Exception {
        serve(history::longAgo, Service::settle);
        serve(history::beforeTheOutage, service -> {
            service.settle();
            follow(service, CAROLS_FOLLOWER, CAROL);
            follow(service, TRADERS_FOLLOWER, "pools:" + TRADER);
        });
        world.set("EVENT_RETENTION_DAYS=30");
        serve(
                () -> {},
                service -> service.until(() -> assertThat(service.get("/events?toLedger=" + (World.START + 3))
                                .get("events"))
                        .as("all that is left of long ago")
                        .singleElement()
                        .matches(event -> event.has("malformed"))));
    }

    private void follow(Service service, String chat, String target) {
        Service.tellBot(world, chat, Instant.now().getEpochSecond(), "/follow " + target);
        service.until(() -> assertThat(world.posts)
                .anyMatch(post -> post.chat().equals(chat) && post.text().contains("now follows")));
    }

    private void leaveDeadLetters() throws Exception {
        webhook.status = call -> call.event().toString().contains("sports") ? 400 : 204;
        world.telegram.intercept((method, request, exchange) -> {
            if (request.path("chat_id").asText().equals(World.CHAT)) {
                MockTelegram.refuse(
                        exchange,
                        400,
                        "Bad Request: group chat was upgraded to a supergroup chat",
                        Map.of("migrate_to_chat_id", Long.valueOf(History.MOVED_CHAT)));
            } else if (request.path("text").asText().contains("sports")) {
                MockTelegram.refuse(exchange, 400, "Bad Request: message is too long", Map.of());
            }
            return exchange.getResponseCode() > 0;
        });
        serve(history::whileDestinationsAnswer, Service::settle);
    }

    /** The wallets' sink keeps up, and the other two do not. */
    private void leaveMailWaiting() throws Exception {
        // A contract that joins late makes the feed's order differ from the chain's.
        world.set("WATCH_CONTRACT_IDS=" + History.UNDEFINED);
        webhook.status = call -> 503;
        sink.status = call -> call.event().path("contract").asText().equals("treasury") ? 204 : 503;
        world.refuseTelegram("sendMessage", 502, "Bad Gateway");
        world.rpc.fail("getLedgerEntries", RpcFault.ERROR, Integer.MAX_VALUE);
        serve(
                history::whileDestinationsAreDown,
                service -> service.until(() -> assertThat(
                                service.get("/destinations").get("sinks"))
                        .allMatch(one ->
                                one.hasNonNull("lastError") || one.get("behind").asLong() == 0)));
    }

    /** Runs the service while ledgers close, until it has read them and the wait is over. */
    private void serve(Runnable ledgers, Consumer<Service> wait) throws Exception {
        try (JarProcess relay = JarProcess.jar(world.dir, world.env, "run")) {
            relay.awaitOut("following ");
            Service service = Recorder.service(world, relay);
            service.untilCaughtUp();
            Recorder.untilAtRest(world);
            // The relay sees these ledgers all at once, so it stores their events in the same order on both databases.
            synchronized (world.chain) {
                ledgers.run();
            }
            service.untilCaughtUp();
            wait.accept(service);
            Recorder.untilAtRest(world);
            relay.terminate();
            assertThat(relay.exitCode()).isZero();
        }
    }

    /** Without what JDBC cannot run, and what names the machine's software or its user. */
    private String dumpPostgres() throws Exception {
        String url = world.env.get("DATABASE_URL").replaceFirst("\\?.*", "");
        return output("pg_dump", "--inserts", "--no-owner", "--no-privileges", "--schema=soroban_relay|analyst", url)
                .replaceAll("(?m)^(--|\\\\|SET |SELECT pg_catalog.set_config).*\n+", "")
                .replaceAll("(?m)^SELECT (pg_catalog.setval.*);", "DO \\$\\$ BEGIN PERFORM $1; END \\$\\$;")
                .replaceAll(";\n\n+", ";\n")
                .replace("'postgres'", "'relay'");
    }

    private static String output(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
