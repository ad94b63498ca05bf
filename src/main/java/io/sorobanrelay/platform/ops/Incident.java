package io.sorobanrelay.platform.ops;

import java.time.Instant;

/** Something that went wrong, with its text already redacted and bounded. */
public record Incident(Instant at, String message) {}
