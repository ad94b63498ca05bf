package io.sorobanrelay.table;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** One entry of a definition's {@code tables}. */
public final class Table {
    private final String name;
    private final Layout layout;
    private final List<TableRule> rules;
    private final String fingerprint;

    /** @param reading all else that its rows depend on */
    Table(String name, Layout layout, List<TableRule> rules, String reading) {
        this.name = name;
        this.layout = layout;
        this.rules = rules;
        this.fingerprint = DigestUtils.sha256Hex(layout.columns().stream()
                        .map(column -> column.name() + column.role() + column.type())
                        .toList()
                + rules.stream().map(TableRule::description).toList().toString()
                + reading);
    }

    public String name() {
        return name;
    }

    public Layout layout() {
        return layout;
    }

    /** Changes whenever the same events could give other rows. Decimals and symbols only say how they are shown. */
    public String fingerprint() {
        return fingerprint;
    }

    List<TableRule> rules() {
        return rules;
    }

    public Set<String> events() {
        return rules.stream().map(TableRule::event).collect(Collectors.toSet());
    }
}
