package io.sorobanrelay.delivery.chat;

import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.telegram.TelegramSettings;
import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import io.sorobanrelay.platform.config.Config;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The pace of a service that wants some time between two sends to one address. INTER_SEND_DELAY_MS replaces that time. */
public class SpacedPace implements Pace {
    private final Duration gap;
    private final ServiceClock clock;
    private final Map<String, Moment> freeAt = new ConcurrentHashMap<>();

    public SpacedPace(Duration usual, Config config, ServiceClock clock) {
        this.gap = config.isSet(TelegramSettings.SEND_DELAY) ? config.get(TelegramSettings.SEND_DELAY) : usual;
        this.clock = clock;
    }

    @Override
    public Duration gap(String address) {
        return gap;
    }

    @Override
    public boolean admit(String address) {
        return !clock.moment().isBefore(freeAt.getOrDefault(address, Moment.LONG_AGO));
    }

    @Override
    public void sent(String address, Duration asked) {
        hold(address, gap);
    }

    protected final void hold(String address, Duration wait) {
        freeAt.merge(address, clock.moment().plus(wait), Moment::orLater);
    }
}
