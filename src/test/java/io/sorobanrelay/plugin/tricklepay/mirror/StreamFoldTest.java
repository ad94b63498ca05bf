package io.sorobanrelay.plugin.tricklepay.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.plugin.tricklepay.StreamContract;
import io.sorobanrelay.plugin.tricklepay.StreamScenario;
import io.sorobanrelay.support.Alerts;
import io.sorobanrelay.support.Events;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamFoldTest {
    private static final Schema SCHEMA = Alerts.builtIn("tricklepay-stream").schema();
    private static final String PAYER = Vals.account("payer");
    private static final String PAYEE = Vals.account("payee");
    private static final String TOKEN = Vals.contract("token");
    private static final long NOW = Events.CLOSED.getEpochSecond();
    private static final BigInteger ID = BigInteger.ZERO;

    private final StreamContract contract = new StreamContract(StreamScenario.CONTRACT);

    /** A thousand, of which a quarter has vested when the events' ledgers close. */
    private final MockEvent created = contract.create(
            new StreamContract.Entry(PAYER, PAYEE, TOKEN, big(1000), big(NOW - 25), big(NOW - 25), big(NOW + 75)),
            true);

    private static BigInteger big(long value) {
        return BigInteger.valueOf(value);
    }

    private static StreamState state(String recipient, long total, long withdrawn, long end, boolean cancelled) {
        return new StreamState(
                PAYER, recipient, TOKEN, big(total), big(withdrawn), big(NOW - 25), big(end), big(NOW - 25), cancelled);
    }

    private static StreamFold fold(
            List<MirrorRow> rows, Map<BigInteger, Snapshot> snapshots, long ledger, MockEvent... events) {
        return new StreamFold(
                rows,
                snapshots,
                IntStream.range(0, events.length)
                        .mapToObj(i -> StreamEvent.of(SCHEMA.decode(Events.at(ledger, i, events[i]))))
                        .toList());
    }

    private static List<StreamFold.Outcome> outcomes(StreamFold fold) {
        return fold.results().stream().map(StreamFold.Result::outcome).toList();
    }

    @Test
    void aWholeLifeIsOneRowAndNeedsNoChain() {
        StreamFold fold = fold(
                List.of(),
                Map.of(),
                10,
                created,
                contract.withdraw(ID, big(100)),
                contract.topUp(ID, big(1000)),
                contract.transfer(ID, PAYER),
                contract.cancel(ID, NOW));
        assertThat(fold.wanted()).isEmpty();
        assertThat(outcomes(fold)).hasSize(5).containsOnly(StreamFold.Outcome.APPLIED);
        assertThat(fold.changed()).map(MirrorRow::state).containsExactly(state(PAYER, 500, 100, NOW, true));
    }

    @Test
    void anEventOfAnUnknownStreamAsksForItAndTheSnapshotStandsForAllThatItIncludes() {
        MockEvent[] events = {contract.withdraw(ID, big(1)), contract.withdraw(ID, big(2))};
        assertThat(fold(List.of(), Map.of(), 10, events).wanted()).containsExactly(ID);

        StreamState onChain = state(PAYEE, 1000, 3, NOW + 75, false);
        StreamFold fold = fold(List.of(), Map.of(ID, new Snapshot.Found(onChain, 12)), 10, events);
        assertThat(outcomes(fold)).containsExactly(StreamFold.Outcome.RECONCILED, StreamFold.Outcome.DUPLICATE);
        assertThat(fold.changed()).containsExactly(new MirrorRow(ID, onChain, 12, 12, null));
    }

    @Test
    void anEventThatContradictsItsRowOrComesLateIsNeverAdded() {
        List<MirrorRow> rows = fold(List.of(), Map.of(), 10, created).changed();
        for (StreamFold fold : List.of(
                fold(rows, Map.of(), 9, contract.withdraw(ID, big(1))),
                fold(rows, Map.of(), 11, contract.withdraw(ID, big(1001))),
                fold(rows, Map.of(), 11, created))) {
            assertThat(fold.wanted()).containsExactly(ID);
            assertThat(fold.changed()).isEmpty();
        }
    }

    @Test
    void anAnswerThatDoesNotHelpSaysWhyAndIsNotAskedForAgain() {
        MockEvent withdrawn = contract.withdraw(ID, big(1));
        Map.<Snapshot, String>of(
                        new Snapshot.Found(state(PAYEE, 1000, 0, NOW + 75, false), 9),
                                "the RPC has not reached ledger 10",
                        new Snapshot.Missing(10), "the contract does not have it",
                        new Snapshot.Unreadable("it is down"), "it is down")
                .forEach((snapshot, why) -> {
                    StreamFold fold = fold(List.of(), Map.of(ID, snapshot), 10, withdrawn);
                    assertThat(fold.wanted()).isEmpty();
                    assertThat(fold.changed()).isEmpty();
                    assertThat(fold.results())
                            .map(StreamFold.Result::reason)
                            .containsExactly("stream 0 must be read from the chain, but " + why);
                });
    }
}
