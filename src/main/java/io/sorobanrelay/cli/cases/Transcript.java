package io.sorobanrelay.cli.cases;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.config.YamlNode;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import java.util.List;

/** A chat that hears every definition and every alert. Nothing is ever sent, so its messages stay in the outbox to be read. */
final class Transcript implements Sender {
    private static final String KEY = "transcript:all";

    /** In the order queued. */
    static List<Row> messages(Sql sql) {
        return sql.read(Query.of("select * from outbox where destination = ? order by id", KEY));
    }

    /** As a reader sees them. */
    static List<String> texts(Sql sql) {
        return messages(sql).stream()
                .map(row -> TelegramHtml.visibleText(row.text("body")).replace("\u2060", ""))
                .toList();
    }

    @Override
    public String scheme() {
        return "transcript";
    }

    @Override
    public List<String> keys() {
        return List.of();
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return List.of();
    }

    @Override
    public List<Destination> forEveryWatch() {
        return List.of(new Destination(this, "all"));
    }

    @Override
    public boolean isChat() {
        return true;
    }

    @Override
    public void send(Parcel parcel) {
        throw new UnsupportedOperationException("a case has no lanes");
    }
}
