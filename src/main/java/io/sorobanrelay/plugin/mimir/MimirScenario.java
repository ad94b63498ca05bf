package io.sorobanrelay.plugin.mimir;

import static io.sorobanrelay.mock.Scenario.FIRST_LEDGER;
import static io.sorobanrelay.mock.Scenario.TIP;
import static io.sorobanrelay.mock.Vals.address;
import static io.sorobanrelay.mock.Vals.i128;
import static io.sorobanrelay.mock.Vals.struct;
import static io.sorobanrelay.mock.Vals.text;
import static io.sorobanrelay.mock.Vals.u32;
import static io.sorobanrelay.mock.Vals.u64;

import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.stellar.sdk.scval.Scv;
import org.stellar.sdk.xdr.SCVal;

/** A short life of Mimir's two contracts: 15 kinds of announced event once each, and one that is not announced. */
public record MimirScenario(String market, String squad) {
    private static final long FIRST_LATER_CLAIM = 8;
    private static final List<String> CATEGORIES = List.of("crypto", "sports", "weather", "science");
    private static final List<String> QUESTIONS = List.of(
            "Will XLM end the month higher?",
            "Will the final go to penalties?",
            "Will it snow in Lisbon?",
            "Will the probe land on time?");
    public static final int ANNOUNCEMENTS = 15;

    public static final String CREATOR = "GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y";
    public static final String CHALLENGER = "GDZCBSWMNGVW7NOJEFLQPMRI63CWYVALQLPNSDCHKCZ6BXTJFHMXX4UH";
    private static final String TREASURY = Vals.account("treasury");

    Map<String, String> settings() {
        return Map.of("MARKET_CONTRACT_ID", market, "SQUAD_CONTRACT_ID", squad);
    }

    public MockEvent claimCreated(long id, String category) {
        return market("claim_created", List.of(u64(id), address(CREATOR)), Map.of("category", text(category)));
    }

    /** A claim as the market contract stores it, as far as its messages need. */
    public static SCVal claim(String question, boolean isPrivate) {
        return struct(
                Map.of("question", text(question), "market", struct(Map.of("is_private", Scv.toBoolean(isPrivate)))));
    }

    public MockEvent marketCreated(long id, String question) {
        return squad(
                "market_created",
                List.of(u64(id), address(CREATOR)),
                Map.of("deadline", u64(1_787_306_400), "fee_bps", u32(250), "question", text(question)));
    }

    public MockEvent claimChallenged(long id, long stake) {
        return market("claim_challenged", List.of(u64(id), address(CHALLENGER)), Map.of("stake", i128(stake)));
    }

    public MockEvent claimResolved(long id, String summary) {
        SCVal evidence = Scv.toBytes(DigestUtils.sha256(summary));
        Map<String, SCVal> fields = Map.of(
                "winner_side", u32(2), "summary", text(summary), "confidence", u32(100), "evidence_hash", evidence);
        return market("claim_resolved", List.of(u64(id)), fields);
    }

    public MockEvent deposited(long id, long amount) {
        return squad(
                "deposited",
                List.of(u64(id), u32(1), address(CHALLENGER)),
                Map.of("amount", i128(amount), "shares", i128(amount)));
    }

    /** The events of each ledger that has any, up to {@link Scenario#TIP}. */
    public NavigableMap<Long, List<MockEvent>> ledgers(boolean endMalformed) {
        SCVal creator = address(CREATOR);
        SCVal challenger = address(CHALLENGER);
        NavigableMap<Long, List<MockEvent>> ledgers = new TreeMap<>();
        ledgers.put(FIRST_LEDGER, List.of(claimCreated(7, "crypto")));
        ledgers.put(FIRST_LEDGER + 1, List.of(claimChallenged(7, 20_000_000)));
        SCVal net = i128(39_600_000);
        SCVal fee = i128(400_000);
        var settled = Map.of("total_paid", net, "total_fees", fee, "owed_to_challengers", net, "dust", i128(0));
        var accrued = Map.of("amount", fee, "is_agent_owner_fee", Scv.toBoolean(false));
        var paid = Map.of("stake", i128(20_000_000), "gross", i128(40_000_000), "fee", fee, "net", net);
        ledgers.put(
                TIP - 5,
                List.of(
                        claimResolved(7, "Onchain smoke — challengers awarded so the payout pull can be exercised"),
                        market("market_settled", List.of(u64(7)), settled),
                        market("fee_accrued", List.of(u64(7), address(TREASURY)), accrued)));
        ledgers.put(
                TIP - 4,
                List.of(
                        market("challenger_paid", List.of(u64(7), challenger), paid),
                        market("fee_claimed", List.of(address(TREASURY)), Map.of("amount", fee))));
        ledgers.put(
                TIP - 3,
                List.of(
                        market("claim_cancelled", List.of(u64(6)), Map.of()),
                        market("withdrawal_pending", List.of(creator), Map.of("amount", i128(15_000_000))),
                        market("withdrawal", List.of(creator), Map.of("amount", i128(15_000_000)))));
        ledgers.put(
                TIP - 2, List.of(marketCreated(3, "Will XLM close the week above $0.50?"), deposited(3, 60_000_000)));
        ledgers.put(
                TIP - 1,
                List.of(
                        squad("withdrawn", List.of(u64(3), u32(1), challenger), Map.of("amount", i128(10_000_000))),
                        squad(
                                "resolved",
                                List.of(u64(3)),
                                Map.of("result", u32(1), "pool_a", i128(50_000_000), "pool_b", i128(30_000_000)))));
        List<MockEvent> last = new ArrayList<>(List.of(
                squad(
                        "claimed",
                        List.of(u64(3), challenger),
                        Map.of("gross", i128(80_000_000), "fee", i128(2_000_000), "net", i128(78_000_000))),
                squad("fees_claimed", List.of(address(TREASURY)), Map.of("amount", i128(2_000_000)))));
        if (endMalformed) {
            last.add(new MockEvent(market, claimChallenged(7, 0).topics(), "AAAAEQAAAAF/////", null, true));
        }
        ledgers.put(TIP, last);
        return ledgers;
    }

    /** The scenario's own claims have no entry, as if archived, so their messages show how one reads without its question. */
    static @Nullable SCVal laterClaim(SCVal key) {
        long id = key.getVec() == null
                ? 0
                : Scv.fromUint64(key.getVec().getSCVec()[1]).longValue();
        return id < FIRST_LATER_CLAIM ? null : claim(QUESTIONS.get((int) (id % QUESTIONS.size())), false);
    }

    /** A claim every fourth ledger, and a challenge to it two ledgers on. */
    List<MockEvent> later(int step) {
        long claim = FIRST_LATER_CLAIM + step / 4;
        return switch (step % 4) {
            case 0 -> List.of(claimCreated(claim, CATEGORIES.get(step / 4 % CATEGORIES.size())));
            case 2 -> List.of(claimChallenged(claim, 5_000_000 * (claim % 9 + 1)));
            default -> List.of();
        };
    }

    private MockEvent market(String name, List<SCVal> topics, Map<String, SCVal> fields) {
        return MockEvent.of(market, name, topics, struct(fields));
    }

    private MockEvent squad(String name, List<SCVal> topics, Map<String, SCVal> fields) {
        return MockEvent.of(squad, name, topics, struct(fields));
    }
}
