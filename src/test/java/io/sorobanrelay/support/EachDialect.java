package io.sorobanrelay.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Gives a test SQLite, and under {@code -Plong} PostgreSQL too. It is for tests that boot the service to see a behaviour.
 * One whose subject is SQL that differs takes {@code @EnumSource}, and always runs on both.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@MethodSource("io.sorobanrelay.support.TestPostgres#dialects")
public @interface EachDialect {}
