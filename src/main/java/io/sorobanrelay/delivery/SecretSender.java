package io.sorobanrelay.delivery;

import java.util.List;

/** A sender whose destinations need a secret, such as a URL or a key. The secret comes from a definition or a setting, and is never stored. */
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
