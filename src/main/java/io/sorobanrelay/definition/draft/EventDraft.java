package io.sorobanrelay.definition.draft;

import io.sorobanrelay.definition.draft.Shape.Part;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.platform.common.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One event of a draft.
 *
 * @param wishes for its key, the best first
 * @param comment where it comes from, and what in it is a guess
 */
record EventDraft(
        List<String> wishes,
        List<String> match,
        List<Part> topics,
        EventSchema.Shape value,
        List<Part> fields,
        String comment) {
    private static final List<String> SUBJECTS =
            List.of("user", "account", "owner", "depositor", "from", "to", "sender");

    /** Whether a file can give this text as a topic to match. Its values are stripped, and cannot be blank. */
    static boolean isMatchable(String topic) {
        return !topic.isEmpty() && topic.length() <= 64 && Text.oneLine(topic).equals(topic);
    }

    /** A first topic such as {@code SoroswapRouter} names the contract, and not the event. */
    static boolean beginsWithContract(List<String> match) {
        return match.size() > 1 && Character.isUpperCase(match.get(0).charAt(0));
    }

    static List<String> keysFor(List<String> match) {
        String whole = match.isEmpty() ? "unnamed" : String.join(" ", match);
        return beginsWithContract(match)
                ? List.of(String.join(" ", match.subList(1, match.size())), whole)
                : List.of(whole);
    }

    Optional<String> subject() {
        return SUBJECTS.stream()
                .filter(name -> Stream.concat(topics.stream(), fields.stream())
                        .anyMatch(part ->
                                part.name().equals(name) && part.shape().wire().equals("address")))
                .findFirst();
    }
}
