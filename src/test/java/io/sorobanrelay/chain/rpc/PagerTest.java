package io.sorobanrelay.chain.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sorobanrelay.chain.EventPage;
import io.sorobanrelay.chain.LedgerWindow;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.Position;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.mock.MockChain;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.MockRpc;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.Configs;
import io.sorobanrelay.support.MovableClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PagerTest {
    private static final List<String> IDS = List.of("C");

    private final List<String> asked = new ArrayList<>();

    /** Gives a full page from its ledgers, unless the fault gives an exception for the request. */
    private EventSource source(long oldest, Function<EventQuery, RpcException> fault) {
        return new EventSource() {
            @Override
            public LedgerWindow window() {
                return new LedgerWindow(oldest, 1000);
            }

            @Override
            public EventPage read(EventQuery query) {
                asked.add("" + query.limit());
                RpcException failure = fault.apply(query);
                if (failure != null) {
                    throw failure;
                }
                return new EventPage(List.of(), query.from(), true, 1000, oldest, null, null);
            }
        };
    }

    private static EventPage read(Pager pager, long from) {
        return pager.read(IDS, Selection.NOTHING, new Position.FromLedger(from), 1000);
    }

    @Test
    void aNodesOwnLimitIsTakenAtOnceAndKept() {
        RpcException refusal = new RpcException(RpcException.Kind.TOO_HEAVY, "limit must not exceed 50");
        Pager pager = new Pager(source(1, query -> query.limit() > 50 ? refusal : null), 800);
        IntStream.range(0, 20).forEach(page -> read(pager, 5));
        assertThat(asked).startsWith("800").filteredOn("50"::equals).hasSize(20);
    }

    @Test
    void aTimeoutIsReportedAndMakesLaterPagesSmallerUntilEightHaveBeenFull() {
        RpcException slow = new RpcException(RpcException.Kind.TOO_HEAVY, "no answer");
        Pager pager = new Pager(source(1, query -> asked.size() == 1 ? slow : null), 800);
        assertThatThrownBy(() -> read(pager, 5)).isSameAs(slow);
        IntStream.range(0, 17).forEach(page -> read(pager, 5));
        assertThat(String.join(" ", asked)).isEqualTo("800" + " 200".repeat(8) + " 400".repeat(8) + " 800");
    }

    @Test
    void aReplyThatIsTooLargeIsAskedForAgainSmallerDownToOneEvent() {
        RpcException large = new RpcException(RpcException.Kind.TOO_LARGE, "too large");
        assertThatThrownBy(() -> read(new Pager(source(1, query -> large), 64), 5))
                .isSameAs(large);
        assertThat(asked).containsExactly("64", "16", "4", "1");
    }

    @Test
    void aPageFromTheFloorForAnEarlierPositionIsARefusal() {
        Pager pager = new Pager(source(500, query -> null), 9);
        assertThat(read(pager, 600).oldestLedger()).isEqualTo(500);
        assertThatThrownBy(() -> read(pager, 50)).hasMessageContaining("500 - 1000");
    }

    @Test
    void aPageOfManyRequestsDownloadsLittleMoreThanItKeeps() {
        List<String> contracts =
                IntStream.range(0, 250).mapToObj(n -> Vals.contract("pool" + n)).toList();
        MockChain chain = new MockChain(Network.TESTNET, new MovableClock());
        for (int ledger = 1; ledger <= 80; ledger++) {
            chain.close(
                    1000 + ledger,
                    contracts.stream()
                            .map(id -> MockEvent.of(id, "ping", List.of(), Vals.u32(1)))
                            .toList());
        }
        chain.close(2000, List.of());
        try (MockRpc rpc = new MockRpc(chain, 0)) {
            RpcSource real = new RpcSource(
                    RpcSettings.rpc(Configs.of("STELLAR_RPC_URL=" + rpc.url()), new MovableClock(), method -> {}));
            AtomicInteger downloaded = new AtomicInteger();
            Pager pager = new Pager(
                    new EventSource() {
                        @Override
                        public LedgerWindow window() {
                            return real.window();
                        }

                        @Override
                        public EventPage read(EventQuery query) {
                            EventPage page = real.read(query);
                            downloaded.addAndGet(page.events().size());
                            return page;
                        }
                    },
                    2000);
            Selection all = new Selection(List.of(Set.copyOf(contracts)), List.of());
            List<String> read = new ArrayList<>();
            for (Position from = new Position.FromLedger(1001); read.size() < 20_000; ) {
                EventPage page = pager.read(IDS, all, from, 2000);
                assertThat(page.events()).isNotEmpty();
                page.events().forEach(event -> read.add(event.key()));
                from = page.next();
            }
            assertThat(read).hasSize(20_000).isSorted().doesNotHaveDuplicates();
            assertThat(downloaded.get()).isBetween(20_000, 34_000);
        }
    }
}
