package io.sorobanrelay.definition;

import java.util.Set;

/**
 * The managed lists of one definition, by their names in lower case.
 *
 * @param followed those that its {@code ids} or {@code wallets} name
 * @param tested whether a condition names any
 * @param version the last change of any list that its watch has taken up
 */
public record ListUse(Set<String> declared, Set<String> followed, boolean tested, long version) {
    public static final ListUse NONE = new ListUse(Set.of(), Set.of(), false, 0);

    public ListUse asOf(long change) {
        return new ListUse(declared, followed, tested, change);
    }
}
