package io.sorobanrelay.chain;

import io.sorobanrelay.platform.common.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.stellar.sdk.scval.Scv;

/**
 * The events that are wanted of a source. It may give more, but none fewer.
 *
 * @param contracts all of their events
 * @param wallets G, C, M and W addresses, for their movements on any token
 * @param fees whether the wallets' fees are wanted too
 */
public record Selection(
        List<Set<String>> contracts, List<Set<String>> wallets, boolean isEverything, boolean fees, State state) {
    /**
     * What else is wanted of the contracts, which only whole ledgers have.
     *
     * @param wanted tells the changes and calls that some definition names
     */
    public record State(boolean storage, boolean calls, Predicate<RawEvent> wanted) {
        public static final State NONE = new State(false, false, any -> false);
    }

    public static final String FEE = "fee";
    public static final String FEE_TOPIC = ScEncoder.base64(Scv.toSymbol(FEE));

    public static final List<String> MOVEMENTS = List.of("transfer", "mint", "burn", "clawback");

    /** Their first topics. The RPC compares XDR, so each is there as a symbol and as a string. */
    public static final List<String> MOVEMENT_TOPICS = MOVEMENTS.stream()
            .flatMap(name -> Stream.of(Scv.toSymbol(name), Scv.toString(name)))
            .map(ScEncoder::base64)
            .toList();

    /** No contract has this id. */
    private static final String NOBODY = StrKeys.contract(new byte[32]);

    public static final Selection NOTHING = new Selection(List.of(), List.of());

    public static final Selection EVERYTHING = new Selection(List.of(), List.of(), true, false, State.NONE);

    /** Each takes two patterns, as the first party and as the second. */
    private static final int WALLETS_PER_REQUEST = Filters.MAX / 2;

    public Selection(List<Set<String>> contracts, List<Set<String>> wallets) {
        this(contracts, wallets, false, false, State.NONE);
    }

    /** Every storage change and call of these contracts. */
    public static Selection stateOf(Set<String> contracts) {
        return new Selection(List.of(contracts), List.of(), false, false, new State(true, true, any -> true));
    }

    public Selection withoutState() {
        return new Selection(contracts, wallets, isEverything, fees, State.NONE);
    }

    public boolean needsLedgers() {
        return state.storage() || state.calls();
    }

    /**
     * The narrowest filters that cover it in so many requests: by id and address; then every movement in place of the wallets';
     * and last the whole network. Ids and topics never share a request, since an RPC before v27.1.1 then loses events.
     */
    public List<Filters> requests(int most) {
        List<Filters> requests = new ArrayList<>();
        for (List<String> ids : batches(contracts.stream().flatMap(Set::stream), Filters.MAX, most)) {
            requests.add(new Filters(ids, List.of()));
        }
        Stream<String> accounts = wallets.stream().flatMap(Set::stream).map(StrKeys::holder);
        List<List<String>> parties = batches(accounts, WALLETS_PER_REQUEST, most);
        if (requests.size() + parties.size() <= most) {
            parties.forEach(some -> requests.add(new Filters(List.of(), patterns(some))));
        } else if (!parties.isEmpty()) {
            requests.add(new Filters(
                    List.of(),
                    Stream.concat(MOVEMENT_TOPICS.stream(), Stream.of(FEE_TOPIC).filter(any -> fees))
                            .map(name -> List.of(name, "**"))
                            .toList()));
        }
        if (isEverything || requests.size() > most) {
            return List.of(Filters.EVERYTHING);
        }
        return requests.isEmpty() ? List.of(new Filters(List.of(NOBODY), List.of())) : requests;
    }

    /** It stops at one more than the most, so that a long list costs nothing. */
    private static List<List<String>> batches(Stream<String> all, int size, int most) {
        return Lists.batches(
                all.distinct().limit((long) size * most + 1).sorted().toList(), size);
    }

    private static List<List<String>> patterns(List<String> addresses) {
        return addresses.stream()
                .map(address -> ScEncoder.base64(StrKeys.toValue(address)))
                .flatMap(party -> Stream.of(List.of("*", party, "**"), List.of("*", "*", party, "**")))
                .toList();
    }
}
