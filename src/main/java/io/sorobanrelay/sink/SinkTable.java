package io.sorobanrelay.sink;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Query;
import io.sorobanrelay.store.Sql;
import io.sorobanrelay.watch.Catalog;

/** How far each sink has acknowledged its watch's events. The feeder's reads and writes carry its epoch. */
public final class SinkTable {
    private SinkTable() {}

    /** One that is new starts from the beginning. Call it only with the control row locked. */
    public static void settle(Sql transaction, Catalog catalog) {
        transaction.write(Query.of("update sinks set followed = false"));
        catalog.alertings()
                .forEach((watch, alerting) -> alerting.sinks()
                        .forEach(sink -> transaction.write(Query.of(
                                "insert into sinks (watch, destination) values (?, ?) on conflict (watch, destination) do update set followed = true",
                                watch,
                                sink.key()))));
    }

    /** Each that is followed, with how far it is {@code behind}, counted in the events of all definitions. */
    public static Query lags() {
        return Query.of("select watch, destination, last_seq - seq as behind from sinks, control where followed");
    }

    /** Those that events may be waiting for, each with the {@code last_seq} of all. */
    static Query behind(long epoch) {
        return Query.of(
                "select sinks.*, last_seq from sinks, control where followed and seq < last_seq and epoch = ?", epoch);
    }

    /** No row comes back to an instance that another has replaced. */
    static Query acknowledged(long epoch, String watch, Destination sink, long seq) {
        return Query.of(
                "update sinks set seq = ? where watch = ? and destination = ? and " + ControlTable.HOLDS_EPOCH
                        + " returning 1",
                seq,
                watch,
                sink.key(),
                epoch);
    }
}
