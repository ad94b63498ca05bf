package io.sorobanrelay.support;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.OutboxRow;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.SendException;
import io.sorobanrelay.delivery.SendFailure;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** A kind of destination that takes what it is sent, after failing in the ways that a test has queued. */
public final class PlaySender implements Sender, Pace {
    public final Deque<SendFailure> failures = new ArrayDeque<>();

    /** Each try, as its address and its bodies. */
    public final List<String> tries = new ArrayList<>();

    public Pace pace = this;

    private final String scheme;

    public PlaySender(String scheme) {
        this.scheme = scheme;
    }

    @Override
    public String scheme() {
        return scheme;
    }

    @Override
    public List<String> keys() {
        return List.of(scheme);
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return List.of(new Destination(this, entry.get(scheme).text()));
    }

    @Override
    public void send(Parcel parcel) {
        tries.add(parcel.address() + " "
                + parcel.rows().stream()
                        .map(row -> row.message().body() + (row.plain() ? " plain" : ""))
                        .collect(Collectors.joining("+")));
        if (!failures.isEmpty()) {
            throw new SendException(failures.remove());
        }
    }

    @Override
    public Pace pace() {
        return pace;
    }

    @Override
    public int lookahead() {
        return 3;
    }

    @Override
    public int packable(List<OutboxRow> waiting) {
        return waiting.size();
    }
}
