package io.sorobanrelay.platform.config;

import static java.util.Objects.requireNonNull;

import io.sorobanrelay.chain.StrKeys;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;

/** Made-up values for the variables that definitions name and that are not set, so that a file can be tried without its secrets. */
public final class StandIns {
    /** Nothing can be sent to it, since the name is reserved. */
    private static final String HOST = "stand-in.invalid";

    /** One for each kind of value that a definition can take from a variable. */
    private static final List<UnaryOperator<String>> FORMS = List.of(
            StandIns::contractId,
            name -> "1",
            name -> "https://" + HOST + "/" + name,
            StandIns::secret,
            name -> DigestUtils.sha256Hex(name).substring(0, 32),
            name -> name + "@" + HOST,
            name -> HOST + ":9092");

    private final Function<String, Optional<String>> variables;
    private final Set<String> used = new ConcurrentSkipListSet<>();

    StandIns(Function<String, Optional<String>> variables) {
        this.variables = variables;
    }

    public static String contractId(String name) {
        return StrKeys.contract(DigestUtils.sha256(name));
    }

    public static String secret(String name) {
        return "whsec_" + Base64.getEncoder().encodeToString(DigestUtils.sha256(name));
    }

    /** The variables that have been stood in for. */
    public Set<String> used() {
        return used;
    }

    /**
     * Reads a value by the first form that it takes.
     *
     * @param reading is given the value of each variable
     */
    <T> T tryEach(Function<UnaryOperator<String>, T> reading) {
        IllegalArgumentException first = null;
        for (UnaryOperator<String> form : FORMS) {
            try {
                return reading.apply(name -> variables.apply(name).orElseGet(() -> {
                    used.add(name.toUpperCase(Locale.ROOT));
                    return form.apply(name.toUpperCase(Locale.ROOT));
                }));
            } catch (IllegalArgumentException e) {
                first = first == null ? e : first;
            }
        }
        throw requireNonNull(first);
    }
}
