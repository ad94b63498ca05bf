package io.sorobanrelay.sim;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.mock.MockChain.Placed;
import io.sorobanrelay.mock.MockEvent;
import io.sorobanrelay.mock.Vals;
import io.sorobanrelay.support.World;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A list of wallets that shrinks and grows, with a table of their balances and a sink. */
final class Purse extends Edited {
    /** It is also followed by itself, so two definitions want each live payment. */
    static final String TOKEN = Vals.contract("purse token");

    static final String SWAP = "wallet swapped for a new one";

    private static final String LIST = "wallets.txt";
    private static final String STRANGER = Vals.account("stranger");
    private static final List<String> STAYING =
            IntStream.range(0, 4).mapToObj(n -> Vals.account("wallet" + n)).toList();
    /** Every shorter list lacks it, and it is paid often, so its return is soon seen. */
    private static final String LAST = STAYING.get(3);
    /** It is paid only by the stranger, since the direction of a payment to a wallet that is leaving is left open. */
    private static final String LEAVER = Vals.account("leaver");

    private static final String JOINER = Vals.account("joiner");

    /** By amount, which no two share. */
    private final Map<Long, Payment> payments = new ConcurrentHashMap<>();

    private volatile List<String> listed =
            Stream.concat(Stream.of(LEAVER), STAYING.stream()).toList();
    /** The leaver's payments must be taken before the first of these ledgers, and must not be after the second. */
    private volatile long leavingFrom = Long.MAX_VALUE;

    private volatile long leftBy = Long.MAX_VALUE;
    private volatile Instant joinedBy = Instant.MAX;

    private record Payment(String from, String to) {}

    Purse(Stage stage, long seed) {
        super(stage, "purse", seed);
    }

    /** The joiner has no old payments, since history among pruned ledgers is not counted. */
    @Override
    List<MockEvent> next(Random chain, boolean old) {
        List<String> parties = new ArrayList<>(STAYING);
        String wallet = parties.remove(chain.nextInt(parties.size()));
        parties.addAll(old ? List.of(STRANGER) : List.of(STRANGER, JOINER));
        String other = parties.get(chain.nextInt(parties.size()));
        String paid = List.of(LAST, LAST, LEAVER, old ? LAST : JOINER, old ? LAST : JOINER)
                .get(chain.nextInt(5));
        return List.of(chain.nextBoolean() ? pay(wallet, other) : pay(other, wallet), pay(STRANGER, paid));
    }

    private MockEvent pay(String from, String to) {
        long amount = payments.size() + 1L;
        payments.put(amount, new Payment(from, to));
        return MockEvent.of(TOKEN, "transfer", List.of(Vals.address(from), Vals.address(to)), Vals.i128(amount));
    }

    @Override
    String head() {
        return "wallets: ./" + LIST + "\nstartLedger: " + World.START + "\ntokens: {" + TOKEN
                + ": {decimals: 7, symbol: OWN}}\n";
    }

    @Override
    List<String> tail() {
        return List.of(sink(), """
                tables:
                  sums:
                    - {event: transfer, when: {direction: [in, internal]}, key: {who: to, asset: asset}, add: {total: amount}}
                    - {event: transfer, when: {direction: [out, internal]}, key: {who: from, asset: asset}, subtract: {total: amount}}
                """);
    }

    @Override
    void write() {
        list(stage.folder(), listed);
        super.write();
    }

    private static void list(Folder folder, List<String> wallets) {
        folder.write(LIST, wallets.stream().map(wallet -> wallet + "\n").collect(Collectors.joining()));
    }

    @Override
    Map<String, Runnable> edits() {
        Map<String, Runnable> edits = super.edits();
        edits.put(
                "list written a line at a time",
                () -> without(any -> true, () -> {
                    for (int lines = 0; lines < listed.size(); lines++) {
                        list(stage.folder(), listed.subList(0, lines));
                        instances.untilLedgersPass(lines == 0 ? 2 : 1);
                    }
                    list(stage.folder(), listed);
                    // The others may be followed before the last line is.
                    awaitStored(LAST::equals);
                }));
        edits.put("list shrinks and grows", () -> {
            Runnable grow = differ(stage.folder());
            hold();
            grow.run();
        });
        edits.put(
                "list cut in mid-line",
                () -> instances.whileNoneStarts(() -> {
                    stage.folder()
                            .write(LIST, listed.get(0) + "\n" + listed.get(1).substring(0, 30));
                    instances.untilLedgersPass(2);
                    list(stage.folder(), listed);
                }));
        edits.put(SWAP, this::swap);
        return edits;
    }

    @Override
    Runnable differ(Folder replica) {
        List<String> kept = listed.stream()
                .filter(wallet -> !wallet.equals(LAST) && random.nextBoolean())
                .toList();
        long from = firstUnread();
        list(replica, kept);
        return () -> {
            list(replica, listed);
            returned(wallet -> !kept.contains(wallet), from);
        };
    }

    private void swap() {
        // What is still to be read late of an address that leaves for good is not promised.
        leavingFrom = instances.ask("the wallets' absences have been read", () -> {
            JsonNode purse = stage.api().contract(name);
            return purse.path("ledger").isNumber() && Simulation.isWhole(purse)
                    ? purse.path("ledger").asLong()
                    : null;
        });
        listed = Stream.concat(Stream.of(JOINER), STAYING.stream()).toList();
        list(stage.folder(), listed);
        returned(JOINER::equals, 0);
        joinedBy = Instant.now();
        leftBy = freshLedger();
    }

    @Override
    Set<String> addresses(Placed event) {
        Payment payment = payments.get(amount(event));
        return Stream.of(payment.from(), payment.to())
                .filter(party -> !party.equals(STRANGER))
                .filter(party -> !party.equals(JOINER) || listed.contains(JOINER))
                .collect(Collectors.toSet());
    }

    @Override
    List<Placed> due(Set<String> stored) {
        return emitted.stream()
                .filter(one -> !addresses(one).isEmpty())
                .filter(one -> !addresses(one).contains(LEAVER)
                        || one.id().ledger() < leavingFrom
                        || (one.id().ledger() <= leftBy
                                && stored.contains(one.id().toString())))
                .toList();
    }

    /** A new address is announced from a minute before the edit. Its earlier payments are history. */
    @Override
    boolean maySkip(Placed event) {
        return addresses(event).equals(Set.of(JOINER)) && event.closedAt().isBefore(joinedBy.minusSeconds(60));
    }

    @Override
    Map<String, Long> sums(List<Placed> events) {
        Map<String, Long> sums = new HashMap<>();
        for (Placed event : events) {
            String payee = payments.get(amount(event)).to();
            addresses(event)
                    .forEach(wallet ->
                            sums.merge(wallet, wallet.equals(payee) ? amount(event) : -amount(event), Long::sum));
        }
        return sums;
    }

    @Override
    void check(Checks checks, List<JsonNode> stored, List<JsonNode> heard) {
        Map<String, String> got = new HashMap<>();
        stored.forEach(event ->
                got.put(event.path("id").asText(), event.at("/fields/direction").asText()));
        Map<String, String> wanted = emitted.stream()
                .filter(one -> got.containsKey(one.id().toString()))
                .collect(Collectors.toMap(one -> one.id().toString(), this::direction));
        checks.same(name + " directions", got, wanted);
    }

    private String direction(Placed event) {
        Set<String> wallets = addresses(event);
        return wallets.size() == 2
                ? "internal"
                : wallets.contains(payments.get(amount(event)).to()) ? "in" : "out";
    }
}
