package io.sorobanrelay.plugin.mimir;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.chain.EventId;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Watch;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxMessage;
import io.sorobanrelay.delivery.outbox.OutboxTable;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.ingest.watch.StoredWatch;
import io.sorobanrelay.ingest.watch.WatchTable;
import io.sorobanrelay.platform.common.Causes;
import io.sorobanrelay.platform.common.Json;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.common.TextFiles;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.ops.AuditKind;
import io.sorobanrelay.platform.ops.Ops;
import io.sorobanrelay.platform.store.Locked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes over the Mimir bot's position and unsent messages: at the first switch, and again if the bot has run since. The
 * cursor file is left for the bot, so a note beside the database says which version of it has been used.
 */
public final class MimirImport {
    private static final Logger LOG = LoggerFactory.getLogger(MimirImport.class);
    private static final int MAX_BYTES = 64 << 20;

    /** A cursor this far past the tip is from before a network reset. */
    private static final int OTHER_CHAIN_LEDGERS = 1000;

    private final Config config;
    private final Catalog catalog;
    private final List<Watch> own;
    private final Ops ops;
    private boolean tookLetters;
    private @Nullable String usedDigest;

    /** @param own Mimir's watches; none while it is off */
    MimirImport(Config config, Catalog catalog, List<Watch> own, Ops ops) {
        this.own = own;
        this.config = config;
        this.catalog = catalog;
        this.ops = ops;
    }

    /** Gives what is left to do once the transaction has committed. */
    Runnable adopt(Locked transaction, long tip) {
        boolean first = !MimirTables.hasAdopted(transaction);
        boolean mimir = !own.isEmpty();
        boolean tookCursors =
                (first || mimir) && cursors(transaction, MimirSettings.CURSOR_FILE.in(config), first, tip);
        // Without Mimir the files wait, in case it is turned on later.
        if (tookCursors || (first && mimir)) {
            messages(transaction, MimirSettings.DEAD_LETTER_FILE.in(config));
            transaction.write(MimirTables.markAdopted());
        }
        return this::committed;
    }

    private void committed() {
        if (usedDigest != null) {
            try {
                TextFiles.replace(note(), usedDigest + "\n");
            } catch (IOException e) {
                LOG.warn(
                        "cannot write {}, so a new database would adopt the same cursor again: {}",
                        note(),
                        Causes.describe(e));
            }
        }
        // Should the bot take over again, it must not send these a second time.
        if (tookLetters) {
            setAside(MimirSettings.DEAD_LETTER_FILE.in(config), ".adopted.");
        }
    }

    private Path note() {
        return config.dataDir().resolve("cursor.adopted");
    }

    /** Says whether the file had anything that the database lacked. */
    private boolean cursors(Locked transaction, Path file, boolean first, long tip) {
        if (!Files.exists(file)) {
            return false;
        }
        String digest = DigestUtils.sha256Hex(TextFiles.bytes(file, MAX_BYTES));
        if (Files.exists(note()) && TextFiles.read(note(), MAX_BYTES).strip().equals(digest)) {
            if (first) {
                LOG.warn(
                        "{} is passed over: an earlier database went on from it, so all since would be posted again."
                                + " `./relay cursor restore --force --from` takes it anyway",
                        file);
            }
            return false;
        }
        CursorFile cursors;
        try {
            cursors = CursorFile.read(file);
        } catch (IllegalArgumentException e) {
            LOG.warn(
                    "{} cannot be adopted: {}. It is kept as {}, and its contracts start cold",
                    file,
                    e.getMessage(),
                    setAside(file, ".corrupt."));
            ops.audit().record(AuditKind.STALE_CURSOR, null, "CURSOR_FILE was quarantined: " + e.getMessage());
            return false;
        }
        Set<String> placed = WatchTable.all(transaction).keySet();
        boolean took = false;
        for (var entry : cursors.targets().entrySet()) {
            CursorFile.Target target = entry.getValue();
            Watch contract = catalog.find(entry.getKey()).filter(target::isFor).orElse(null);
            if (contract == null || target.position() == null) {
                continue;
            }
            if (first && !placed.contains(contract.key())) {
                WatchTable.put(transaction, target.toState(contract.key()));
                LOG.info("{}: adopted the position in {}", contract.source(), file);
                took = true;
                usedDigest = digest;
            } else if (placed.contains(contract.key()) && own.contains(contract) && target.contractId() == null) {
                took |= catchUp(transaction, contract, target, tip);
                usedDigest = digest;
            }
        }
        return took;
    }

    /** What the bot posted is still read and stored, and sent to webhooks, but chats do not hear it again. */
    private boolean catchUp(Locked transaction, Watch contract, CursorFile.Target target, long tip) {
        EventId told = MimirTables.toldThrough(transaction).get(contract.key());
        EventId cursor = Stream.of(requireNonNull(target.position()).readThrough(), target.announcedThrough())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (cursor == null || cursor.ledger() > tip + OTHER_CHAIN_LEDGERS || (told != null && !cursor.isAfter(told))) {
            return false;
        }
        transaction.write(MimirTables.markTold(contract.key(), cursor));
        StoredWatch row = WatchTable.find(transaction, contract.key()).orElseThrow();
        chats(contract).forEach(chat -> transaction.write(OutboxTable.sentElsewhere(row.id(), chat.key(), cursor)));
        EventId read = row.state().position().readThrough();
        boolean ahead = read != null && cursor.isAfter(read);
        if (ahead) {
            LOG.info(
                    "{}: the bot has run since; what it posted, through ledger {}, is stored and not posted again",
                    contract.source(),
                    cursor.ledger());
        }
        return ahead;
    }

    private void messages(Locked transaction, Path file) {
        if (!Files.exists(file)) {
            return;
        }
        JsonNode json = Json.parseOrMissing(TextFiles.bytes(file, MAX_BYTES));
        if (json.path("version").asInt() != 1 || !json.path("entries").isArray()) {
            LOG.warn("{} is not a version 1 dead-letter file. It is kept as {}", file, setAside(file, ".corrupt."));
            return;
        }
        List<OutboxMessage> messages = new ArrayList<>();
        Map<String, Long> ids = WatchTable.ids(transaction);
        int left = 0;
        for (JsonNode entry : json.path("entries")) {
            List<OutboxMessage> made = catalog.find(entry.path("source").asText())
                    .map(contract -> messages(contract, ids.getOrDefault(contract.key(), 0L), entry))
                    .orElse(List.of());
            messages.addAll(made);
            left += made.isEmpty() ? 1 : 0;
        }
        transaction.write(OutboxTable.enqueue(transaction.dialect(), messages, ops.now()));
        tookLetters = !messages.isEmpty();
        if (!json.path("entries").isEmpty()) {
            LOG.info(
                    "queued {} from {}; entries left for want of a text or a chat: {}",
                    Text.count(messages.size(), "message"),
                    file,
                    left);
        }
    }

    private Stream<Destination> chats(Watch contract) {
        return catalog.alerting(contract.key()).configured().stream().filter(Destination::isChat);
    }

    private List<OutboxMessage> messages(Watch contract, long watchId, JsonNode entry) {
        String text = entry.path("text").asText("").replace('\0', ' ');
        List<String> parts = text.isBlank() ? List.of() : TelegramHtml.split(MarkdownV2.toHtml(text));
        String id = Text.brief(entry.path("id").asText(), 200);
        String name = Text.brief(entry.path("eventName").asText("?"), 64);
        long ledger = entry.path("ledger").asLong();
        return chats(contract)
                .flatMap(chat -> parts.stream()
                        .map(part -> new OutboxMessage(
                                chat.key(), watchId, contract.key(), id, name, ledger, null, part, null, false, "")))
                .toList();
    }

    private Path setAside(Path file, String suffix) {
        try {
            return Files.move(file, file.resolveSibling(file.getFileName() + suffix + CursorFile.stamp(ops.now())));
        } catch (IOException e) {
            LOG.warn("cannot rename {}: {}", file, Causes.describe(e));
            return file;
        }
    }
}
