package io.sorobanrelay.definition.draft;

import static io.sorobanrelay.chain.observed.Observed.Durability.PERSISTENT;
import static io.sorobanrelay.chain.observed.Observed.Durability.TEMPORARY;

import io.sorobanrelay.chain.observed.Observed;
import io.sorobanrelay.chain.spec.Spec;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells by their names which of a contract's keys and functions decide who controls it. */
final class Guard {
    private static final Pattern KEYS = Pattern.compile(
            "admin|owner|controller|govern|manager|operator|authority|guardian|setter|signer|paus|freez|frozen|kill|halt|emergency|wasm|config|status");
    private static final Pattern PENDING = Pattern.compile("pending|prop|future");
    private static final Pattern READS = Pattern.compile(
            "(get|query|has|is|estimate|simulate|read|view|preview)_.*|.*_of|admin|owner|paused|role_admin|name|symbol|decimals|balance|allowance|total_supply|version");
    private static final Pattern PRIVILEGED = Pattern.compile(
            "(.*_)?(admin|owner|ownership|role|controller|wasm|upgrade|migrate|(un)?pause|(un)?freeze|(un)?kill|halt|resume|emergency|clawback|blacklist|init|initialize)(_.*)?");

    /** Privileged too, unless the contract's everyday work consists of it. */
    private static final Pattern SETS = Pattern.compile(
            "(?!set_prices?$)(.*_)?(set|update|change|config|configure|mint|(add|remove)_assets?)(_.*)?");

    private static final int CALLS_OF_EVERYDAY_WORK = 3;

    /** Where the common libraries keep what a function writes. A flag that has never been set is not on the chain yet. */
    private static final Map<String, List<EntryDraft>> USUAL = Map.of(
            "pause", List.of(usual("Paused", Observed.Durability.INSTANCE)),
            "set_admin", List.of(usual("Admin", Observed.Durability.INSTANCE)),
            "propose_admin", List.of(usual("Admin", Observed.Durability.INSTANCE), usual("PropAdmin", TEMPORARY)),
            "transfer_ownership",
                    List.of(usual("Owner", Observed.Durability.INSTANCE), usual("PendingOwner", TEMPORARY)),
            "transfer_admin_role",
                    List.of(usual("Admin", Observed.Durability.INSTANCE), usual("PendingAdmin", TEMPORARY)),
            "grant_role",
                    List.of(new EntryDraft(
                            "HasRole", PERSISTENT, "[HasRole, {account: address}, {role: symbol}]", true, null, "")));

    /** A Stellar asset has no spec to list them. */
    static final List<String> OF_AN_ASSET = List.of("set_admin", "set_authorized", "mint", "clawback");

    private Guard() {}

    private static EntryDraft usual(String symbol, Observed.Durability durability) {
        return EntryDraft.of(
                symbol, durability, "Not on the chain now. This is where contracts with such functions keep it.");
    }

    static boolean onlyReads(String function) {
        return READS.matcher(function).matches();
    }

    /** @param recentCalls how often it was called in the ledgers that were sampled */
    static boolean isPrivileged(String function, List<Shape.Part> arguments, long recentCalls) {
        String name = Names.snake(function);
        return !onlyReads(name)
                && (PRIVILEGED.matcher(name).matches()
                        || arguments.stream()
                                .anyMatch(argument -> argument.name().matches("(new_)?(admin|wasm_hash)"))
                        || (SETS.matcher(name).matches() && recentCalls < CALLS_OF_EVERYDAY_WORK));
    }

    /** Any address that an instance holds is one that the contract trusts. */
    static boolean watches(EntryDraft entry) {
        return entry.varies()
                ? entry.word().equals("HasRole")
                : names(entry.word())
                        || (entry.durability() == Observed.Durability.INSTANCE
                                && entry.value() != null
                                && entry.value().wire().equals("address"));
    }

    private static boolean names(String key) {
        return KEYS.matcher(key.toLowerCase(Locale.ROOT)).find();
    }

    /** The keys that the contract may have, by its functions and by the enums in its spec. */
    static List<EntryDraft> expected(Spec spec) {
        Stream<EntryDraft> usual = spec.functions().keySet().stream()
                .flatMap(function -> USUAL.getOrDefault(function, List.of()).stream());
        Stream<EntryDraft> declared = spec.unions().entrySet().stream()
                .filter(union -> Names.snake(union.getKey()).matches(".*keys?(_.*)?"))
                .flatMap(union -> union.getValue().stream())
                .filter(key -> key.matches("[A-Za-z]\\w{0,31}") && names(key))
                .map(key -> EntryDraft.of(
                        key,
                        PENDING.matcher(key.toLowerCase(Locale.ROOT)).lookingAt()
                                ? TEMPORARY
                                : Observed.Durability.INSTANCE,
                        "The spec names this key. It is not on the chain now, so where it is kept is a guess."));
        Set<String> seen = new HashSet<>();
        return Stream.concat(usual, declared)
                .filter(entry -> seen.add(entry.word()))
                .limit(Shape.MAX_PARTS)
                .toList();
    }
}
