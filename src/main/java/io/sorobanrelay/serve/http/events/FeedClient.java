package io.sorobanrelay.serve.http.events;

import io.sorobanrelay.definition.Catalog;
import io.sorobanrelay.definition.Viewer;
import io.sorobanrelay.definition.schema.DecodedEvent;
import io.sorobanrelay.definition.schema.Schema;
import io.sorobanrelay.log.StoredEvent;
import io.sorobanrelay.log.search.EventFilter;
import io.sorobanrelay.log.search.EventSearch;
import io.sorobanrelay.serve.http.HttpError;
import io.sorobanrelay.serve.http.Request;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One open /events/stream. */
final class FeedClient extends Subscriber {
    /** It only moves forward. Each stage belongs to one of the feed's two threads, which alone touches the client then. */
    enum Stage {
        NEW,
        /** Its start is being searched for. */
        SEEKING,
        BEHIND,
        LIVE
    }

    volatile EventFilter filter;
    final @Nullable String resumeAfter;

    volatile Stage stage = Stage.NEW;

    /** The last seq dealt with. */
    long position;

    /** While it is seeking, the next ledger to look at. */
    long searchFrom;

    /** The client has been told of what it had lost as of this. */
    FeedSource.Head told = FeedSource.Head.ORIGIN;

    private final Request asked;
    private Catalog selectedFrom;

    /** @throws HttpError for a filter that is wrong */
    FeedClient(
            HttpServerRequest request, Request asked, Viewer.Role role, Catalog catalog, @Nullable String resumeAfter) {
        super(request, role);
        this.asked = asked;

        this.selectedFrom = catalog;
        this.filter = select(catalog);
        this.resumeAfter = resumeAfter;
    }

    private EventFilter select(Catalog catalog) {
        return HttpError.parsing(() -> EventFilter.parse(asked, Viewer.of(role, catalog)));
    }

    /**
     * An edit can give a definition another watch's key, and change what a stranger may see. Says whether the client may still have
     * what it asked for. Anyone else keeps a definition that is gone, since it may be back in a moment.
     */
    boolean follow(Catalog catalog) {
        if (!catalog.isSameAs(selectedFrom)) {
            selectedFrom = catalog;
            try {
                filter = select(catalog);
            } catch (HttpError gone) {
                return role != Viewer.Role.STRANGER;
            }
        }
        return true;
    }

    /** Call it once the client has been {@link #told}. */
    FeedIds ids() {
        return new FeedIds(told.databaseId(), filter.scope().hidesDefinitions());
    }

    /** Adds the slice's events that the client wants and has not had, until the chunk is over so many bytes, and moves past them. */
    void fill(
            Buffer chunk,
            int bytes,
            FeedSource.Next slice,
            Function<EventSearch.Found, byte[]> render,
            BiFunction<StoredEvent, Schema, DecodedEvent> decode) {
        long sent = position;
        for (EventSearch.Found found : slice.events()) {
            if (found.event().seq() <= sent) {
                continue;
            }
            if (chunk.length() > bytes) {
                return;
            }
            position = found.event().seq();
            if (filter.accepts(found.event(), schema -> decode.apply(found.event(), schema))) {
                chunk.appendBytes(render.apply(found));
            }
        }
        position = slice.through();
    }

    @Override
    String lastId() {
        return ids().write(position);
    }
}
