package io.sorobanrelay.cli.cases;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.Selection;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** Closes the ledger of one step of a definition with {@code wallets}, and changes the balances on the chain to match. */
record Payment(Stage stage, Names names, Contracts contracts, Values values) {
    void make(YamlNode step) {
        step.allowing("after", "contract", "event", "fields");
        String name = step.get("event").as(Parsers.oneOf("transfer", "mint", "burn", "clawback", Selection.FEE));
        YamlNode fields = step.get("fields");
        List<String> ends =
                name.equals("transfer") ? List.of("from", "to") : List.of(name.equals("mint") ? "to" : "from");
        fields.allowing(Stream.concat(ends.stream(), Stream.of("amount", "asset", "to_muxed_id"))
                .toArray(String[]::new));
        String asset = fields.find("asset").map(contracts::asset).orElse(Asset.NATIVE.name());
        FieldType units = contracts.units(asset);
        SCVal amount = Values.integer(fields.get("amount"), units, units);
        List<SCVal> topics = new ArrayList<>();
        for (String end : ends) {
            String wallet =
                    fields.find(end).map(names::address).orElseGet(() -> names.address(fields, "somebody", false));
            BigInteger moved = Scv.fromInt128(amount);
            contracts.credit(fields, wallet, asset, end.equals("to") ? moved : moved.negate());
            topics.add(StrKeys.toValue(wallet));
        }
        Optional<Asset> stellar = Asset.parse(asset);
        String token = stellar.map(one -> one.contractId(stage.chain.network())).orElse(asset);
        if (name.equals(Selection.FEE)) {
            stage.chain.close(List.of());
            stage.chain.alsoCharge(MockEvent.of(token, name, topics, amount));
            return;
        }
        stellar.ifPresent(one -> topics.add(Vals.text(one.name())));
        SCVal value = fields.find("to_muxed_id")
                .map(id -> Vals.struct(Map.of("amount", amount, "to_muxed_id", values.guessed(id))))
                .orElse(amount);
        stage.chain.close(List.of(MockEvent.of(token, name, topics, value)));
    }
}
