package io.sorobanrelay.alert;

import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.stellar.ScVal.ScText;
import java.util.List;
import java.util.Locale;

/**
 * Keeps one kind of event out of chats unless a text field of it has a chosen value. Programs still get it.
 *
 * @param chosen in lower case; none chooses all
 * @param setting where they are chosen
 */
public record Category(String event, String field, List<String> chosen, String setting) {
    public static final Category ANY = new Category("", "", List.of(), "");

    public boolean admits(DecodedEvent decoded) {
        return chosen.isEmpty()
                || !event.equals(decoded.name())
                || !(decoded.reading() instanceof DecodedEvent.Matched matched
                        && matched.fields().get(field) instanceof ScText text)
                || chosen.contains(text.value().strip().toLowerCase(Locale.ROOT));
    }
}
