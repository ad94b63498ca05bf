package io.sorobanrelay.watch;

import io.sorobanrelay.common.TextFiles;
import io.sorobanrelay.config.Config;
import io.sorobanrelay.config.Parsers;
import io.sorobanrelay.config.Setting;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.contract.Schema;
import io.sorobanrelay.contract.SchemaReader;
import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.webhook.Webhook;
import io.sorobanrelay.delivery.webhook.WebhookSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of CONTRACTS_DIR: a definition, which contract it is for, and where that contract's events go.
 *
 * @param id null in a file that only changes a built-in definition
 */
public record DefinitionFile(
        Path path,
        Schema definition,
        @Nullable String id,
        @Nullable Long startLedger,
        List<Destination> destinations,
        List<Webhook> webhooks) {
    private static final int MAX_BYTES = 256 << 10;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*(\\w+)\\s*}");

    /** A file on its own, laid over the built-in definitions as they ship. */
    public static DefinitionFile read(Path path, Config config) {
        return read(path, parse(path), name -> Optional.empty(), config);
    }

    static YamlNode parse(Path path) {
        return YamlNode.parse(path.toString(), TextFiles.read(path, MAX_BYTES));
    }

    /** The built-in that the file is named like, by its own name or by the one inside it. */
    static Optional<String> overridden(Path path, YamlNode file) {
        return Stream.of(file.find("name").map(YamlNode::text).orElse(""), stem(path))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .filter(BuiltIns.NAMES::contains)
                .findFirst();
    }

    /** @param overlays by a built-in's name, the file that changes it */
    static DefinitionFile read(Path path, YamlNode own, Function<String, Optional<YamlNode>> overlays, Config config) {
        own.allowing("name", "extends", "id", "startLedger", "destinations", "limits", "types", "lookups", "events");
        Optional<String> overridden = overridden(path, own);
        String name = overridden.or(() -> own.find("name").map(YamlNode::text)).orElse(stem(path));
        if (!NAME.matcher(name).matches()) {
            throw own.find("name")
                    .orElse(own)
                    .error("a contract's name is up to 64 letters, digits, dots, - and _; give one with `name`");
        }
        YamlNode whole = overridden
                .map(base -> BuiltIns.under(base, List.of(own)))
                .or(() -> own.find("extends")
                        .map(node -> node.as(Parsers.oneOf(BuiltIns.NAMES.toArray(String[]::new))))
                        .map(base -> BuiltIns.under(
                                base,
                                Stream.concat(overlays.apply(base).stream(), Stream.of(own))
                                        .toList())))
                .orElse(own);
        Schema definition = SchemaReader.read(name, whole);
        Optional<YamlNode> id = overridden.isPresent() ? own.find("id") : Optional.of(own.get("id"));
        DefinitionFile file = new DefinitionFile(
                path,
                definition,
                id.map(node -> setting(node, config, Parsers::contractId)).orElse(null),
                own.find("startLedger")
                        .map(node -> setting(node, config, Parsers.number(1, Integer.MAX_VALUE)))
                        .orElse(null),
                new ArrayList<>(),
                new ArrayList<>());
        own.find("destinations")
                .map(YamlNode::items)
                .orElse(List.of())
                .forEach(node -> file.addDestination(node, config));
        return file;
    }

    private void addDestination(YamlNode node, Config config) {
        if (node.allowing("chat", "topic", "webhook", "secret", "route")
                .find("webhook")
                .isPresent()) {
            node.allowing("webhook", "secret");
            String secret = node.find("secret")
                    .map(given -> setting(given, config, Parsers::webhookSecret))
                    .or(() -> config.find(WebhookSettings.SECRET))
                    .orElseThrow(() -> node.error("a webhook needs `secret`, or WEBHOOK_SECRET"));
            webhooks.add(new Webhook(setting(node.get("webhook"), config, Parsers::url), secret));
        } else if (node.find("route").isPresent()) {
            destinations.add(new Destination(
                    Destination.Kind.ROUTE,
                    node.allowing("route")
                            .get("route")
                            .as(Parsers.matching(NAME.pattern(), "must be the id of a route in ROUTES_DIR"))));
        } else {
            String topic = node.allowing("chat", "topic")
                    .find("topic")
                    .map(given -> "/" + setting(given, config, Parsers.number(1, Integer.MAX_VALUE)))
                    .orElse("");
            node.get("chat")
                    .items()
                    .forEach(chats -> setting(chats, config, Parsers.listOf(Parsers::chat))
                            .forEach(chat -> destinations.add(Destination.chat(chat + topic))));
        }
    }

    /** A literal, or {@code ${NAME}} from the environment or .env. Errors never quote the value. */
    private static <T> T setting(YamlNode node, Config config, Setting.Parser<T> parser) {
        return node.as(text -> parser.parse(VARIABLE.matcher(text)
                .replaceAll(variable -> Matcher.quoteReplacement(config.variable(variable.group(1))
                        .orElseThrow(() ->
                                new IllegalArgumentException("uses " + variable.group(1) + ", which is not set"))))));
    }

    private static String stem(Path path) {
        return String.valueOf(path.getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    }
}
