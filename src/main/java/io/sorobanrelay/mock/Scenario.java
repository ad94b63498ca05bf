package io.sorobanrelay.mock;

import io.sorobanrelay.mock.state.MockCall;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * One application's part of the demo.
 *
 * @param settings those that follow its contracts
 * @param definitions the text of each that it needs, by name
 * @param ledgers the events that the demo opens with, by ledger
 * @param calls those that {@link #CALLER} makes beside them, by ledger
 * @param announcements how many messages those cause
 * @param later from the number of a later ledger and its time, what happens in it
 */
public record Scenario(
        Map<String, String> settings,
        Map<String, String> definitions,
        Map<Long, List<MockEvent>> ledgers,
        Map<Long, List<MockCall>> calls,
        int announcements,
        BiFunction<Integer, Long, List<MockEvent>> later) {
    /** Scenarios happen from here to {@link #TIP}. What they need beforehand goes in the ledger before. */
    public static final long FIRST_LEDGER = 4_226_691;

    public static final String CALLER = Vals.account("stranger");

    public static final long TIP = 4_226_733;
}
