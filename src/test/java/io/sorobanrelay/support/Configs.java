package io.sorobanrelay.support;

import io.sorobanrelay.Main;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.DotEnv;
import java.util.HashMap;
import java.util.Map;

/** Settings for tests. The RPC and Telegram are on loopback unless a test says otherwise. */
public final class Configs {
    private Configs() {}

    /** From {@code NAME=value} entries. */
    public static Config of(String... entries) {
        Map<String, String> environment = new HashMap<>(Map.of(
                "STELLAR_RPC_URL", "http://127.0.0.1:9", "TELEGRAM_API_ROOT", "http://127.0.0.1:9", "AUDIT_FILE", ""));
        environment.putAll(map(entries));
        return Main.ASSEMBLY.config(environment, DotEnv.ABSENT);
    }

    public static Map<String, String> map(String... entries) {
        Map<String, String> map = new HashMap<>();
        for (String entry : entries) {
            map.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1));
        }
        return map;
    }
}
