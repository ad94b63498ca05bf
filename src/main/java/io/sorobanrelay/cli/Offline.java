package io.sorobanrelay.cli;

import io.sorobanrelay.app.Assembly;
import io.sorobanrelay.chain.rpc.RpcSettings;
import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.WatchSettings;
import io.sorobanrelay.definition.file.BuiltIn;
import io.sorobanrelay.definition.file.Definitions;
import io.sorobanrelay.delivery.oncall.EmailSender;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSender;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.StandIns;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The settings of a command that tries definitions, and must work on a machine that has none of the service's secrets. */
public final class Offline {
    private Offline() {}

    /** @param also the settings to keep beside those that say what is followed */
    public static Config of(Assembly assembly, Config given, List<Setting<?>> also) {
        Definitions definitions = assembly.definitions(given, ServiceClock.system());
        List<Setting<?>> kept = new ArrayList<>(also);
        kept.addAll(List.of(Config.DATA_DIR, WatchSettings.CONTRACTS_DIR.setting(), RpcSettings.NETWORK));
        definitions
                .builtIns()
                .forEach(builtIn -> Optional.ofNullable(builtIn.id()).ifPresent(kept::add));
        Config config = given.keepingOnly(kept)
                .with(TelegramSettings.BOT_TOKEN, TelegramSettings.MOCK_TOKEN)
                .with(TelegramSettings.CHATS, "1")
                .with(WebhookSender.SECRET, StandIns.secret(WebhookSender.SECRET.name()))
                .with(EmailSender.URL, "smtp://stand-in.invalid")
                .with(EmailSender.FROM, "relay@stand-in.invalid");
        for (BuiltIn builtIn : definitions.builtIns()) {
            Setting<String> id = builtIn.id();
            if (id != null
                    && !config.isSet(id)
                    && definitions.fileNamed(builtIn.name()).isPresent()) {
                config = config.with(id, StandIns.contractId(id.name()));
            }
        }
        return config.check();
    }

    /** The folder's definitions, unless any has a mistake. */
    public static Catalog catalog(Definitions definitions) {
        Path folder = WatchSettings.CONTRACTS_DIR.in(definitions.config());
        Catalog catalog = definitions.forTool();
        if (catalog.watches().isEmpty()) {
            throw new OperatorError(folder + " has no definition; set CONTRACTS_DIR to the folder that has them");
        }
        definitions.config().check(List.of(), catalog.problems());
        return catalog;
    }
}
