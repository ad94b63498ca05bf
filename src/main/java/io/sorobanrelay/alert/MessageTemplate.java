package io.sorobanrelay.alert;

import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.sorobanrelay.chain.Network;
import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.chain.StrKeys;
import io.sorobanrelay.chain.rpc.Explorer;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.EventSchema;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.FieldType;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.delivery.telegram.Inert;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import io.sorobanrelay.platform.config.YamlNode;
import java.net.URI;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Mustache template in Telegram HTML. Values are escaped before the template sees them, so no form of tag, not even
 * {@code {{{x}}}}, lets text from the chain become markup.
 */
public final class MessageTemplate {
    private static final Explorer NOWHERE = new Explorer(URI.create("https://example.com"), Network.TESTNET);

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
    private final Map<String, FieldType> types = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    private MessageTemplate(String source, Collection<Field> fields) {
        template = COMPILER.compile(source);
        fields.forEach(field -> types.put(field.name(), field.type()));
    }

    /** @param ofAlert the names of an alert's own variables */
    static MessageTemplate read(YamlNode node, Collection<Field> fields, List<String> ofAlert) {
        try {
            MessageTemplate read = new MessageTemplate(node.text(), fields);
            Map<String, ScVal> values = new HashMap<>();
            fields.forEach(field -> values.put(field.name(), field.type().sample(field.name())));
            Function<String, @Nullable Object> sample =
                    name -> name.matches("event\\.(name|contract|contractId|ledger)") || ofAlert.contains(name)
                            ? "x"
                            : variable(name, read.types, values, new TemplateValues.Draft(NOWHERE));
            String known = Stream.concat(read.types.keySet().stream(), ofAlert.stream())
                    .collect(Collectors.joining(", "));
            read.used.addAll(TemplateCheck.run(node, read.template, sample, known));
            return read;
        } catch (MustacheException e) {
            throw e.getCause() instanceof OperatorError named
                    ? named
                    : node.error("the template is not valid Mustache: " + e.getMessage());
        }
    }

    /** For an event that has no template: its name, and a line for each field that is present. */
    static MessageTemplate standard(EventSchema event, Collection<Field> fields) {
        Observation source = event.observation();
        boolean isCall = source instanceof Observation.Call;
        StringBuilder text = new StringBuilder("🔔 <b>{{event.name}}</b>")
                .append(
                        isCall
                                ? "{{#call.failed}} failed{{/call.failed}}"
                                : source instanceof Observation.Entry ? " was {{entry.change}}" : "")
                .append(" on {{event.contract}}");
        for (Field field : fields) {
            if (event.context().stream().noneMatch(own -> own.name().equals(field.name()))) {
                text.append(line("\n" + field.name(), field.name(), field.type(), source != null));
                text.append(
                        source == null || isCall || !event.fields().contains(field)
                                ? ""
                                : line(
                                        "\n" + field.name() + " before",
                                        Observation.PREVIOUS + "." + field.name(),
                                        field.type(),
                                        true));
            }
        }
        if (isCall) {
            FieldType address = FieldType.plain("address");
            text.append(line("\nsent by", "call.source", address, true))
                    .append(line("\nthrough", "call.caller", address, true))
                    .append(line("\nerror", "call.error", FieldType.plain("text"), false));
        }
        return new MessageTemplate(text.toString(), fields);
    }

    /** @param inFull whether to give all of an address. One that is made to look like an admin's has the same two ends */
    private static String line(String label, String path, FieldType type, boolean inFull) {
        String value = type.wire().equals("address") ? "<code>{{@" + (inFull ? ".full" : "") + "}}</code>" : "{{@}}";
        return ("{{#@.full}}" + label + ": " + value + "{{/@.full}}").replace("@", path);
    }

    public boolean shows(String variable) {
        return used.stream().anyMatch(name -> (name + ".").startsWith(variable + "."));
    }

    /** A draft, to be sealed by {@link Inert}. */
    String render(
            String contract,
            DecodedEvent event,
            Map<String, ScVal> facts,
            Map<String, String> ofAlert,
            Explorer explorer) {
        Map<String, ScVal> values = new HashMap<>(EventValues.of(event).fields());
        values.putAll(facts);
        return render(contract, new EventValues(event, values), ofAlert, explorer);
    }

    /** The same for a row, or for an event with all that it shows. */
    public String render(String contract, EventValues shown, Map<String, String> ofAlert, Explorer explorer) {
        DecodedEvent event = shown.event();
        TemplateValues.Draft draft = new TemplateValues.Draft(explorer);
        Mustache.CustomContext context = name -> switch (name) {
            case "event.name" -> event == null ? "" : Inert.mark(Text.oneLine(String.valueOf(event.name())));
            case "event.contract" -> TelegramHtml.escape(contract);
            case "event.contractId" ->
                event == null ? "" : StrKeys.shorten(event.raw().contractId());
            case "event.ledger" ->
                event == null ? "" : Long.toString(event.raw().ledger());
            default ->
                ofAlert.containsKey(name)
                        ? ofAlert.get(name)
                        : requireNonNull(variable(name, types, shown.fields(), draft));
        };
        String text = template.execute(context).strip();
        return draft.leftOut == 0 ? text : text + "\n… and " + Text.count(draft.leftOut, "more item");
    }

    /** A draft about no one event. */
    public String render(String contract, Map<String, String> ofAlert) {
        Mustache.CustomContext context =
                name -> name.equals("event.contract") ? TelegramHtml.escape(contract) : ofAlert.getOrDefault(name, "");
        return template.execute(context).strip();
    }

    /** Null if there is none. A look-up's fields have a dot in their own names, so the longest name that begins it counts. */
    private static @Nullable Object variable(
            String name, Map<String, FieldType> types, Map<String, ScVal> values, TemplateValues.Draft draft) {
        for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
            String field = name.substring(0, end);
            FieldType type = types.get(field);
            if (type != null) {
                TemplateValues shown = TemplateValues.of(type, values.getOrDefault(field, ScVoid.VOID), draft);
                return end == name.length() ? shown.inTemplate() : shown.get(name.substring(end + 1));
            }
        }
        return null;
    }
}
