package io.sorobanrelay.platform.store;

import java.util.List;

/**
 * A transaction that has the control row locked. No other write of the relay overlaps it, so what it reads stays true until it
 * commits. Only this package makes one.
 */
public final class Locked implements Sql {
    private final Sql transaction;

    Locked(Sql transaction) {
        this.transaction = transaction;
    }

    @Override
    public Dialect dialect() {
        return transaction.dialect();
    }

    @Override
    public List<Row> read(Query query) {
        return transaction.read(query);
    }

    @Override
    public List<Row> write(Query query) {
        return transaction.write(query);
    }

    @Override
    public void writeAtLength(Query query) {
        transaction.writeAtLength(query);
    }

    /** One more than the greatest {@code id} of a table. */
    public long nextId(String table) {
        return one(Query.of("select coalesce(max(id), 0) + 1 as id from " + table))
                .number("id");
    }
}
