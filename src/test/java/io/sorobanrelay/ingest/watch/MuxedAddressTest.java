package io.sorobanrelay.ingest.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.chain.RawEvent;
import io.sorobanrelay.cli.Cli;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.serve.http.OpenApi;
import io.sorobanrelay.support.Muxed;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.Stored;
import io.sorobanrelay.support.World;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A W address does all that an M address does. */
class MuxedAddressTest {
    private static final String TOKEN = Vals.contract("token");

    @TempDir
    Path dir;

    private static List<Long> amounts(Rig rig, String query) {
        return rig.events(query).stream()
                .map(event -> event.at("/fields/amount").asLong())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void itIsReadListedAndFoundFromALakeAndFromTheRpc(Muxed muxed) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.withoutMimir();
            String start = "\nstartLedger: " + World.START;
            rig.write("contracts/token.yaml", "extends: sep41-token\nid: " + TOKEN + start);
            rig.write("contracts/deposits.csv", "address,name\n" + muxed.address.toLowerCase(Locale.ROOT) + ",Ada\n");
            rig.write("contracts/own.yaml", "wallets: ./deposits.csv" + start);
            rig.chain.retain(100);
            rig.emit(muxed.paid(TOKEN, 1, Muxed.ID), muxed.paid(TOKEN, 2, BigInteger.ONE), muxed.paidWhole(TOKEN, 3));
            // The token's definition does not hear this one, so only the wallet lets it through the lake's sieve.
            rig.emit(muxed.paidWhole(Vals.contract("other"), 4));
            rig.chain.close(World.START + 200, List.of(muxed.paid(TOKEN, 5, Muxed.ID), muxed.paidWhole(TOKEN, 6)));
            rig.start("HISTORY_URL=" + rig.rpc.lakeUrl());

            rig.until(() -> assertThat(amounts(rig, "contract=own")).containsExactly(1L, 3L, 4L, 5L, 6L));
            rig.until(() -> assertThat(amounts(rig, "contract=token&address=" + muxed.holder))
                    .containsExactly(1L, 2L, 3L, 5L, 6L));
            assertThat(amounts(rig, "contract=token&address=" + muxed.address)).containsExactly(1L, 3L, 5L, 6L);
            assertThat(new OpenApi(rig)
                            .check("/events", "/events?address=" + muxed.address, 200)
                            .at("/events/0/fields/to")
                            .asText())
                    .isEqualTo(muxed.address);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConditionAndTheKindsOfAFieldTakeIt(Muxed muxed) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.emit(muxed.paid(TOKEN, 1, Muxed.ID), muxed.paid(TOKEN, 2, BigInteger.ONE), muxed.paidWhole(TOKEN, 3));
            Function<String, Cli> check = text -> Cli.run(
                    rig,
                    "check",
                    rig.write("contracts/token.yaml", "id: " + TOKEN + "\n" + text)
                            .toString());

            assertThat(check.apply("extends: sep41-token\nevents: {transfer: {when: {to: " + muxed.address + "}}}")
                            .succeeded()
                            .out())
                    .contains("Of 3 recent events, 2 would be announced");
            assertThat(check.apply(
                                    "events: {transfer: {topics: {from: address, who: {type: address, kinds: muxed}}, value: bare,"
                                            + " fields: {amount: any}, when: {who: " + muxed.address + "}}}")
                            .succeeded()
                            .out())
                    .contains("Of 3 recent events, 1 would be announced");
            check.apply("extends: sep41-token\nevents: {transfer: {when: {from: " + muxed.address + "}}}")
                    .assertFailed(1, "Write " + muxed.holder);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aShortenedOneInAListIsNotTakenForAHeader(Muxed muxed) {
        try (Rig rig = new Rig(dir, Dialect.SQLITE)) {
            rig.write("contracts/list.txt", muxed.address.substring(0, 6) + "…\n" + muxed.holder);
            Cli.run(
                            rig,
                            "check",
                            rig.write("contracts/own.yaml", "wallets: ./list.txt")
                                    .toString(),
                            "--show",
                            "0")
                    .assertFailed(1, "list.txt:1");
        }
    }

    /** The search index had no addresses for an event that could not be read, and took it again only if its name changed. */
    @ParameterizedTest
    @CsvSource({"id, SQLITE", "ids, POSTGRESQL"})
    void oneThatAnEarlierReleaseCouldNotReadIsFoundOnceItIsReplayed(String scope, Dialect dialect) {
        try (Rig rig = new Rig(dir, dialect)) {
            rig.withoutMimir();
            rig.write("contracts/token.yaml", scope + ": " + TOKEN);
            MockEvent paid = Muxed.CONTRACT.paidWhole(TOKEN, 1);
            rig.emit(new MockEvent(TOKEN, List.of(paid.topics().get(0), "unknown"), paid.value(), null, true));
            rig.chain.close(Collections.nCopies(4100, MockEvent.of(TOKEN, "ping", List.of(), Vals.u32(1))));
            rig.start().until(() -> assertThat(rig.count("search_segments")).isPositive());

            RawEvent unread = Stored.all(rig.database()).get(0).raw();
            RawEvent read = Stored.raw(unread.id(), unread.closedAt().getEpochSecond(), unread.txHash(), paid);
            rig.database()
                    .write(Query.of(
                            "update events set xdr = ? where seq = 1",
                            read.xdr().packed()));
            Cli.run(rig, "replay-failed-events").succeeded();
            assertThat(rig.events("contract=token&address=" + Muxed.CONTRACT.address))
                    .hasSize(1);
        }
    }
}
