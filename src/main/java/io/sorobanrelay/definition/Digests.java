package io.sorobanrelay.definition;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.definition.condition.Condition;
import io.sorobanrelay.definition.schema.Field;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Enough of a definition to tell whether another is the same, in the parts that different work depends on.
 *
 * @param definition all that decides what is stored for one of its members
 * @param listed null for a watch whose list has never been put in force
 * @param alerts what it announces, and to whom it is visible. Wording and destinations are no part of it
 */
public record Digests(String definition, @Nullable String listed, String alerts) {

    /** By identity, since a long list takes tens of milliseconds and is in every catalog until it changes. */
    private static final Cache<Set<String>, String> OF_LISTS =
            Caffeine.newBuilder().weakKeys().build();

    static Digests of(Catalog catalog, Watch watch, List<Watch> discoverers) {
        Alerting alerting = catalog.alerting(watch.key());
        return new Digests(
                digest(Stream.of(
                        Stream.of(watch.schema().version(), rule(catalog, watch), "from " + watch.startLedger()),
                        watch.tables().stream().map(table -> table.name() + table.version() + table.layout()),
                        discoverers.stream().map(group -> group.key() + rule(catalog, group)))),
                ofList(watch.scope().listed()),
                digest(Stream.of(
                        Stream.of(watch.source(), "public " + watch.isPublic()),
                        alerting.rules().entrySet().stream()
                                .map(rule -> rule.getKey()
                                        + rule.getValue().announced()
                                        + new Condition.Joined(
                                                        Condition.Join.ALL,
                                                        rule.getValue().conditions())
                                                .identity()),
                        alerting.alerts().stream().map(alert -> alert.name() + alert.fingerprint()))));
    }

    private static String rule(Catalog catalog, Watch watch) {
        return catalog.factory(watch)
                .map(factory -> factory.key()
                        + watch.scope().discovery()
                        + watch.schema().kept().stream().map(Field::origin).toList())
                .orElse("");
    }

    private static String digest(Stream<Stream<String>> parts) {
        return DigestUtils.sha256Hex(
                parts.flatMap(some -> some).sorted().toList().toString());
    }

    /** The same in any order. */
    public static String ofList(Set<String> addresses) {
        return OF_LISTS.get(addresses, Digests::digestOfList);
    }

    /** What two processes with the same files agree on. A managed list can change faster than they look at it. */
    public Digests fixedPart(Watch watch) {
        return watch.lists().followed().isEmpty() ? this : new Digests(definition, null, alerts);
    }

    private static String digestOfList(Set<String> addresses) {
        BigInteger sum = BigInteger.ZERO;
        for (String address : addresses) {
            sum = sum.xor(new BigInteger(1, DigestUtils.sha256(address)));
        }
        return sum.toString(36);
    }
}
