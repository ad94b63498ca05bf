package io.sorobanrelay.serve.status;

import java.lang.management.ManagementFactory;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** {@link RelayMXBean}, on the same controls as the bot's commands. */
public record RelayBean(Health health, Controls controls) implements RelayMXBean {
    /** Stays registered until the returned action is run. */
    public Runnable register() {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        try {
            ObjectName name = new ObjectName("io.sorobanrelay:type=Relay");
            server.registerMBean(this, name);
            return () -> {
                try {
                    server.unregisterMBean(name);
                } catch (JMException e) {
                    throw new IllegalStateException(e);
                }
            };
        } catch (InstanceAlreadyExistsException e) {
            // A JVM that runs several relays shows the first.
            return () -> {};
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String getStatus() {
        return health.check().status();
    }

    @Override
    public String getHealth() {
        return health.report(health.check()).toString();
    }

    @Override
    public boolean isPaused() {
        return controls.snapshot().paused();
    }

    @Override
    public long getOutboxDepth() {
        return controls.snapshot().waiting();
    }

    @Override
    public long getDeadLetters() {
        return controls.snapshot().dead();
    }

    @Override
    public void pause() {
        controls.pause();
    }

    @Override
    public void resume() {
        controls.resume();
    }

    @Override
    public int retryDeadLetters() {
        return controls.retryDeadLetters();
    }
}
