package io.sorobanrelay.cli.cases;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.Asset;
import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.condition.Literals;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.FieldTypes;
import io.sorobanrelay.mock.MockStorage;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.platform.config.YamlNode;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** What the contracts on a case's chain answer: tokens their decimals, symbols and balances, and getters what the case has given. */
final class Contracts {
    private static final int USUAL_DECIMALS = Asset.DECIMALS;

    private final Stage stage;
    private final Names names;
    private final Map<List<Object>, SCVal> answers = new ConcurrentHashMap<>();
    private final Map<String, Integer> decimals = new HashMap<>();
    private final Map<List<String>, BigInteger> balances = new HashMap<>();

    Contracts(Stage stage, Names names) {
        this.stage = stage;
        this.names = names;
    }

    void deploy(String id) {
        stage.chain.storage().deploy(id, new MockStorage.Contract() {
            @Override
            public @Nullable SCVal entry(SCVal key) {
                return key.equals(Scv.toLedgerKeyContractInstance()) ? MockStorage.instance(Map.of()) : null;
            }

            @Override
            public @Nullable SCVal call(String function, List<SCVal> arguments) {
                return answers.getOrDefault(
                        question(id, function, arguments), function.equals("balance") ? Vals.i128(0) : null);
            }
        });
    }

    private static List<Object> question(String id, String function, List<SCVal> arguments) {
        return List.of(id, function, arguments.stream().map(ScEncoder::base64).toList());
    }

    void answer(String id, String function, List<SCVal> arguments, SCVal value) {
        deploy(id);
        answers.put(question(id, function, arguments), value);
    }

    /** From its entry in a case. */
    void declare(YamlNode token) {
        token.allowing("decimals", "symbol");
        String id = names.address(token.key());
        declare(
                id,
                token.find("decimals")
                        .map(given -> given.count(FieldTypes.MAX_DECIMALS))
                        .orElse(USUAL_DECIMALS),
                token.find("symbol").map(YamlNode::text).orElse(names.show(id)));
    }

    private void declare(String id, int places, String symbol) {
        decimals.put(id, places);
        answer(id, "decimals", List.of(), Vals.u32(places));
        answer(id, "symbol", List.of(), Vals.text(symbol));
    }

    /** A token that the case does not describe has the usual decimals, and its name for a symbol. The relay has read them when this returns. */
    int decimals(String id) {
        if (!decimals.containsKey(id)) {
            declare(id, USUAL_DECIMALS, names.show(id));
        }
        stage.learn(id);
        return requireNonNull(decimals.get(id));
    }

    /** {@code native}, CODE:ISSUER, or a token's id, as a wallet's movement has it. */
    String asset(YamlNode node) {
        return node.text().contains(":") || node.text().equalsIgnoreCase(Asset.NATIVE.name())
                ? Literals.text(node, FieldType.plain(FieldType.ASSET))
                : names.address(node);
    }

    /** How an amount of the asset is written. A token that the relay knows nothing of is counted in base units. */
    FieldType units(String asset) {
        int places = stage.catalog().watches().stream()
                .flatMap(watch -> Stream.ofNullable(watch.schema().wallets()))
                .mapToInt(wallets -> wallets.asksDecimalsOf(asset)
                        ? decimals(asset)
                        : wallets.token(asset).decimals())
                .max()
                .orElse(USUAL_DECIMALS);
        return FieldType.inUnits("i128", places, "");
    }

    /** A balance does not fall below zero, so a case need not fund a wallet whose balance it does not care about. */
    void credit(YamlNode where, String wallet, String asset, BigInteger amount) {
        BigInteger balance = balances.getOrDefault(List.of(wallet, asset), BigInteger.ZERO)
                .add(amount)
                .max(BigInteger.ZERO);
        balances.put(List.of(wallet, asset), balance);
        Asset stellar = Asset.parse(asset).orElse(null);
        if (stellar == null) {
            answer(asset, "balance", List.of(StrKeys.toValue(wallet)), Scv.toInt128(balance));
        } else if (balance.bitLength() < Long.SIZE) {
            stage.chain.storage().entries().hold(wallet, stellar, stage.chain.network(), balance.longValue());
        } else {
            throw where.error("no wallet can hold that much of a Stellar asset");
        }
    }
}
