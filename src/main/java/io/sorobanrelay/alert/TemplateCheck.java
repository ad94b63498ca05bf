package io.sorobanrelay.alert;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import io.sorobanrelay.delivery.telegram.TelegramHtml;
import io.sorobanrelay.platform.config.YamlNode;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds, when a file is read, every name in a template that could fail when an event arrives. */
final class TemplateCheck implements Mustache.Visitor {
    private final YamlNode node;

    private TemplateCheck(YamlNode node) {
        this.node = node;
    }

    /**
     * Gives the names that it uses of the event.
     *
     * @param sample an event in which every field is present
     */
    static Set<String> run(YamlNode node, Template template, Function<String, @Nullable Object> sample, String fields) {
        template.visit(new TemplateCheck(node));
        Set<String> used = new HashSet<>();
        // With every section shown, inverted ones too, each in the scope that it will have.
        template.execute((Mustache.CustomContext) name -> {
            used.add(name);
            Object value = sample.apply(name);
            if (value == null) {
                throw node.error("the template uses {{" + name + "}}, which does not exist; the fields are " + fields);
            }
            return new BothWays(value);
        });
        // With all of the plain sections shown and with none, which finds a tag that opens in one and closes outside
        // it.
        for (Object value : List.of("x", "")) {
            String problem = TelegramHtml.problem(template.execute((Mustache.CustomContext) name -> value));
            if (problem != null) {
                throw node.error("the template is not Telegram HTML: " + problem);
            }
        }
        return used;
    }

    private record BothWays(Object value) implements Mustache.InvertibleLambda {
        @Override
        public void execute(Template.Fragment content, Writer out) {
            Object scope =
                    value instanceof TemplateValues.Loop loop ? loop.iterator().next() : value;
            content.execute(
                    (Mustache.CustomContext) name -> {
                        Object part = scope instanceof TemplateValues shown ? shown.get(name) : null;
                        return part == null ? null : new BothWays(part);
                    },
                    out);
        }

        @Override
        public void executeInverse(Template.Fragment content, Writer out) {
            content.execute(out);
        }
    }

    @Override
    public void visitText(String text) {}

    @Override
    public void visitVariable(String name) {}

    @Override
    public boolean visitSection(String name) {
        return true;
    }

    @Override
    public boolean visitInvertedSection(String name) {
        return true;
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
