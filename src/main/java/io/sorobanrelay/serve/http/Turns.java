package io.sorobanrelay.serve.http;

import io.sorobanrelay.platform.common.Moment;
import io.sorobanrelay.platform.common.ServiceClock;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/** Lets a few requests run at once. The others wait in order, holding no thread, in a queue bounded in length and time. */
final class Turns {
    static final int MAX_WAITING = 256;
    static final Duration MAX_WAIT = Duration.ofSeconds(3);

    private final Set<Turn> waiting = new LinkedHashSet<>();
    private final ServiceClock clock;
    private int free;

    private enum State {
        WAITING,
        GIVEN,
        RUNNING,
        OVER
    }

    Turns(int atOnce, ServiceClock clock) {
        this.free = atOnce;
        this.clock = clock;
    }

    /** One request's place. Its callbacks run under the lock, so they must only hand the work on. */
    final class Turn {
        private final Moment deadline = clock.moment().plus(MAX_WAIT);
        private final Runnable given;
        private final Runnable refused;
        private State state = State.WAITING;

        private Turn(Runnable given, Runnable refused) {
            this.given = given;
            this.refused = refused;
        }

        /** False when the caller has left, so that there is nothing to do. */
        boolean begin() {
            synchronized (Turns.this) {
                if (state == State.GIVEN) {
                    state = State.RUNNING;
                }
                return state == State.RUNNING;
            }
        }

        /** The caller has left. Work that has begun keeps its turn, since it keeps its thread and its connection. */
        void abandon() {
            synchronized (Turns.this) {
                if (state != State.RUNNING) {
                    end();
                }
            }
        }

        void end() {
            synchronized (Turns.this) {
                free += state == State.GIVEN || state == State.RUNNING ? 1 : 0;
                state = State.OVER;
                waiting.remove(this);
                advance();
            }
        }
    }

    synchronized Turn join(Runnable given, Runnable refused) {
        Turn turn = new Turn(given, refused);
        if (waiting.size() < MAX_WAITING) {
            waiting.add(turn);
            advance();
        } else {
            refuse(turn);
        }
        return turn;
    }

    synchronized void refuseOverdue() {
        while (!waiting.isEmpty() && clock.moment().isAfter(first().deadline)) {
            refuse(first());
        }
    }

    private void advance() {
        for (; free > 0 && !waiting.isEmpty(); free--) {
            Turn turn = first();
            waiting.remove(turn);
            turn.state = State.GIVEN;
            turn.given.run();
        }
    }

    private void refuse(Turn turn) {
        waiting.remove(turn);
        turn.state = State.OVER;
        turn.refused.run();
    }

    private Turn first() {
        return waiting.iterator().next();
    }
}
