package io.sorobanrelay.delivery;

/** Where a message goes. Its {@link #key} is what the outbox stores. */
public record Destination(Sender sender, String address) {
    public String key() {
        return sender.scheme() + ":" + address;
    }

    public boolean isChat() {
        return sender.isChat();
    }

    public boolean isReached() {
        return sender.reaches(address);
    }

    @Override
    public String toString() {
        return sender.label(address);
    }

    public boolean isOn() {
        return sender.isOn(address);
    }
}
