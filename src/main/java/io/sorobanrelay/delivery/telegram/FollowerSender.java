package io.sorobanrelay.delivery.telegram;

import io.sorobanrelay.delivery.Destination;
import io.sorobanrelay.delivery.Pace;
import io.sorobanrelay.delivery.Parcel;
import io.sorobanrelay.delivery.Sender;
import io.sorobanrelay.platform.config.YamlNode;
import java.util.List;

/** Posts to the chats that have sent {@code /follow}, with what the bot's limits leave over. No definition names one. */
public record FollowerSender(TelegramSender telegram) implements Sender {
    @Override
    public String scheme() {
        return "follower";
    }

    @Override
    public List<String> keys() {
        return List.of();
    }

    @Override
    public List<Destination> parse(YamlNode entry) {
        return List.of();
    }

    @Override
    public void send(Parcel parcel) {
        telegram.send(parcel);
    }

    @Override
    public boolean isChat() {
        return true;
    }

    @Override
    public boolean isForFollowers() {
        return true;
    }

    @Override
    public List<String> format(String html) {
        return telegram.format(html);
    }

    @Override
    public boolean isOn(String address) {
        return telegram.config().get(TelegramSettings.FOLLOW_ENABLED) && telegram.reaches(address);
    }

    @Override
    public String label(String address) {
        return "follower's " + telegram.label(address);
    }

    @Override
    public Pace pace() {
        return telegram.pace().ofFollowers();
    }
}
