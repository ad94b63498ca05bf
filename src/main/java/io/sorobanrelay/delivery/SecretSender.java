package io.sorobanrelay.delivery;

import java.util.List;

/** A kind of destination that can be reached only with what its definition or setting gave. */
public interface SecretSender extends Sender {
    SecretTargets<?> targets();

    @Override
    default void use(List<Destination> used) {
        targets().use(used);
    }

    @Override
    default boolean isOn(String address) {
        return targets().isOn(address);
    }

    @Override
    default boolean reaches(String address) {
        return targets().reaches(address);
    }
}
