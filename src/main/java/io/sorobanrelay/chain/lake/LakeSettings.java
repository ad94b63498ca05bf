package io.sorobanrelay.chain.lake;

import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.chain.Network;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.common.Urls;
import io.sorobanrelay.platform.config.Config;
import io.sorobanrelay.platform.config.Parsers;
import io.sorobanrelay.platform.config.Setting;
import io.sorobanrelay.platform.config.SettingGroup;
import io.sorobanrelay.platform.net.ProxySettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where ledgers that the RPC has dropped are read from. */
public final class LakeSettings {
    public static final SettingGroup GROUP = new SettingGroup("History");
    public static final Setting<URI> HISTORY_URL = GROUP.declare(
                    "HISTORY_URL",
                    LakeSettings::address,
                    "A SEP-54 ledger lake, for history that the RPC has dropped: `https://…`, a public `s3://bucket/path`, or a folder. It can also be an RPC that keeps old ledgers.")
            .secret(url -> Urls.isHttp(url) ? Urls.secretParts(url) : List.of());
    public static final Setting<Duration> TIMEOUT = GROUP.declare(
                    "HISTORY_TIMEOUT_MS", Parsers.millis(100), "Deadline for one of its files.")
            .byDefault(30_000);

    public static final Setting<Boolean> TRUSTED = GROUP.declare(
                    "HISTORY_TRUSTED",
                    Parsers::flag,
                    "Read a lake that has no ledger in common with the RPC. Set it only if you know that the lake is from after the network's last reset. Mainnet does not need it.")
            .byDefault(false);

    private static final Pattern BUCKET = Pattern.compile("(?i)s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(/.*)?");

    private LakeSettings() {}

    /** An http or https URL, or a folder's file URI. */
    static URI address(String text) {
        Matcher bucket = BUCKET.matcher(text);
        if (bucket.matches()) {
            String name = bucket.group(1).toLowerCase(Locale.ROOT);
            // Amazon's certificate does not cover a host name with more dots.
            String root = name.contains(".") ? "s3.amazonaws.com/" + name : name + ".s3.amazonaws.com";
            return Parsers.url("https://" + root + requireNonNullElse(bucket.group(2), ""));
        }
        if (text.matches("(?i)https?:.*")) {
            return Parsers.url(text);
        }
        if (text.matches("(?is)(?!file:///).*://.*|.*[?\"].*")) {
            throw new IllegalArgumentException(
                    "must be an https:// URL, s3://bucket/path or a folder, with no quotes. Give any other bucket by its https address");
        }
        return Parsers.path(text.replaceFirst("(?i)^file://", ""))
                .toAbsolutePath()
                .normalize()
                .toUri();
    }

    /** Empty while HISTORY_URL is unset. Nothing is read yet. */
    public static Optional<Lake> lake(Config config, Network network, ServiceClock clock) {
        return config.find(HISTORY_URL)
                .map(url -> new Lake(
                        Urls.isHttp(url)
                                ? new WebFiles(url, ProxySettings.client(config), config.get(TIMEOUT), clock)
                                : new FolderFiles(Path.of(url)),
                        network,
                        clock));
    }
}
