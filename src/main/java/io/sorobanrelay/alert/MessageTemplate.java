package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.config.YamlNode;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.contract.Field;
import io.sorobanrelay.contract.FieldType;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.stellar.Explorer;
import io.sorobanrelay.stellar.ScJson;
import io.sorobanrelay.stellar.ScVal;
import io.sorobanrelay.stellar.ScVal.ScAddress;
import io.sorobanrelay.stellar.ScVal.ScBool;
import io.sorobanrelay.stellar.ScVal.ScVoid;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A Mustache template in Telegram HTML. Values are escaped before the template sees them, so no form of tag, not even
 * {@code {{{x}}}}, lets text from the chain become markup.
 */
public final class MessageTemplate {
    private static final int MAX_FULL_CODE_POINTS = 3000;
    private static final List<String> EVENT_VARIABLES = List.of("event.name", "event.contract", "event.ledger");

    // The plain collector does no reflection, so a template can reach nothing but its variables.
    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .escapeHTML(false)
            .emptyStringIsFalse(true)
            .withCollector(new BasicCollector() {
                @Override
                public <K, V> Map<K, V> createFetcherCache() {
                    return new ConcurrentHashMap<>();
                }
            });

    private final Template template;
    private final Map<String, Variable> variables = new LinkedHashMap<>();

    private final Set<String> used = new HashSet<>();

    /** One way of showing one field. */
    private interface Variable {
        Object value(Map<String, ScVal> fields, Explorer explorer);
    }

    private MessageTemplate(String source, Collection<Field> fields) {
        template = COMPILER.compile(source);
        fields.forEach(this::declare);
    }

    public static MessageTemplate read(YamlNode node, Collection<Field> fields) {
        try {
            MessageTemplate template = new MessageTemplate(node.text(), fields);
            template.template.visit(template.new Checker(node));
            // With every section shown and with none, which finds a tag that opens in one and closes outside it.
            for (Object value : List.of("x", "")) {
                String problem =
                        TelegramHtml.problem(template.template.execute((Mustache.CustomContext) name -> value));
                if (problem != null) {
                    throw node.error("the template is not Telegram HTML: " + problem);
                }
            }
            return template;
        } catch (MustacheException e) {
            throw node.error("the template is not valid Mustache: " + e.getMessage());
        }
    }

    /** For an event that has no template: its name, and a line for each field that is present. */
    public static MessageTemplate standard(Collection<Field> fields) {
        StringBuilder source = new StringBuilder("🔔 <b>{{event.name}}</b> on {{event.contract}}");
        for (Field field : fields) {
            String value = field.type().wire().equals("address") ? "<code>{{@}}</code>" : "{{@}}";
            source.append(("{{#@.full}}\n@: " + value + "{{/@.full}}").replace("@", field.name()));
        }
        return new MessageTemplate(source.toString(), fields);
    }

    public boolean shows(Field field) {
        return Stream.of("", ".full", ".url").anyMatch(form -> used.contains(field.name() + form));
    }

    private void declare(Field field) {
        Function<Map<String, ScVal>, ScVal> of = fields -> fields.getOrDefault(field.name(), ScVoid.VOID);
        variables.put(field.name(), (fields, explorer) -> {
            ScVal value = of.apply(fields);
            return value instanceof ScBool bool ? (Object) bool.value() : draft(field.type(), value);
        });
        variables.put(
                field.name() + ".full",
                (fields, explorer) -> of.apply(fields) instanceof ScVoid
                        ? ""
                        : draft(field.type(), Text.brief(ScJson.text(of.apply(fields)), MAX_FULL_CODE_POINTS)));
        if (field.type().wire().equals("address")) {
            variables.put(
                    field.name() + ".url",
                    (fields, explorer) -> of.apply(fields) instanceof ScAddress address
                            ? TelegramHtml.escape(explorer.address(address.strkey()))
                            : "");
        }
    }

    /** A value in a message's draft. A token's symbol is its issuer's text, whoever copied it to the file. */
    static String draft(FieldType type, ScVal value) {
        String shown = type.show(value);
        if (type.isInteger() && shown.endsWith(type.symbol())) {
            return TelegramHtml.escape(
                            shown.substring(0, shown.length() - type.symbol().length()))
                    + Inert.mark(type.symbol());
        }
        return draft(type, shown);
    }

    /** Numbers, addresses and hashes are in our own spelling; anything else can be a stranger's words. */
    private static String draft(FieldType type, String shown) {
        return type.isInteger() || type.wire().equals("address") || type.wire().equals("bytes")
                ? TelegramHtml.escape(shown)
                : Inert.mark(shown);
    }

    /** A draft, to be sealed by {@link Inert}. */
    String render(String contract, DecodedEvent event, Map<String, ScVal> fields, Explorer explorer) {
        Mustache.CustomContext context = name -> switch (name) {
            case "event.name" -> Inert.mark(Text.oneLine(String.valueOf(event.name())));
            case "event.contract" -> TelegramHtml.escape(contract);
            case "event.ledger" -> event.raw().ledger();
            default -> requireNonNull(variables.get(name)).value(fields, explorer);
        };
        return template.execute(context).strip();
    }

    /** Finds, when the file is read, every name that could fail when an event arrives. */
    private final class Checker implements Mustache.Visitor {
        private final YamlNode node;

        Checker(YamlNode node) {
            this.node = node;
        }

        @Override
        public void visitText(String text) {}

        @Override
        public void visitVariable(String name) {
            used.add(name);
            if (!variables.containsKey(name) && !EVENT_VARIABLES.contains(name)) {
                throw node.error("the template uses {{" + name + "}}, which does not exist; the fields are "
                        + variables.keySet().stream()
                                .filter(known -> !known.matches(".*\\.(full|url)"))
                                .collect(Collectors.joining(", ")));
            }
        }

        @Override
        public boolean visitSection(String name) {
            visitVariable(name);
            return true;
        }

        @Override
        public boolean visitInvertedSection(String name) {
            return visitSection(name);
        }

        @Override
        public boolean visitInclude(String name) {
            throw node.error("a template cannot include another");
        }

        @Override
        public boolean visitParent(String name) {
            return visitInclude(name);
        }

        @Override
        public boolean visitBlock(String name) {
            return visitInclude(name);
        }
    }
}
