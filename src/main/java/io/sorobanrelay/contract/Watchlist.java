package io.sorobanrelay.contract;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.config.ChainSettings;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.OpsSettings;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.TelegramSettings;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.store.ContractProgress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contracts that the settings ask for.
 *
 * @param notes what was left off and why, for the log
 * @param problems what stops the service from starting; tools that send nothing may ignore them
 */
public record Watchlist(List<Followed> contracts, List<String> notes, List<String> problems) {
    private record MimirContract(
            String source, Setting<String> id, Setting<List<String>> chats, Setting<Boolean> announced) {}

    private static final List<MimirContract> MIMIR = List.of(
            new MimirContract(
                    "market",
                    ChainSettings.MARKET_CONTRACT_ID,
                    TelegramSettings.MARKET_CHATS,
                    TelegramSettings.NOTIFY_MARKET),
            new MimirContract(
                    "squad",
                    ChainSettings.SQUAD_CONTRACT_ID,
                    TelegramSettings.SQUAD_CHATS,
                    TelegramSettings.NOTIFY_SQUAD));

    /** What the service runs. */
    public static Watchlist forService(Config config) {
        return new Builder(config).build(true);
    }

    /** Every contract that the settings name, whether or not the service could announce it. */
    public static Watchlist forTool(Config config) {
        return new Builder(config).build(false);
    }

    /** By its short name, its definition's name or its id. */
    public Optional<Followed> find(String name) {
        return contracts.stream()
                .filter(contract -> Stream.of(
                                contract.source(), contract.definition().name(), contract.id())
                        .anyMatch(name.strip()::equalsIgnoreCase))
                .findFirst();
    }

    public Optional<Followed> streams() {
        return contracts.stream()
                .filter(contract -> contract.role() == Followed.Role.STREAM)
                .findFirst();
    }

    /** The contract that single figures of lag are about: the stream contract, or else the one furthest behind. */
    public Optional<ContractProgress> lead(Map<String, ContractProgress> progress) {
        return streams().map(List::of).orElse(contracts).stream()
                .map(contract -> progress.get(contract.id()))
                .filter(Objects::nonNull)
                .max(Comparator.comparing(
                        known -> requireNonNullElse(known.state().scanLag(), Long.MAX_VALUE)));
    }

    public boolean has(Followed.Role role) {
        return contracts.stream().anyMatch(contract -> contract.role() == role);
    }

    /** A contract with no definition, which is stored and never announced. */
    public static Followed storedOnly(String id, @Nullable Long startLedger) {
        return new Followed(id, id, Followed.Role.OTHER, Definition.none(id), List.of(), List.of(), startLedger);
    }

    private static final class Builder {
        private final Config config;
        private final Map<String, Followed> contracts = new LinkedHashMap<>();
        private final List<String> notes = new ArrayList<>();
        private final Set<String> problems = new LinkedHashSet<>();

        Builder(Config config) {
            this.config = config;
        }

        Watchlist build(boolean forService) {
            boolean others =
                    config.isSet(ChainSettings.WATCH_CONTRACT_IDS) || config.isSet(ChainSettings.STREAM_CONTRACT_ID);
            boolean mimir = MIMIR.stream().anyMatch(contract -> config.isSet(contract.id()));
            boolean mimirChat = config.isSet(TelegramSettings.CHATS)
                    || MIMIR.stream().anyMatch(contract -> config.isSet(contract.chats()));
            // The template ships Mimir's ids, and must also serve people who came for something else.
            if (forService && mimir && others && !mimirChat && config.get(TelegramSettings.NOTIFY_ENABLED)) {
                notes.add(
                        "Mimir is off: it needs BOT_TOKEN and TELEGRAM_CHAT_ID, or NOTIFY_ENABLED=false to store its events only");
            } else {
                MIMIR.forEach(this::addMimir);
            }
            long start = config.get(ChainSettings.START_LEDGER);
            config.find(ChainSettings.STREAM_CONTRACT_ID).ifPresent(id -> addStreams(id, start > 0 ? start : null));
            config.list(ChainSettings.WATCH_CONTRACT_IDS)
                    .forEach(id -> contracts.putIfAbsent(id, storedOnly(id, start > 0 ? start : null)));
            if (contracts.isEmpty() && !mimir && !others) {
                problems.add(
                        "there is nothing to watch: set MARKET_CONTRACT_ID, SQUAD_CONTRACT_ID, STREAM_CONTRACT_ID or WATCH_CONTRACT_IDS"
                                + " in the environment or in a .env in the working directory (see .env.example)");
            }
            return new Watchlist(List.copyOf(contracts.values()), notes, List.copyOf(problems));
        }

        private void addMimir(MimirContract mimir) {
            if (!config.isSet(mimir.id())) {
                return;
            }
            Setting<List<String>> chatSetting = config.isSet(mimir.chats()) ? mimir.chats() : TelegramSettings.CHATS;
            List<Destination> chats =
                    config.list(chatSetting).stream().map(Destination::chat).toList();
            boolean announced = config.get(TelegramSettings.NOTIFY_ENABLED) && config.get(mimir.announced());
            if (announced && !OpsSettings.servesOnly(config)) {
                requireToken();
                if (chats.isEmpty() && !config.isInvalid(chatSetting)) {
                    problems.add("TELEGRAM_CHAT_ID is required: the chat or channel to announce in");
                }
            }
            config.find(mimir.id())
                    .ifPresent(id -> add(new Followed(
                            id,
                            mimir.source(),
                            Followed.Role.MIMIR,
                            Definition.builtIn("mimir-" + mimir.source()),
                            chats,
                            announced ? chats : List.of(),
                            null)));
        }

        private void addStreams(String id, @Nullable Long start) {
            List<Destination> chats = config.list(TelegramSettings.STREAM_CHATS).stream()
                    .map(Destination::chat)
                    .toList();
            boolean announced = config.get(TelegramSettings.NOTIFY_ENABLED) && !chats.isEmpty();
            if (announced) {
                requireToken();
            }
            add(new Followed(
                    id,
                    "stream",
                    Followed.Role.STREAM,
                    Definition.builtIn("tricklepay-stream"),
                    chats,
                    announced ? chats : List.of(),
                    start));
        }

        private void requireToken() {
            if (!OpsSettings.servesOnly(config) && !config.isSet(TelegramSettings.BOT_TOKEN)) {
                problems.add(
                        "BOT_TOKEN is required: the token from @BotFather (or set NOTIFY_ENABLED=false to store events only)");
            }
        }

        private void add(Followed contract) {
            Followed other = contracts.putIfAbsent(contract.id(), contract);
            if (other != null) {
                problems.add(other.definition().name() + " and "
                        + contract.definition().name() + " have the same contract id");
            }
        }
    }
}
