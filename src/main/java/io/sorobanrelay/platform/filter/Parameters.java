package io.sorobanrelay.platform.filter;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A request's parameters, or a command's flags in their place. */
public interface Parameters {
    Set<String> names();

    /** Every value that was given for the name. */
    List<String> all(String name);

    default Parameters without(String hidden) {
        Parameters whole = this;
        return new Parameters() {
            @Override
            public Set<String> names() {
                return whole.names().stream()
                        .filter(name -> !name.equals(hidden))
                        .collect(Collectors.toSet());
            }

            @Override
            public List<String> all(String name) {
                return name.equals(hidden) ? List.of() : whole.all(name);
            }
        };
    }

    static Parameters of(Map<String, List<String>> values) {
        return new Parameters() {
            @Override
            public Set<String> names() {
                return values.keySet();
            }

            @Override
            public List<String> all(String name) {
                return values.getOrDefault(name, List.of());
            }
        };
    }
}
