package io.sorobanrelay.store;

import java.util.Map;

/** The few things that SQLite and PostgreSQL spell differently. */
public enum Dialect {
    SQLITE,
    POSTGRESQL;

    /** Column types for the migrations, which are otherwise the same on both. */
    Map<String, String> columnTypes() {
        return switch (this) {
            case SQLITE -> Map.of("key", "text", "rowid", "integer", "identity", "integer primary key autoincrement");
            // Byte order, whatever the database's locale, is what makes id order chain order.
            case POSTGRESQL ->
                Map.of(
                        "key",
                        "text collate \"C\"",
                        "rowid",
                        "bigint",
                        "identity",
                        "bigint generated always as identity primary key");
        };
    }
}
