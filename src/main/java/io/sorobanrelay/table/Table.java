package io.sorobanrelay.table;

import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.log.Reader;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** What a definition asks to have kept in SQL: an entry of its {@code tables}, or the table behind one event's view. */
public final class Table {
    /** PostgreSQL keeps a row in one page of 8 KiB, and an integer can take 50 bytes of it. */
    public static final int MAX_FIELDS = 150;

    private final Reader.Kind kind;
    private final String name;
    private final Layout layout;
    private final List<TableRule> rules;
    private final Set<String> events;
    private final String version;
    private final String releasedVersion;

    /**
     * @param read the events whose definitions its rows depend on
     * @param lists a digest of the lists that its conditions name
     */
    Table(
            Reader.Kind kind,
            String name,
            Layout layout,
            List<TableRule> rules,
            Schema schema,
            Set<String> read,
            String lists) {
        this.kind = kind;
        this.name = name;
        this.layout = layout;
        this.rules = rules;
        this.events = isDeclared() ? rules.stream().map(TableRule::event).collect(Collectors.toSet()) : Set.of(name);
        Wallets wallets = schema.wallets();
        String parts = layout.columns().stream()
                        .map(column -> column.name() + column.role() + column.type())
                        .toList()
                + rules.stream().map(TableRule::description).toList().toString()
                + schema.fingerprint(read)
                + lists
                + (wallets == null ? "" : wallets.tokensDigest());
        this.version = DigestUtils.sha256Hex(parts + schema.precedence(read));
        this.releasedVersion = DigestUtils.sha256Hex(parts
                + (wallets != null && readsDirection() ? wallets.addresses().hashCode() : ""));
    }

    /** A table for each of a schema's events. */
    public static List<Table> ofEvents(Schema schema) {
        return schema.events().values().stream()
                .filter(event -> event.allFields().size() <= MAX_FIELDS)
                .map(event -> new Table(
                        Reader.Kind.EVENT_TABLE,
                        event.name(),
                        new Layout(event.allFields().stream()
                                .map(field -> new Column(
                                        field.name(), Column.Role.FIELD, CellType.of(field.type()), 0, "", false, null))
                                .toList()),
                        List.of(),
                        schema,
                        schema.rivals(Set.of(event.name())),
                        ""))
                .toList();
    }

    public Reader.Kind kind() {
        return kind;
    }

    public boolean isDeclared() {
        return kind == Reader.Kind.TABLE;
    }

    public String name() {
        return name;
    }

    /** As its reader has it. Two declared tables differ by more than case, and two events need not. */
    String readerName() {
        return isDeclared() ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** In any version. */
    public boolean isReadBy(Reader reader) {
        return reader.kind() == kind && reader.name().equals(readerName());
    }

    public Layout layout() {
        return layout;
    }

    /** Changes whenever the same events could give other rows. Decimals and symbols only say how they are shown. */
    public String version() {
        return version;
    }

    /** A table that schema 7 stored has a version that was made of slightly other parts, and its sums may be irreplaceable. */
    boolean hasVersion(String stored) {
        return stored.equals(version) || stored.equals(releasedVersion);
    }

    List<TableRule> rules() {
        return rules;
    }

    public Set<String> events() {
        return events;
    }

    boolean readsDirection() {
        return rules.stream().anyMatch(TableRule::readsDirection);
    }
}
