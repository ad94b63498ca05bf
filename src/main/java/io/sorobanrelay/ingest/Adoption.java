package io.sorobanrelay.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Json;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.StorageSettings;
import io.sorobanrelay.contract.Followed;
import io.sorobanrelay.contract.Watchlist;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.ops.AuditKind;
import io.sorobanrelay.ops.Ops;
import io.sorobanrelay.store.ContractState;
import io.sorobanrelay.store.ContractTable;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Letter;
import io.sorobanrelay.store.OutboxTable;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.telegram.MarkdownV2;
import io.sorobanrelay.telegram.TelegramHtml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes over the Mimir bot's position and unsent messages, once for each database. */
final class Adoption {
    private static final Logger LOG = LoggerFactory.getLogger(Adoption.class);
    private static final int MAX_BYTES = 64 << 20;

    private final Config config;
    private final Watchlist watchlist;
    private final Ops ops;
    private boolean tookLetters;

    Adoption(Config config, Watchlist watchlist, Ops ops) {
        this.config = config;
        this.watchlist = watchlist;
        this.ops = ops;
    }

    void adopt(Sql transaction) {
        if (!ControlTable.hasAdopted(transaction)) {
            boolean tookCursors = cursors(transaction, StorageSettings.cursorFile(config));
            // Without Mimir the files wait, in case it is turned on later.
            if (tookCursors || watchlist.has(Followed.Role.MIMIR)) {
                letters(transaction, StorageSettings.deadLetterFile(config));
                ControlTable.markAdopted(transaction);
            }
        }
    }

    /** Should the bot take over again, it must not send these a second time. */
    void committed() {
        if (tookLetters) {
            setAside(StorageSettings.deadLetterFile(config), ".adopted.");
        }
    }

    private boolean cursors(Sql transaction, Path file) {
        if (!Files.exists(file)) {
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
        Set<String> placed = ContractTable.all(transaction).keySet();
        List<ContractState> states = new ArrayList<>();
        cursors.targets()
                .forEach((source, target) -> watchlist
                        .find(source)
                        .filter(contract ->
                                target.position() != null && target.isFor(contract) && !placed.contains(contract.id()))
                        .ifPresent(contract -> {
                            states.add(target.toState(contract.id()));
                            LOG.info("{}: adopted the position in {}", contract.source(), file);
                        }));
        transaction.write(ContractTable.save(transaction.dialect(), states));
        return !states.isEmpty();
    }

    private void letters(Sql transaction, Path file) {
        if (!Files.exists(file)) {
            return;
        }
        JsonNode json = Json.parseOrMissing(TextFiles.bytes(file, MAX_BYTES));
        if (json.path("version").asInt() != 1 || !json.path("entries").isArray()) {
            LOG.warn("{} is not a version 1 dead-letter file. It is kept as {}", file, setAside(file, ".corrupt."));
            return;
        }
        List<Letter> letters = new ArrayList<>();
        int left = 0;
        for (JsonNode entry : json.path("entries")) {
            List<Letter> made = watchlist
                    .find(entry.path("source").asText())
                    .map(contract -> letters(contract, entry))
                    .orElse(List.of());
            letters.addAll(made);
            left += made.isEmpty() ? 1 : 0;
        }
        transaction.write(OutboxTable.enqueue(transaction.dialect(), letters, ops.now()));
        tookLetters = !letters.isEmpty();
        if (!json.path("entries").isEmpty()) {
            LOG.info(
                    "queued {} from {}; entries left for want of a text or a chat: {}",
                    Text.count(letters.size(), "message"),
                    file,
                    left);
        }
    }

    private static List<Letter> letters(Followed contract, JsonNode entry) {
        String text = entry.path("text").asText("").replace('\0', ' ');
        List<String> parts = text.isBlank() ? List.of() : TelegramHtml.split(MarkdownV2.toHtml(text));
        return contract.configured().stream()
                .filter(Destination::isChat)
                .flatMap(chat -> parts.stream()
                        .map(part -> new Letter(
                                chat.key(),
                                contract.id(),
                                Text.brief(entry.path("id").asText(), 200),
                                Text.brief(entry.path("eventName").asText("?"), 64),
                                entry.path("ledger").asLong(),
                                null,
                                part,
                                null,
                                false)))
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
