package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.store.Dialect;
import io.sorobanrelay.support.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.stellar.sdk.scval.Scv;

/** A contract whose orders are placed and closed, for the tests of what a front end uses. */
final class Shop {
    static final String ID = Vals.contract("shop");
    static final String ALICE = Vals.account("alice");
    static final String BOB = Vals.account("bob");
    static final String FILE = "id: " + ID + """

            events:
              placed:
                topics: {id: u32, owner: address}
                fields: {seller: address, amount: {type: i128, decimals: 2}, note: text}
                computed: {double: {formula: amount * 2, decimals: 2}}
              closed: {topics: {id: u32}}
            tables:
              orders:
                - {event: placed, key: {id: id}, last: {owner: owner, amount: amount, note: note}}
                - {event: closed, key: {id: id}, delete: true}
            """;

    private Shop() {}

    static Rig rig(Path dir, Dialect dialect) {
        Rig rig = new Rig(dir, dialect);
        rig.withoutMimir();
        rig.write("contracts/shop.yaml", FILE);
        return rig;
    }

    static MockEvent placed(int id, String owner, long amount, String note) {
        return MockEvent.of(
                ID,
                "placed",
                List.of(Vals.u32(id), Vals.address(owner)),
                Vals.struct(Map.of(
                        "seller",
                        Vals.address(owner.equals(ALICE) ? BOB : ALICE),
                        "amount",
                        Vals.i128(amount),
                        "note",
                        Vals.text(note))));
    }

    static MockEvent placed(int id, String owner, long amount) {
        return placed(id, owner, amount, "plain");
    }

    static MockEvent closed(int id) {
        return MockEvent.of(ID, "closed", List.of(Vals.u32(id)), Scv.toVoid());
    }
}
