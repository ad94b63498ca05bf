package io.sorobanrelay.delivery.outbox;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.platform.common.Lists;
import io.sorobanrelay.platform.store.Query;
import io.sorobanrelay.platform.store.Row;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.Where;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What chats have asked to be told of. A chat's id is a number, as Telegram gives it in an update. */
public final class FollowTable {
    private static final int BATCH = 5000;

    private FollowTable() {}

    /** By target, as each was given. */
    public static Map<String, String> of(Sql sql, String chat) {
        Map<String, String> all = new LinkedHashMap<>();
        sql.read(Query.of("select target, shown from follows where chat = ? order by target", chat))
                .forEach(row -> all.put(row.text("target"), row.text("shown")));
        return all;
    }

    public static Query add(String target, String shown, String chat, String username, Destination to) {
        return Query.of(
                """
                insert into follows (target, chat, username, destination, shown) values (?, ?, ?, ?, ?)
                on conflict (target, chat) do update set username = excluded.username, destination = excluded.destination""", target, chat, username.isEmpty() ? "" : "@" + username.toLowerCase(Locale.ROOT), to.key(), shown);
    }

    public static Query remove(String chat, String target) {
        return Query.of("delete from follows where chat = ? and target = ?", chat, target);
    }

    public static Query removeAll(String chat) {
        return Query.of("delete from follows where chat = ? returning destination", chat);
    }

    /** A group has become a supergroup, whose commands come under its new id. */
    static Query moved(String chat, Destination to) {
        return Query.of(
                "update follows set chat = ?, destination = ? where chat = ? and target not in (select target from follows where chat = ?)",
                to.address(),
                to.key(),
                chat,
                to.address());
    }

    /** Those of the targets that any chat follows. */
    public static Set<String> followed(Sql sql, List<String> targets) {
        Set<String> found = new HashSet<>();
        for (List<String> some : Lists.batches(targets, BATCH)) {
            sql.read(Query.with(
                            "select distinct target from follows where target in (" + Query.marks(some.size()) + ")",
                            some))
                    .forEach(row -> found.add(row.text("target")));
        }
        return found;
    }

    /** @param allowed chats' ids and names; none allows all */
    static Where following(List<String> targets, List<String> allowed) {
        Where where = new Where().in("target", targets);
        if (!allowed.isEmpty()) {
            String marks = Query.marks(allowed.size());
            where.and(
                    "(chat in (" + marks + ") or username in (" + marks + "))",
                    Stream.concat(allowed.stream(), allowed.stream().map(chat -> chat.toLowerCase(Locale.ROOT)))
                            .toArray());
        }
        return where;
    }

    /** Replaces the start of the targets that have it. */
    public static void retarget(Sql sql, String prefix, String replacement) {
        for (Row row :
                sql.read(Query.of("select * from follows where substr(target, 1, ?) = ?", prefix.length(), prefix))) {
            String target = replacement + row.text("target").substring(prefix.length());
            sql.write(remove(row.text("chat"), row.text("target")));
            sql.write(Query.of(
                    "insert into follows (target, chat, username, destination, shown) values (?, ?, ?, ?, ?) on conflict do nothing",
                    target,
                    row.text("chat"),
                    row.text("username"),
                    row.text("destination"),
                    target));
        }
    }
}
