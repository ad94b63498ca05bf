package io.sorobanrelay.definition;

import java.util.List;
import java.util.function.Predicate;

/**
 * Whoever has asked for something, with the definitions that they may know of.
 *
 * @param catalog without the definitions and the errors that are hidden from them
 * @param hidesDefinitions whether any definition in force was left out
 * @param hears whether they are among those whom a definition alerts. Nobody else may learn that it is silenced
 */
public record Viewer(Role role, Catalog catalog, boolean hidesDefinitions, Predicate<Watch> hears) {
    private static final String REFUSED = "an edit is refused; only the operator can read why";

    public enum Role {
        OPERATOR,
        /** Sees every definition's events and tables, but not how the relay is run. */
        READER,
        /** Sees the public definitions. */
        STRANGER
    }

    public static Viewer operator(Catalog whole) {
        return new Viewer(Role.OPERATOR, whole, false, watch -> true);
    }

    public static Viewer of(Role role, Catalog whole) {
        return role == Role.OPERATOR
                ? operator(whole)
                : seeing(role, whole, watch -> role == Role.READER || watch.isPublic(), watch -> false);
    }

    /** A stranger who also knows of some private definitions, as a chat does of those that are announced in it. */
    public static Viewer strangerKnowing(Catalog whole, Predicate<Watch> known) {
        return seeing(Role.STRANGER, whole, known.or(Watch::isPublic), known);
    }

    private static Viewer seeing(Role role, Catalog whole, Predicate<Watch> visible, Predicate<Watch> hears) {
        Catalog part = whole.only(visible);
        // An error can quote any line of a file, and a file that was never in force may be meant as private.
        List<Catalog.Refusal> refusals = whole.refusals().stream()
                .filter(refusal ->
                        refusal.name() != null && part.find(refusal.name()).isPresent())
                .map(refusal -> new Catalog.Refusal(refusal.name(), REFUSED))
                .toList();
        return new Viewer(
                role,
                part.refusing(refusals),
                part.byKey().size() < whole.byKey().size(),
                hears);
    }

    public boolean isOperator() {
        return role == Role.OPERATOR;
    }

    public boolean sees(Watch watch) {
        return role != Role.STRANGER || catalog.byKey().containsKey(watch.key());
    }
}
