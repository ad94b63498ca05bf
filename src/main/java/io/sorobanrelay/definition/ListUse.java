package io.sorobanrelay.definition;

import java.util.Set;

/**
 * The managed lists of one definition, by their names in lower case.
 *
 * @param followed those that its {@code ids} or {@code wallets} name
 * @param tested those that its conditions name
 * @param version the last change of any list that its watch has taken up
 * @param testedVersion the last change of a list that its conditions name
 */
public record ListUse(
        Set<String> declared, Set<String> followed, Set<String> tested, long version, long testedVersion) {
    public static final ListUse NONE = new ListUse(Set.of(), Set.of(), Set.of(), 0, 0);

    public ListUse asOf(long change, long testedChange) {
        return new ListUse(declared, followed, tested, change, testedChange);
    }

    public boolean uses(String list) {
        return followed.contains(list) || tested.contains(list);
    }
}
