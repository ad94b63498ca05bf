package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;
import org.apache.camel.CamelContext;

/** One kind of destination. The outbox keeps the order, retries and dead letters; a sender only says how a send went. */
public interface Sender {
    /** Begins its destinations' keys in the outbox, so it never changes. */
    String scheme();

    /** The keys that an entry under {@code destinations} may have. An entry that has the first key belongs to this sender. */
    List<String> keys();

    /** Reads such an entry. An address is stored and logged, so the sender keeps to itself whatever is secret. */
    List<Destination> parse(YamlNode entry);

    /** @throws SendException with whose fault it is */
    void send(Parcel parcel);

    /** Those that the settings give to every watch. */
    default List<Destination> forEveryWatch() {
        return List.of();
    }

    /** A chat gets an alert's text, in Telegram HTML, and is subject to categories. Any other kind gets the event's JSON. */
    default boolean isChat() {
        return false;
    }

    /** The message bodies for a text. The bodies are what is queued, so a later edit does not reword a waiting message. */
    default List<String> format(String text) {
        return List.of(text);
    }

    /** The same, for a sender that needs more than the text. */
    default List<String> format(Notice notice) {
        return format(notice.text());
    }

    /** True for a chat that keeps an incident open until it is told of its end. It hears of every row, and gets no summary. */
    default boolean keepsIncidents() {
        return false;
    }

    /** Before anything is sent, for a sender that uses one of Camel's components. */
    default void open(CamelContext camel) {}

    /** Once nothing more is to be sent. */
    default void close() {}

    /** False for one that is switched off, and so gets no new mail. */
    default boolean isOn(String address) {
        return true;
    }

    /** False if the present settings lack what this address needs. Its messages then wait. */
    default boolean reaches(String address) {
        return isOn(address);
    }

    /** As logs and reports may show it. */
    default String label(String address) {
        return scheme() + " " + address;
    }

    /** Mistakes in the settings that would stop messages to these destinations. */
    default List<String> problems(List<Destination> used) {
        return List.of();
    }

    /** Takes them into use: at the start, and after each edit of the definitions. */
    default void use(List<Destination> used) {}

    /**
     * True for the chats of followers, which strangers add by the thousand. They are reported as one destination, and a chat
     * that refuses its mail is forgotten.
     */
    default boolean isForFollowers() {
        return false;
    }

    default Pace pace() {
        return Pace.NONE;
    }
}
