package io.sorobanrelay.delivery;

import io.sorobanrelay.platform.common.Moment;

/** An unbroken run of failed sends to one destination, with the latest reason. */
public record FailureStreak(Moment since, int failures, String reason, boolean needsOperator) {}
