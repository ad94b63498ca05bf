package io.sorobanrelay.definition;

import io.sorobanrelay.chain.ScVal;
import io.sorobanrelay.chain.ScVal.ScAddress;
import io.sorobanrelay.chain.ScVal.ScVec;
import io.sorobanrelay.chain.ScVal.ScVoid;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.platform.common.Text;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whose events a watch takes. */
public sealed interface Scope {
    String WALLETS = "wallets:";

    record Contract(String id) implements Scope {
        @Override
        public Set<String> listed() {
            return Set.of(id);
        }
    }

    record Contracts(Set<String> listed, @Nullable Discovery discovery) implements Scope {}

    /** @param listed G, C, M and W addresses */
    record Movements(Set<String> listed) implements Scope {}

    /** @param contract the name of the definition whose {@code event} names each new contract in its {@code field} */
    record Discovery(String contract, String event, String field) {
        public Stream<String> named(DecodedEvent decoded) {
            if (!(event.equals(decoded.name())
                    && !decoded.isUndone()
                    && decoded.reading() instanceof DecodedEvent.Matched matched)) {
                return Stream.empty();
            }
            ScVal value = matched.fields().getOrDefault(field, ScVoid.VOID);
            return (value instanceof ScVec list ? list.items().stream() : Stream.of(value))
                    .flatMap(one -> one instanceof ScAddress address ? Stream.of(address.strkey()) : Stream.empty())
                    .filter(address -> address.startsWith("C"));
        }
    }

    /** The addresses that the definition itself gives. */
    Set<String> listed();

    default @Nullable Discovery discovery() {
        return null;
    }

    /** In a few words. */
    default String describe() {
        Discovery discovery = discovery();
        if (this instanceof Contract one) {
            return "the contract " + one.id();
        }
        String named = Text.count(listed().size(), this instanceof Movements ? "wallet" : "contract");
        return discovery == null
                ? named
                : (listed().isEmpty() ? "" : named + " and ") + "the contracts that " + discovery.contract() + " names";
    }

    /** By which a definition finds its stored watch. Where several watches have an event, an unfiltered list shows that of the first key. */
    default String key(String name) {
        return this instanceof Contract one
                ? one.id()
                : (this instanceof Contracts ? "contracts:" : WALLETS) + name.toLowerCase(Locale.ROOT);
    }

    static boolean isOfWallets(String key) {
        return key.startsWith(WALLETS);
    }
}
