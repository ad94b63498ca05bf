package io.sorobanrelay.platform.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.Dns;
import okhttp3.Response;

/**
 * Makes an HTTP call on the caller's thread, since handing a quick one to another thread and back costs as much as making it. A socket's
 * read and the look-up of a name heed neither an interrupt nor a deadline, so this ends the call for them.
 */
final class BlockingCall extends AbstractInterruptibleChannel {
    private static final ThreadLocal<Long> DEADLINE_NANOS = new ThreadLocal<>();

    private final Call call;

    interface Reader {
        BoundedHttp.Reply read(Response response) throws IOException, BoundedHttp.NoReply;
    }

    BlockingCall(Call call) {
        this.call = call;
    }

    BoundedHttp.Reply execute(Duration deadline, Reader reader) throws BoundedHttp.NoReply {
        long end = System.nanoTime() + deadline.toNanos();
        call.timeout().deadlineNanoTime(end);
        DEADLINE_NANOS.set(end);
        try {
            try {
                begin();
                return reader.read(call.execute());
            } finally {
                DEADLINE_NANOS.remove();
                end(true);
            }
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw new BoundedHttp.NoReply(BoundedHttp.NoReply.Reason.BROKEN, "interrupted");
            }
            throw System.nanoTime() - end >= 0 ? BoundedHttp.timedOut(deadline) : BoundedHttp.explain(e);
        }
    }

    /** The JVM calls it when the thread is interrupted. */
    @Override
    protected void implCloseChannel() {
        call.cancel();
    }

    static Dns lookingUpOn(Executor others) {
        return host -> {
            Long end = DEADLINE_NANOS.get();
            if (end == null) {
                return Dns.SYSTEM.lookup(host);
            }
            FutureTask<List<InetAddress>> lookup = new FutureTask<>(() -> Dns.SYSTEM.lookup(host));
            others.execute(lookup);
            try {
                return lookup.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new UnknownHostException();
            } catch (ExecutionException | TimeoutException e) {
                throw new UnknownHostException();
            }
        };
    }
}
