package io.sorobanrelay.delivery.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.store.ControlTable;
import io.sorobanrelay.platform.store.Database;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Messages for followers. A page queues each once, and the copies are made afterwards in short transactions, so that the number of
 * followers never holds up a page.
 *
 * @param allowed the ids and names of the only chats that may follow; none allows all
 */
public record FollowerMail(Database database, List<String> allowed, Lanes lanes, LongSupplier epoch) {
    private static final int COPIES_AT_ONCE = 1000;
    private static final int BATCHES_IN_A_TURN = 100;
    private static final String LETTER =
            "watch, contract_id, event_id, event_name, ledger, closed_at, body, link, silent, queued_at";

    /** @param told the keys of followers that need no copy */
    public static Query enqueue(OutboxMessage message, List<String> targets, List<String> told, Instant now) {
        return Query.of(
                "insert into follower_mail (targets, told, " + LETTER
                        + ") values (?, ?, ?, ?, ?, ?, ?, cast(? as bigint), ?, ?, ?, ?)",
                Json.MAPPER.valueToTree(targets).toString(),
                Json.MAPPER.valueToTree(told).toString(),
                message.watchId(),
                message.contractId(),
                message.eventId(),
                message.eventName(),
                message.ledger(),
                message.closedAt(),
                message.body(),
                message.link(),
                message.silent(),
                now);
    }

    public void copy() {
        for (int batch = 0;
                batch < BATCHES_IN_A_TURN
                        && lanes.isOpen()
                        && !database.read(first()).isEmpty();
                batch++) {
            database.transaction(this::copySome).forEach(lanes::wake);
        }
    }

    private static Query first() {
        return Query.of("select id, targets, told, copied from follower_mail order by id limit 1");
    }

    private List<String> copySome(Sql sql) {
        ControlTable.lockAsLeader(sql, epoch.getAsLong());
        List<String> chats = new ArrayList<>();
        for (Row mail : sql.read(first())) {
            Where who = FollowTable.following(list(mail.text("targets")), allowed)
                    .and("destination > ?", mail.text("copied"));
            list(mail.text("told")).forEach(destination -> who.and("destination <> ?", destination));
            String copy = "insert into outbox (destination, " + LETTER + ") select destination, " + LETTER
                    + " from follower_mail, (select distinct destination from follows";
            sql.write(who.query(
                            copy,
                            "order by destination limit ?) as chats where id = ? returning destination",
                            COPIES_AT_ONCE,
                            mail.number("id")))
                    .forEach(row -> chats.add(row.text("destination")));
            sql.write(
                    chats.size() < COPIES_AT_ONCE
                            ? Query.of("delete from follower_mail where id = ?", mail.number("id"))
                            : Query.of(
                                    "update follower_mail set copied = ? where id = ?",
                                    Collections.max(chats),
                                    mail.number("id")));
        }
        return chats;
    }

    private static List<String> list(String json) {
        return Json.parseOrMissing(json.getBytes(UTF_8))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }
}
