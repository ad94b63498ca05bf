package io.sorobanrelay.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockWasm;
import io.sorobanrelay.mock.RpcFault;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.support.Browser;
import io.sorobanrelay.support.Rig;
import io.sorobanrelay.support.StreamHistory;
import io.sorobanrelay.support.World;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class StreamPagesTest {
    @TempDir
    Path dir;

    private static String line(Visitor visitor, String name) {
        return visitor.value("document.querySelector('polyline." + name + "').getAttribute('points')");
    }

    @Test
    void aStreamIsFoundByKeyboardAndItsFiguresAreExactAndLive() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.POSTGRESQL)
                        .start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT, "PORT=" + World.freePort());
                Visitor visitor = new Visitor(rig)) {
            Browser browser = visitor.browser();
            StreamContract contract = new StreamHistory(rig.chain, 0).contract;
            String me = Vals.account("me");
            rig.chain.run(time -> IntStream.range(0, 30)
                    .mapToObj(i -> contract.create(
                            StreamHistory.entry(36_000_000, time - 3600, time - 1800, time + 36_000), true))
                    .toList());
            rig.chain.run(time -> List.of(
                    contract.transfer(BigInteger.TWO, me),
                    contract.withdraw(BigInteger.TWO, BigInteger.valueOf(700_000)),
                    contract.create(
                            new StreamContract.Entry(
                                    me,
                                    me,
                                    StreamHistory.TOKENS.get(0),
                                    StreamHistory.MAX_I128,
                                    BigInteger.ZERO,
                                    BigInteger.ZERO,
                                    StreamHistory.MAX_U64),
                            true)));
            rig.untilCaughtUp();

            visitor.opens("");
            visitor.sees("#activity", "33 in the last");
            browser.tabTo("#streams-link");
            browser.type(Browser.ENTER);
            visitor.sees("#page", "#30", "170,141,183,460,469,231,731,687,303,715,884,105,727 base units");
            visitor.looksRight("streams");
            browser.tabTo(".more");
            browser.type(Browser.ENTER);
            visitor.seesRows("#page", 31);
            visitor.focuses("tr:nth-child(28) a");
            visitor.value("scrollTo(0, 400)");
            browser.type(Browser.ENTER);
            visitor.sees("#page", "Stream #3", "Vesting");
            browser.back();
            visitor.seesRows("#page", 31);
            assertThat(visitor.value("scrollY + document.activeElement.text")).isEqualTo("400#3");
            visitor.searches(me);
            visitor.seesRows("#streams", 2);

            visitor.opens("#/streams?address=nobody");
            visitor.sees("#page", "not a G… or C… address");
            visitor.enters("[name=address]", me.toLowerCase(Locale.ROOT));
            visitor.seesRows("#page", 2);
            rig.stop();
            browser.type(Browser.ENTER);
            visitor.sees("#page", "Cannot load streams");
            rig.emit(contract.transfer(BigInteger.TEN, me));
            rig.start().untilCaughtUp();
            browser.type(Browser.ENTER);
            visitor.seesRows("#page", 3);
            assertThat(visitor.value("[...document.querySelectorAll('td:first-child a')].map(a => a.text).join()"))
                    .isEqualTo("#30,#10,#2");
            assertThat(browser.text("#page")).doesNotContain("Cannot load");

            visitor.presses("[href$=\"streams/2\"]");
            visitor.sees("#page", "Stream #2", "Withdrawn\n700,000", "recipient_transferred");
            rig.clock.advance(Duration.ofHours(11));
            visitor.sees("#page", "completed", "Withdrawable\n35,300,000");

            visitor.opens("#/streams/30");
            visitor.sees("#page", "Unix time 18446744073709551615");
            visitor.looksRight("huge-stream");
            visitor.opens("#/streams/99");
            visitor.sees("#page", "stream not found");
            visitor.opens("#/streams/summary");
            visitor.sees("#page", "No such page");
        }
    }

    @Test
    void aCancelATopUpACliffAndALongHistoryAreShownAsTheyHappened() throws IOException {
        try (Rig rig = new Rig(dir, Dialect.SQLITE);
                Visitor visitor = new Visitor(rig)) {
            rig.chain
                    .storage()
                    .deploy(
                            StreamHistory.TOKENS.get(0),
                            MockWasm.withSpec(MockWasm.functions("decimals")),
                            Map.of("decimals", Vals.u32(2), "symbol", Vals.text("=GOLD")));
            StreamContract contract = new StreamHistory(rig.chain, 0).contract;
            rig.rpc.fail("simulateTransaction", RpcFault.HTTP_500, Integer.MAX_VALUE);
            rig.start("STREAM_CONTRACT_ID=" + StreamHistory.CONTRACT);
            long start = rig.now() - 100_000;
            long later = rig.now() + 100_000;
            rig.closeAt(
                    Instant.ofEpochSecond(start),
                    Stream.of(
                                    StreamHistory.entry(80_000, start, start, start + 1000),
                                    StreamHistory.entry(10_000, start, start, start + 1000),
                                    StreamHistory.entry(10_000, start, later, later + 1000),
                                    StreamHistory.entry(1_000_000, start, start, start + 100),
                                    StreamHistory.entry(10_000, start, start + 500, start + 1000))
                            .map(entry -> contract.create(entry, true))
                            .toArray(MockEvent[]::new));
            rig.closeAt(
                    Instant.ofEpochSecond(start + 250),
                    contract.cancel(BigInteger.ZERO, start + 250),
                    contract.cancel(BigInteger.valueOf(4), start + 250));
            rig.closeAt(Instant.ofEpochSecond(start + 500), contract.topUp(BigInteger.ONE, BigInteger.valueOf(10_000)));
            rig.closeAt(
                    Instant.ofEpochSecond(start + 600),
                    IntStream.rangeClosed(1, 5100)
                            .mapToObj(n ->
                                    contract.withdraw(BigInteger.valueOf(3), BigInteger.valueOf(n == 5100 ? 777 : 1)))
                            .toArray(MockEvent[]::new));
            rig.untilCaughtUp();
            visitor.opens("#/streams");
            visitor.sees("tr:nth-child(5)", "80,000 base units");
            rig.rpc.fail("simulateTransaction", RpcFault.ERROR, 0);
            rig.clock.advance(Duration.ofMinutes(1));
            visitor.sees("tr:nth-child(5)", "800.00 =GOLD (C", "unverified", "25.00%, then cancelled", "600.00");
            assertThat(visitor.saves("a[download]"))
                    .hasLineCount(6)
                    .contains(",\"'=GOLD (C", ",800.00,200.00,0.00,200.00,600.00\r\n");

            visitor.opens("#/streams/0");
            visitor.sees("#story", "25.00% of the way in. The sender got back 600.00");
            assertThat(line(visitor, "vested")).isEqualTo("0,100 25,75 25,75 100,75");
            visitor.sees("#history", "sender_refund 600.00 =GOLD");
            visitor.looksRight("cancelled-stream");

            rig.execute("update events set name = 'hidden' where name = 'cancelled'");
            visitor.browser().reload();
            visitor.sees("#page", "the amount is not known", "there is no curve");
            rig.execute("update events set name = 'cancelled' where name = 'hidden'");
            visitor.sees("#story", "The sender got back 600.00");

            visitor.opens("#/streams/1");
            visitor.sees("#story", "All of it had vested");
            assertThat(line(visitor, "vested")).startsWith("0,100 50,75 50,50 100,0");

            visitor.opens("#/streams/2");
            visitor.sees("#story", "Nothing vests before its cliff");

            visitor.opens("#/streams/4");
            visitor.sees("#story", "before anything had vested. The sender got back 100.00");
            assertThat(line(visitor, "planned")).startsWith("0,100 50,100 50,50 100,0");

            rig.execute("update events set name = 'hidden' where name = 'created'");
            visitor.browser().reload();
            visitor.sees("#page", "The sender got back 100.00", "there is no curve", "Cliff\nNot known");

            visitor.opens("#/streams/3");
            visitor.sees("#history tbody tr", "amount 7.77");
            visitor.sees("#page", "Withdrawn\n58.76", "41.00 =GOLD", "withdrawn before the line begins");
        }
    }
}
