package io.sorobanrelay.chain.spec;

import java.util.List;

/** A type as a spec gives it. */
public sealed interface SpecType {
    /** @param wire as a definition spells it. Whatever a definition cannot describe further is {@code map} or {@code any} */
    record Plain(String wire) implements SpecType {}

    record Option(SpecType present) implements SpecType {}

    record Vec(SpecType item) implements SpecType {}

    record Tuple(List<SpecType> parts) implements SpecType {}

    /** One of the spec's own structs, unions or enums, which may not be there, or may hold itself. */
    record Named(String name) implements SpecType {}
}
