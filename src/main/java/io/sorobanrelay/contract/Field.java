package io.sorobanrelay.contract;

/** A named topic, or a named part of an event's value. */
public record Field(String name, FieldType type) {}
