package io.sorobanrelay.serve.bot;

import io.sorobanrelay.alert.Followers;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.outbox.FollowTable;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.ChatUpdate;
import io.sorobanrelay.delivery.telegram.FollowerSender;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Sql;
import io.sorobanrelay.platform.store.StoreException;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code /follow}, {@code /following} and {@code /unfollow}. Each gives its reply, in Telegram HTML.
 *
 * @param vetted as in {@link Followers}
 */
public record FollowCommands(FollowerSender followers, boolean vetted, Supplier<Catalog> catalogs, Sql sql, Ops ops) {
    private static final Logger LOG = LoggerFactory.getLogger(FollowCommands.class);
    private static final int MAX_IN_A_CHAT = 50;
    private static final int MAX_SUBJECT_CHARS = 256;
    private static final String USAGE =
            "Give an address, as in <code>/follow G…</code>, or a contract's name and a subject, as in <code>/follow market:42</code>.";

    private record Target(String key, String shown) {}

    boolean isOn() {
        return followers.isOn("");
    }

    String follow(ChatUpdate update, String words) {
        return changing(update, () -> {
            Target target = target(words);
            Map<String, String> known = FollowTable.of(sql, update.chatId());
            if (known.size() >= MAX_IN_A_CHAT && !known.containsKey(target.key())) {
                return "This chat has " + MAX_IN_A_CHAT + " follows, which is the most. /unfollow one first.";
            }
            Long topic = update.topic();
            Destination to = new Destination(followers, update.chatId() + (topic == null ? "" : "/" + topic));
            sql.write(FollowTable.add(target.key(), target.shown(), update.chatId(), update.chatUsername(), to));
            return (known.containsKey(target.key()) ? "This chat already follows " : "This chat now follows ")
                    + code(target.shown()) + ".";
        });
    }

    String list(ChatUpdate update, String words) {
        return guarded(() -> {
            Collection<String> all = FollowTable.of(sql, update.chatId()).values();
            return all.isEmpty()
                    ? "This chat follows nothing. " + USAGE
                    : all.stream()
                            .map(FollowCommands::code)
                            .collect(Collectors.joining("\n", "This chat follows:\n", ""));
        });
    }

    String unfollow(ChatUpdate update, String words) {
        return changing(update, () -> {
            String given = clean(words);
            Map<String, String> known = FollowTable.of(sql, update.chatId());
            if (given.isEmpty() && known.size() > 1) {
                return "Give one that /following lists, or send <code>/unfollow all</code>.";
            }
            if (given.isEmpty() || given.equalsIgnoreCase("all")) {
                sql.write(FollowTable.removeAll(update.chatId())).stream()
                        .map(row -> row.text("destination"))
                        .distinct()
                        .flatMap(destination -> OutboxTable.discard(destination).stream())
                        .forEach(sql::write);
                return "This chat follows nothing now.";
            }
            // As it is listed, since its definition may be gone by now.
            Target target = known.entrySet().stream()
                    .filter(follow -> follow.getValue().equals(given))
                    .map(follow -> new Target(follow.getKey(), given))
                    .findFirst()
                    .orElseGet(() -> target(given));
            sql.write(FollowTable.remove(update.chatId(), target.key()));
            return (known.containsKey(target.key()) ? "This chat no longer follows " : "This chat was not following ")
                    + code(target.shown()) + ".";
        });
    }

    private String changing(ChatUpdate update, Supplier<String> change) {
        return guarded(
                () -> isInCharge(update) ? change.get() : "Only this group's admins can change what it follows.");
    }

    private boolean isInCharge(ChatUpdate update) {
        return update.isFromChatItself()
                || (!update.senderId().isEmpty()
                        && followers
                                .telegram()
                                .api()
                                .call(
                                        "getChatMember",
                                        Map.of(
                                                "chat_id",
                                                update.chatId(),
                                                "user_id",
                                                Long.parseLong(update.senderId())))
                                .path("status")
                                .asText()
                                .matches("creator|administrator"));
    }

    private String guarded(Supplier<String> command) {
        try {
            return command.get();
        } catch (IllegalArgumentException e) {
            return String.valueOf(e.getMessage());
        } catch (StoreException | SendException e) {
            ops.warnSampled(LOG, "follow", "a command about follows failed: " + ops.describe(e));
            return "That could not be done just now, and nothing has changed. Please send it again in a minute.";
        }
    }

    private static String clean(String words) {
        return Text.oneLine(words).replaceAll("\\p{Cf}", "").replaceAll("^\\h+|\\h+$", "");
    }

    /** @throws IllegalArgumentException with the reply */
    private Target target(String words) {
        String[] parts = clean(words).split(" *: *", 2);
        Catalog catalog = catalogs.get();
        List<Watch> open = catalog.watches().stream()
                .filter(watch -> (vetted || watch.isPublic()) && Followers.mayFollow(catalog.alerting(watch.key())))
                .toList();
        if (open.isEmpty()) {
            throw new IllegalArgumentException(
                    "No contract here can be followed, since no public one is announced in a chat.");
        }
        if (parts.length == 1) {
            String address = address(parts[0]);
            return new Target(Followers.ofAddress(address), address);
        }
        List<Watch> withSubjects =
                open.stream().filter(watch -> !subjectTypes(watch).isEmpty()).toList();
        Watch watch = catalog.find(parts[0])
                .filter(found -> withSubjects.stream().anyMatch(one -> one.key().equals(found.key())))
                .orElseThrow(() -> new IllegalArgumentException(
                        withSubjects.isEmpty()
                                ? "No contract here has subjects. Follow an address instead."
                                : withSubjects.stream()
                                        .map(one -> code(one.source()))
                                        .collect(Collectors.joining(
                                                ", ", "The contracts with subjects to follow are ", "."))));
        String subject = subject(parts[1], subjectTypes(watch));
        return new Target(Followers.ofSubject(watch.source(), subject), watch.source() + ":" + subject);
    }

    private static List<FieldType> subjectTypes(Watch watch) {
        return watch.schema().events().values().stream()
                .flatMap(event -> Optional.ofNullable(event.subject()).flatMap(event::field).stream())
                .map(Field::type)
                .toList();
    }

    /** As events have it. */
    private static String subject(String given, List<FieldType> types) {
        if (types.stream().allMatch(FieldType::isInteger)) {
            if (!given.matches("#?-?\\d{1,80}")) {
                throw new IllegalArgumentException("That contract's subjects are numbers. " + USAGE);
            }
            return new BigInteger(given.replace("#", "")).toString();
        }
        if (types.stream().allMatch(type -> type.wire().equals("address"))
                || StrKeys.isAddress(given.toUpperCase(Locale.ROOT))) {
            return address(given);
        }
        if (given.isEmpty() || given.length() > MAX_SUBJECT_CHARS) {
            throw new IllegalArgumentException(USAGE);
        }
        return types.stream().allMatch(type -> type.wire().equals("bytes")) ? given.toLowerCase(Locale.ROOT) : given;
    }

    /** No reply quotes it, since it may be a secret key. */
    private static String address(String given) {
        String upper = given.toUpperCase(Locale.ROOT);
        if (upper.matches("S[A-Z2-7]{55}")) {
            throw new IllegalArgumentException(
                    "That is a secret key. Delete your message and move your funds, and never send it to anyone. I need only the G address.");
        }
        if (!upper.matches("[GCMW]\\w{20,}")) {
            throw new IllegalArgumentException(USAGE);
        }
        if (!StrKeys.isAddress(upper)) {
            throw new IllegalArgumentException("That address has a wrong length or checksum, so it is mistyped.");
        }
        return upper;
    }

    private static String code(String text) {
        return "<code>" + TelegramHtml.escape(text) + "</code>";
    }
}
