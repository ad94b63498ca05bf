package io.sorobanrelay.ingest;

/** The decode route's steps for one event. */
public final class Sorter {
    public void decode(Arrival arrival) {
        arrival.decode();
    }

    public String key(Arrival arrival) {
        return arrival.key();
    }

    public void keep(Arrival arrival) {
        arrival.page.kept.putIfAbsent(arrival.key(), arrival);
    }
}
