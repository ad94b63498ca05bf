package io.sorobanrelay.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sorobanrelay.common.Causes;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.common.Urls;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.delivery.webhook.WebhookSettings;
import io.sorobanrelay.http.HttpSettings;
import io.sorobanrelay.net.ProxySettings;
import io.sorobanrelay.source.RpcSettings;
import io.sorobanrelay.store.StorageSettings;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Removes secrets from text on its way out: into a log, an error, a stored reason or a reply. */
public final class Redactor {
    /** Precedes the database's own words, which can name its host, user and tables, so that an exit can leave them out. */
    public static final String DATABASE_ERROR = "database error: ";

    private static final String MARK = "[redacted]";

    /** Shorter secrets are removed only as whole words; otherwise a password of "a" would garble every line. */
    private static final int DISTINCTIVE_LENGTH = 8;

    private static final String ANY_BOT_TOKEN = "\\d{5,20}:[\\w-]{30,}";

    private final Pattern secrets;

    public Redactor(Collection<String> secrets) {
        Stream<String> known = secrets.stream()
                .filter(secret -> !secret.isBlank())
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, UTF_8)))
                .distinct()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Redactor::pattern);
        this.secrets =
                Pattern.compile(Stream.concat(known, Stream.of(ANY_BOT_TOKEN)).collect(Collectors.joining("|")));
    }

    public static Redactor of(Config config) {
        List<String> secrets = new ArrayList<>();
        config.find(TelegramSettings.BOT_TOKEN).ifPresent(token -> {
            secrets.add(token);
            secrets.add(token.substring(token.indexOf(':') + 1));
        });
        config.find(StorageSettings.DATABASE_URL).ifPresent(url -> secrets.addAll(url.secrets()));
        config.list(RpcSettings.RPC_URL).forEach(url -> secrets.addAll(secretParts(url)));
        RpcSettings.headersOfEachRpc(config).stream()
                .flatMap(headers -> config.find(headers).orElse(Map.of()).values().stream())
                .forEach(value -> secrets.addAll(withPieces(value)));
        config.find(ProxySettings.PROXY).ifPresent(url -> secrets.addAll(secretParts(url)));
        config.find(WebhookSettings.SECRET).ifPresent(secret -> secrets.add(secret.substring("whsec_".length())));
        config.find(HttpSettings.OPS_TOKEN).ifPresent(secrets::add);
        return new Redactor(secrets);
    }

    /** Everything but the scheme and host, whole and in the pieces that a provider's error may echo. */
    private static List<String> secretParts(URI url) {
        return Stream.of(
                        url.getRawPath(),
                        url.getPath(),
                        url.getRawQuery(),
                        url.getQuery(),
                        Urls.userInfo(url),
                        URLDecoder.decode(Urls.userInfo(url).replace("+", "%2B"), UTF_8))
                .filter(part -> part != null && part.length() > 1)
                .flatMap(part -> withPieces(part).stream())
                .toList();
    }

    private static List<String> withPieces(String secret) {
        return Stream.concat(
                        Stream.of(secret),
                        Pattern.compile("[/=&: ]")
                                .splitAsStream(secret)
                                .filter(piece -> piece.length() >= DISTINCTIVE_LENGTH))
                .toList();
    }

    private static String pattern(String secret) {
        String literal = Pattern.quote(secret);
        return secret.length() >= DISTINCTIVE_LENGTH ? literal : "(?<!\\p{Alnum})" + literal + "(?!\\p{Alnum})";
    }

    public String redact(String text) {
        return secrets.matcher(text).replaceAll(MARK);
    }

    /** One bounded line. Redaction comes before the cut, so that no half of a secret is left. */
    public String brief(String text) {
        return Text.clip(redact(Text.oneLine(text)), Text.MAX_ERROR_CHARS);
    }

    public String describe(Throwable failure) {
        boolean database = Causes.find(failure, SQLException.class).isPresent();
        return brief((database ? DATABASE_ERROR : "") + Causes.describe(failure));
    }
}
