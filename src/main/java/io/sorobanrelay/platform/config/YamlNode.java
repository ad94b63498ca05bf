package io.sorobanrelay.platform.config;

import io.sorobanrelay.platform.common.OperatorError;
import io.sorobanrelay.platform.common.Text;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A piece of a definition file that knows its file and line, so that every mistake can be pointed at. Scalars stay
 * text until they are asked for as something, which keeps large integers exact.
 */
public final class YamlNode {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_NODES = 20_000;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{\\s*(\\w+)\\s*}");

    /** A mistake can put a secret where an error would quote it. A URL keeps its scheme, and a signing key its prefix. */
    private static final Pattern SECRET = Pattern.compile("(?i)\\b(https?:/++)[^\\s`]+|\\b(whsec_)[^\\s`]{8,}");

    private final String file;
    private final int line;
    private final String name;
    private @Nullable String scalar;
    private @Nullable List<YamlNode> items;
    private @Nullable Map<String, YamlNode> entries;

    /** Set on a key that looks like the rest of the value before it. That is then the cause of any error in it. */
    private @Nullable String cutFrom;

    private YamlNode(String file, int line, String name) {
        this.file = file;
        this.line = line;
        this.name = name;
    }

    public static YamlNode parse(String file, String text) {
        YamlNode root = new YamlNode(file, 1, "the file");
        try {
            Node document = new Compose(LoadSettings.builder().build())
                    .composeString(text)
                    .orElseThrow(() -> root.error("the file is empty"));
            return root.fill(document, 0, new AtomicInteger());
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            throw new YamlNode(file, line, "")
                    .error("this is not valid YAML: " + e.getProblem()
                            + (text.contains("\u00A0")
                                    ? ". The file has no-break spaces, as from a web page; replace them with plain ones"
                                    : ". Indent with spaces, and quote a value that starts with @ or holds { or ?"));
        } catch (YamlEngineException e) {
            throw root.error("this is not valid YAML: " + e.getMessage());
        } catch (StackOverflowError e) {
            // The parser has no depth limit of its own.
            throw root.error("it is nested more than " + MAX_DEPTH + " deep");
        }
    }

    // The counts also bound what aliases can expand to.
    private YamlNode fill(Node node, int depth, AtomicInteger nodes) {
        if (depth > MAX_DEPTH || nodes.incrementAndGet() > MAX_NODES) {
            throw error(
                    depth > MAX_DEPTH
                            ? "it is nested more than " + MAX_DEPTH + " deep"
                            : "it has more than " + MAX_NODES + " values");
        }
        if (node instanceof MappingNode mapping) {
            Map<String, YamlNode> children = new LinkedHashMap<>();
            String uncut = null;
            for (NodeTuple entry : mapping.getValue()) {
                if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                    throw error("a key in " + name + " is not plain text; quote a value that starts with {{");
                }
                YamlNode child = new YamlNode(file, lineOf(key), key.getValue());
                boolean alone = entry.getValueNode() instanceof ScalarNode value
                        && value.getValue().isEmpty();
                if (alone && uncut != null && mapping.getFlowStyle() == FlowStyle.FLOW) {
                    child.cutFrom = uncut;
                } else {
                    uncut = !alone && entry.getValueNode() instanceof ScalarNode ? key.getValue() : null;
                }
                if (alone && child.cutFrom == null && key.getValue().matches("(?s).*[:=\\s].*")) {
                    // What follows the first word was meant as the value, which may be a secret.
                    throw child.error("`" + key.getValue().split("[:=\\s]", 2)[0]
                            + "` must be followed by a colon, a space and then its value");
                }
                if (children.put(key.getValue(), child.fill(entry.getValueNode(), depth + 1, nodes)) != null) {
                    throw child.error(key.getValue() + " is given twice");
                }
            }
            entries = children;
        } else if (node instanceof SequenceNode sequence) {
            items = sequence.getValue().stream()
                    .map(item -> new YamlNode(file, lineOf(item), name).fill(item, depth + 1, nodes))
                    .toList();
        } else if (node instanceof ScalarNode value) {
            scalar = value.getValue();
        }
        return this;
    }

    private static int lineOf(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }

    /** This node laid over another: maps are merged key by key, and anything else replaces what was there. */
    public YamlNode over(YamlNode base) {
        if (base.entries == null || (entries == null && !"".equals(scalar))) {
            return this;
        }
        YamlNode merged = new YamlNode(file, line, name);
        Map<String, YamlNode> all = new LinkedHashMap<>(base.entries);
        entries().forEach((key, node) -> all.merge(key, node, (old, own) -> own.over(old)));
        merged.entries = all;
        return merged;
    }

    /** A copy that lacks the entry at this path of keys. */
    public YamlNode without(List<String> path) {
        YamlNode copy = new YamlNode(file, line, name);
        Map<String, YamlNode> kept = new LinkedHashMap<>(entries());
        kept.computeIfPresent(
                path.get(0), (key, child) -> path.size() == 1 ? null : child.without(path.subList(1, path.size())));
        copy.entries = kept;
        return copy;
    }

    public OperatorError error(String cause) {
        String real = cutFrom == null
                ? cause
                : cutFrom + " is cut short by a comma, which inside { } ends a value;"
                        + " write a number like 10000 or 2.5, and if it is text, put it in quotes";
        return new OperatorError(
                place() + ": " + Text.brief(SECRET.matcher(real).replaceAll("$1$2…"), 600));
    }

    /** Its file and line. */
    public String place() {
        return file + ":" + line;
    }

    /** A path that is written here, which is relative to this node's own file. */
    public Path beside(String path) {
        return as(any -> Path.of(file).resolveSibling(Parsers.path(path)).normalize());
    }

    public boolean isInFileOf(YamlNode other) {
        return file.equals(other.file);
    }

    /** The key that this node stands under. */
    public String name() {
        return name;
    }

    /** That key as a value of its own, for a map whose keys are data. */
    public YamlNode key() {
        YamlNode key = new YamlNode(file, line, "the key " + name);
        key.scalar = name;
        return key;
    }

    public boolean isScalar() {
        return scalar != null;
    }

    /** Whether it is a key with nothing after it. */
    public boolean isBlank() {
        return "".equals(scalar);
    }

    public boolean isMap() {
        return entries != null;
    }

    /** A key with nothing after it counts as an empty map. */
    public Map<String, YamlNode> entries() {
        if (entries == null && !"".equals(scalar)) {
            throw error(name + " must be a map of `key: value` lines");
        }
        return entries == null ? Map.of() : entries;
    }

    public Optional<YamlNode> find(String key) {
        return Optional.ofNullable(entries().get(key));
    }

    public YamlNode get(String key) {
        return find(key).orElseThrow(() -> error(name + " needs `" + key + "`"));
    }

    /** The entries under a key that may be absent. */
    public Collection<YamlNode> children(String key) {
        return find(key).map(node -> node.entries().values()).orElse(List.of());
    }

    public YamlNode allowing(String... keys) {
        for (YamlNode child : entries().values()) {
            if (!List.of(keys).contains(child.name)) {
                throw child.error("unknown key `" + child.name + "`; the keys here are " + String.join(", ", keys));
            }
        }
        return this;
    }

    /** A single value counts as a list of one. */
    public List<YamlNode> items() {
        return items == null ? List.of(this) : items;
    }

    public String text() {
        if (scalar == null || scalar.isBlank()) {
            throw error(name + (scalar == null ? " must be a single value" : " has no value"));
        }
        return scalar.strip();
    }

    public boolean flag() {
        return as(Parsers::flag);
    }

    public BigInteger integer() {
        if (!text().matches("-?\\d{1,80}")) {
            throw error(name + " must be a whole number, without commas or spaces");
        }
        return new BigInteger(text());
    }

    public int count(int max) {
        if (integer().signum() < 0 || integer().compareTo(BigInteger.valueOf(max)) > 0) {
            throw error(name + " must be from 0 to " + max);
        }
        return integer().intValueExact();
    }

    public <T> T as(Setting.Parser<T> parser) {
        try {
            return parser.parse(text());
        } catch (IllegalArgumentException e) {
            throw error(name + " " + e.getMessage());
        }
    }

    /** A literal, or {@code ${NAME}} from the environment or .env. Errors never quote the value. */
    public <T> T setting(Config config, Setting.Parser<T> parser) {
        return as(text -> {
            Function<UnaryOperator<String>, T> reading = values -> parser.parse(VARIABLE.matcher(text)
                    .replaceAll(variable -> Matcher.quoteReplacement(values.apply(variable.group(1)))));
            return config.standIns()
                    .map(standIns -> standIns.tryEach(reading))
                    .orElseGet(() -> reading.apply(name -> config.variable(name)
                            .orElseThrow(() -> new IllegalArgumentException("uses " + name + ", which is not set"))));
        });
    }
}
