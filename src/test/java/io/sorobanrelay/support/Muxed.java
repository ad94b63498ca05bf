package io.sorobanrelay.support;

import io.sorobanrelay.chain.ScEncoder;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import java.math.BigInteger;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.stellar.sdk.scval.Scv;

/** SEP-23's examples of an M and a W address, which the SDK cannot write. They have the same key, and the id 2^63. */
public enum Muxed {
    ACCOUNT(
            2,
            "MA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVAAAAAAAAAAAAAJLK",
            "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ"),
    CONTRACT(
            5,
            "WA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVAAAAAAAAAAAACWJY",
            "CA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJUWDA");

    public static final BigInteger ID = BigInteger.TWO.pow(63);
    private static final String KEY = "3f0c34bf93ad0d9971d04ccc90f705511c838aad9734a4a2fb0d7a03fc7fe89a";

    public final String address;
    public final String holder;
    private final int kind;

    Muxed(int kind, String address, String holder) {
        this.kind = kind;
        this.address = address;
        this.holder = holder;
    }

    /** As a contract value, in base64. */
    public String topic() {
        return Base64.getEncoder()
                .encodeToString(
                        Specs.xdr(18, kind, Integer.MIN_VALUE, 0, HexFormat.of().parseHex(KEY)));
    }

    /** As a Stellar asset gives a payment to it: to its holder, with an id. */
    public MockEvent paid(String token, long amount, BigInteger id) {
        return MockEvent.of(
                token,
                "transfer",
                List.of(Vals.address(Vals.account("payer")), Vals.address(holder)),
                Vals.struct(Map.of("amount", Vals.i128(amount), "to_muxed_id", Scv.toUint64(id))));
    }

    /** As a contract that emits the address whole does. */
    public MockEvent paidWhole(String token, long amount) {
        List<String> topics = paid(token, amount, ID).topics();
        return new MockEvent(
                token, List.of(topics.get(0), topics.get(1), topic()), ScEncoder.base64(Vals.i128(amount)), null, true);
    }
}
