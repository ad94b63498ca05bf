package io.sorobanrelay.table;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.condition.EventValues;
import io.sorobanrelay.definition.polled.Polled;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Field;
import io.sorobanrelay.definition.schema.Observation;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.definition.schema.Wallets;
import io.sorobanrelay.log.Reader;
import io.sorobanrelay.table.source.SqlQuery;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** What a definition asks to have kept in SQL: an entry of its {@code tables}, or the table behind one event's view. */
public final class Table {
    /** PostgreSQL keeps a row in one page of 8 KiB, and an integer can take 50 bytes of it. */
    public static final int MAX_FIELDS = 150;

    private final Reader.Kind kind;
    private final boolean refills;
    private final String name;
    private final Layout layout;
    private final Map<String, Field> fields;
    private final List<TableRule> rules;
    private final @Nullable SqlQuery query;
    private final Set<String> events;
    private final String version;
    private final String releasedVersion;

    /**
     * @param fields each column as conditions and templates see it
     * @param read the events whose definitions its rows depend on
     * @param others all else that its rows depend on
     */
    private Table(
            Reader.Kind kind,
            String name,
            Layout layout,
            Map<String, Field> fields,
            List<TableRule> rules,
            Schema schema,
            Set<String> read,
            String others,
            boolean refills) {
        this.kind = kind;
        this.name = name;
        this.layout = layout;
        this.fields = fields;
        this.rules = rules;
        this.query = null;
        this.refills = refills;
        this.events = isDeclared() ? rules.stream().map(TableRule::event).collect(Collectors.toSet()) : Set.of(name);
        Wallets wallets = schema.wallets();
        String parts = layout.columns().stream()
                        .map(column -> column.name() + column.role() + column.type())
                        .toList()
                + rules.stream().map(TableRule::description).toList().toString()
                + schema.fingerprint(read)
                + others
                + (wallets == null ? "" : wallets.tokensDigest());
        this.version = DigestUtils.sha256Hex(parts + schema.precedence(read));
        this.releasedVersion = DigestUtils.sha256Hex(parts
                + (wallets != null && readsDirection() ? wallets.addresses().hashCode() : ""));
    }

    /** One that reads no event. */
    Table(
            Reader.Kind kind,
            String name,
            Layout layout,
            Map<String, Field> fields,
            @Nullable SqlQuery query,
            String identity) {
        this.kind = kind;
        this.name = name;
        this.layout = layout;
        this.fields = fields;
        this.rules = List.of();
        this.query = query;
        this.refills = true;
        this.events = Set.of();
        this.version = DigestUtils.sha256Hex(identity);
        this.releasedVersion = version;
    }

    /** Its layout has only its keys. The other columns, and the types of all, are those of the query's result. */
    static Table ofQuery(String name, List<String> keys, SqlQuery query) {
        Layout layout = new Layout(
                keys.stream()
                        .map(key -> Column.plain(key, Column.Role.KEY, CellType.TEXT))
                        .toList(),
                false);
        return new Table(Reader.Kind.QUERY, name, layout, Map.of(), query, keys + query.text());
    }

    /** @param lists a digest of the lists that its conditions name */
    static Table ofRules(
            String name,
            Layout layout,
            Map<String, Field> fields,
            List<TableRule> rules,
            Schema schema,
            String lists,
            boolean refills) {
        return new Table(
                Reader.Kind.TABLE,
                name,
                layout,
                fields,
                rules,
                schema,
                schema.rivals(rules.stream().map(TableRule::event).collect(Collectors.toSet())),
                lists,
                refills);
    }

    /** A table for each of a schema's events. */
    public static List<Table> ofEvents(Schema schema) {
        return schema.events().values().stream()
                .filter(event -> event.allFields().size() <= MAX_FIELDS)
                .map(event -> new Table(
                        Reader.Kind.EVENT_TABLE,
                        event.name(),
                        new Layout(
                                event.allFields().stream()
                                        .map(field -> Column.plain(
                                                field.name(), Column.Role.FIELD, CellType.of(field.type())))
                                        .toList(),
                                false),
                        Field.byName(event.allFields()),
                        List.of(),
                        schema,
                        schema.rivals(Set.of(event.name())),
                        event.derivation().identity(),
                        false))
                .toList();
    }

    public Reader.Kind kind() {
        return kind;
    }

    /** Whether it is an entry of {@code tables}, which rules or a query fill. */
    public boolean isDeclared() {
        return kind != Reader.Kind.EVENT_TABLE;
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

    /** By name, its columns as conditions and templates see them. A query's are not known. */
    public Map<String, Field> fields() {
        return fields;
    }

    /** Null unless a query fills it. */
    public @Nullable SqlQuery query() {
        return query;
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

    /** Whether a stored event of this name may be one of them. */
    boolean reads(String stored) {
        return events.contains(stored) || (events.contains(Observation.OTHER_CALLS) && stored.startsWith("call."));
    }

    /** Whether it can be built again whatever retention has deleted, which keeps the last event of a fixed entry or a getter. */
    public boolean refills() {
        return refills;
    }

    public boolean is(Polled source) {
        return kind == Reader.Kind.POLLED && name.equals(source.table());
    }

    /** Whether the event may change this table further once its missing facts arrive. */
    boolean isUnsettled(DecodedEvent event) {
        Map<String, ScVal> values = EventValues.of(event).fields();
        return isDeclared()
                ? rules.stream().anyMatch(rule -> rule.isUnsettled(event))
                : fields.values().stream()
                        .anyMatch(field -> !field.origin().isEmpty() && values.get(field.name()) instanceof ScVoid);
    }

    boolean readsDirection() {
        return rules.stream().anyMatch(TableRule::readsDirection);
    }
}
