package io.sorobanrelay.log.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.stellar.sdk.xdr.SCVal;

class SpreadsheetTest {
    private static final String TOKEN = Vals.contract("token");
    private static final SCVal ANN = Vals.address(Vals.account("ann"));

    @TempDir
    Path dir;

    private Rig rig() {
        Rig rig = new Rig(dir, Dialect.SQLITE);
        rig.withoutMimir();
        rig.write(
                "contracts/coin.yaml",
                "extends: sep41-token\nid: " + TOKEN
                        + "\ntables: {memos: {event: transfer, key: {memo: to_muxed_id, day: event.day}, count: n}}");
        return rig.start();
    }

    private static MockEvent transfer(long amount, String memo) {
        return MockEvent.of(
                TOKEN,
                "transfer",
                List.of(ANN, ANN),
                Vals.struct(Map.of("amount", Vals.i128(amount), "to_muxed_id", Vals.text(memo))));
    }

    private static List<String> column(String csv, String name) {
        assertThat(csv).startsWith("\uFEFF");
        List<List<String>> rows = csv.substring(1)
                .lines()
                .map(line -> List.of(line.split(",", -1)))
                .toList();
        return rows.stream()
                .skip(1)
                .map(row -> row.get(rows.get(0).indexOf(name)))
                .toList();
    }

    @Test
    void textThatASpreadsheetWouldConvertIsMarkedAndAnyOtherIsLeftAlone() {
        List<String> converted = List.of(
                "000731",
                "12E5",
                "1e-3",
                "1.50",
                "3/4",
                "2026-06-19",
                "1-2",
                "MAR1",
                "5 Sept",
                "5 Apr",
                "10:30",
                "9 pm",
                "50%",
                "$5",
                "(7)",
                " 42",
                "TRUE");
        List<String> kept =
                List.of("731", "0", "invoice 12", "A1", "Łódź", "May", "e", "1" + "janeeeeee".repeat(30) + "!");
        try (Rig rig = rig()) {
            rig.chain.close(Stream.concat(converted.stream(), kept.stream())
                    .map(memo -> transfer(1, memo))
                    .toList());
            rig.settle();
            List<String> expected = Stream.concat(converted.stream().map("'"::concat), kept.stream())
                    .toList();
            String events = rig.get("/events.csv?order=asc").body();
            assertThat(column(events, "to_muxed_id")).isEqualTo(expected);
            assertThat(Stream.of("id", "ledger", "closedAt", "txHash").flatMap(name -> column(events, name).stream()))
                    .noneMatch(cell -> cell.startsWith("'"));
            rig.until(() -> assertThat(column(rig.get("/tables/coin/memos.csv").body(), "memo"))
                    .containsExactlyInAnyOrderElementsOf(expected));
            assertThat(column(rig.get("/tables/coin/memos.csv").body(), "day")).containsOnly("2026-08-21");
        }
    }

    @Test
    void aFailedCallLeavesOnlyItsFee() {
        UnaryOperator<MockEvent> failed =
                event -> new MockEvent(event.contractId(), event.topics(), event.value(), null, false);
        try (Rig rig = rig()) {
            rig.chain.speak(28);
            rig.emit(
                    failed.apply(transfer(900, "lost")),
                    failed.apply(MockEvent.of(TOKEN, "fee", List.of(ANN), Vals.i128(100))),
                    transfer(7, "paid"),
                    transfer(8, "paid"));
            rig.settle();
            assertThat(rig.events("")).hasSize(4);
            assertThat(column(rig.get("/events.csv?order=asc").body(), "amount"))
                    .containsExactly("100", "7", "8");
            assertThat(column(rig.get("/events.csv?order=asc&limit=2").body(), "amount"))
                    .containsExactly("100", "7");
        }
    }
}
