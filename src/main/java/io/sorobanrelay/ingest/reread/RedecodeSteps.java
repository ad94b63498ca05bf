package io.sorobanrelay.ingest.reread;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.sorobanrelay.alert.Alerting;
import io.sorobanrelay.common.Text;
import io.sorobanrelay.contract.DecodedEvent;
import io.sorobanrelay.event.EventSet;
import io.sorobanrelay.event.FailedEventTable;
import io.sorobanrelay.event.StoredEvent;
import io.sorobanrelay.event.TakenEvents;
import io.sorobanrelay.ingest.Membership;
import io.sorobanrelay.stellar.Position;
import io.sorobanrelay.stellar.RawEvent;
import io.sorobanrelay.store.ControlTable;
import io.sorobanrelay.store.Database;
import io.sorobanrelay.store.Row;
import io.sorobanrelay.watch.Catalog;
import io.sorobanrelay.watch.DiscoveredMembers;
import io.sorobanrelay.watch.MemberTable;
import io.sorobanrelay.watch.Members;
import io.sorobanrelay.watch.Watch;
import io.sorobanrelay.watch.WatchSettings;
import io.sorobanrelay.watch.WatchState;
import io.sorobanrelay.watch.WatchTable;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Goes through stored events for the leader: after a change of definition, to decode them again and to find the contracts that
 * they name, and when a retry is due.
 */
public final class RedecodeSteps {
    private static final Logger LOG = LoggerFactory.getLogger(RedecodeSteps.class);

    /** Again and again, since a step may have come before a start, or between a page's reading of the clock and its commit. */
    private static final Duration LOOK_FOR_CLOCK_STEPS = Duration.ofSeconds(15);

    private final Redecoder redecoder;
    private final Database database;
    private final Supplier<Optional<Catalog>> inForce;
    private final Runnable membersChanged;
    private @Nullable Catalog finished;
    private Instant lastLook = Instant.MIN;

    /** @param inForce empty while it is not to go on */
    public RedecodeSteps(Redecoder redecoder, Supplier<Optional<Catalog>> inForce, Runnable membersChanged) {
        this.redecoder = redecoder;
        this.database = redecoder.database();
        this.inForce = inForce;
        this.membersChanged = membersChanged;
    }

    /** Those that failed only because a projection could not read the chain. */
    public void retryDue() {
        Instant now = redecoder.clock().instant();
        if (now.isBefore(lastLook) || now.isAfter(lastLook.plus(LOOK_FOR_CLOCK_STEPS))) {
            database.write(FailedEventTable.dueIfAhead(now));
            lastLook = now;
        }
        inForce.get()
                .ifPresent(catalog -> catalog.byId().keySet().stream()
                        .filter(redecoder.projection()::follows)
                        .forEach(id -> {
                            List<RawEvent> due = FailedEventTable.due(database, id, now, Redecoder.BATCH).stream()
                                    .map(FailedEventTable.Failed::event)
                                    .sorted(Comparator.comparing(RawEvent::key))
                                    .toList();
                            int mended = due.size()
                                    - redecoder
                                            .redecode(catalog.alerting(id), due)
                                            .size();
                            if (mended > 0) {
                                LOG.info("applied {} that had failed", Text.count(mended, "event"));
                            }
                        }));
    }

    public synchronized void followSchemas() {
        Catalog catalog = inForce.get().orElse(null);
        if (catalog == null || (finished != null && finished.isVersionOf(catalog))) {
            return;
        }
        Map<String, Row> rows = WatchTable.rows(database);
        Pass pass = new Pass(catalog);
        // Contracts that nobody reads yet matter more than names that are out of date.
        catalog.watches().forEach(watch -> pass.discover(watch, requireNonNull(rows.get(watch.id())), false));
        catalog.watches().forEach(watch -> pass.bringUpToDate(watch, requireNonNull(rows.get(watch.id()))));
        // A factory that is a group must first have taken its stored events, and what it then names has some of its
        // own.
        if (pass.adoptAll()) {
            Pass next = new Pass(catalog);
            catalog.watches().forEach(watch -> next.discover(watch, requireNonNull(rows.get(watch.id())), true));
            finished = (!next.discovered || next.adoptAll()) && next.goesOn() ? catalog : finished;
        }
    }

    /** Over what was stored when it began. Later events are read by the same definitions anyway. */
    private final class Pass {
        private final Catalog catalog;
        private final long throughSeq = ControlTable.lastSeq(database);
        private boolean cutShort;
        private boolean discovered;

        Pass(Catalog catalog) {
            this.catalog = catalog;
        }

        boolean goesOn() {
            cutShort |= inForce.get().filter(catalog::isVersionOf).isEmpty();
            return !cutShort;
        }

        void discover(Watch group, Row row, boolean fromGroups) {
            Watch factory = catalog.factory(group)
                    .filter(one -> one.isGroup() == fromGroups)
                    .orElse(null);
            if (factory == null || factory.fingerprint().equals(row.textOrNull("discovered_with"))) {
                return;
            }
            Membership.Named named = new Membership.Named();
            each(
                    factory.events(),
                    events -> events.forEach(
                            event -> named.add(group, factory.schema().decode(event.raw()))));
            if (!goesOn()) {
                return;
            }
            database.transaction(sql -> {
                redecoder.lock().accept(sql);
                String rule = catalog.discoveryRule(group);
                if (!sql.write(DiscoveredMembers.searched(group.id(), rule, factory.fingerprint()))
                        .isEmpty()) {
                    WatchState state = WatchTable.state(WatchTable.row(sql, group.id()));
                    // As at a cold start.
                    long recent = requireNonNullElse(state.chainLedger(), 0L)
                            - redecoder.config().get(WatchSettings.LOOKBACK_LEDGERS);
                    DiscoveredMembers.discover(sql, group, state, named.ledgers, Math.max(state.announceFrom(), recent))
                            .forEach(sql::write);
                }
                return true;
            });
            discovered = true;
            membersChanged.run();
        }

        void bringUpToDate(Watch watch, Row row) {
            String id = watch.id();
            String before = row.textOrNull("decoded_with");
            String fingerprint = watch.reading();
            if (fingerprint.equals(before) || !goesOn()) {
                return;
            }
            if (before != null) {
                LOG.info("{}: its definition has changed, so its stored events are being read again", watch.source());
            }
            Alerting alerting = catalog.alerting(id);
            // The failed ones go first, since their alerts are waiting.
            for (String after = ""; goesOn(); ) {
                List<RawEvent> failed = FailedEventTable.after(database, id, after, Redecoder.BATCH).stream()
                        .map(FailedEventTable.Failed::event)
                        .toList();
                if (failed.isEmpty()) {
                    break;
                }
                redecoder.redecode(
                        alerting,
                        failed.stream()
                                .filter(raw ->
                                        !(watch.schema().decode(raw).reading() instanceof DecodedEvent.Malformed))
                                .toList());
                after = failed.get(failed.size() - 1).key();
            }
            long count = each(watch.events(), events -> redecoder.redecode(alerting, outOfDate(id, alerting, events)));

            if (goesOn()) {
                database.write(WatchTable.decodedWith(id, fingerprint));
                if (before != null) {
                    LOG.info(
                            "{}: its definition has changed; {} read again",
                            watch.source(),
                            Text.count(count, "stored event"));
                }
            }
        }

        /** Says whether every group is done. */
        boolean adoptAll() {
            return catalog.watches().stream()
                                    .filter(group -> group.isGroup() && !adopt(group))
                                    .count()
                            == 0
                    && goesOn();
        }

        /** A group's name covers all that is stored of its members, whichever watch stored it. */
        private boolean adopt(Watch group) {
            Row row = WatchTable.row(database, group.id());
            long done = row.number("adopted_cohort");
            long newest = row.number("revision");
            // An event that it had taken would no longer be news to the catch-up.
            if (MemberTable.awaitsNews(database, group.id())) {
                return false;
            }
            Members joined = MemberTable.cohorts(database, group, done + 1, newest);
            Position read = WatchTable.state(row).position();
            Consumer<List<StoredEvent>> take = events -> take(group, joined, read, events);
            if (!joined.isWallets()) {
                joined.addresses().forEach(contract -> each(EventSet.ofContract(contract), take));
            } else if (joined.size() > 0 && (done == 0 || group.startLedger() != null)) {
                // That reads every event, so a list that only grows by wallets with no history is spared it.
                each(EventSet.ALL, take);
            }
            if (goesOn()) {
                database.write(MemberTable.adopted(group.id(), newest));
            }
            return true;
        }

        /** What it is yet to read it takes then, as news. */
        private void take(Watch group, Members members, Position read, List<StoredEvent> events) {
            List<RawEvent> wanted = events.stream()
                    .map(StoredEvent::raw)
                    .filter(raw -> read.covers(raw) && members.includes(raw))
                    .toList();
            Set<String> taken = TakenEvents.keys(database, group.id(), wanted);
            redecoder.redecode(
                    catalog.alerting(group.id()),
                    wanted.stream()
                            .filter(raw -> !taken.contains(raw.globalKey()))
                            .toList());
        }

        private long each(EventSet set, Consumer<List<StoredEvent>> visitor) {
            long count = 0;
            for (RawEvent after = null; goesOn(); ) {
                List<StoredEvent> events = set.next(database, after, throughSeq, Redecoder.BATCH);
                if (events.isEmpty()) {
                    break;
                }
                visitor.accept(events);
                count += events.size();
                after = events.get(events.size() - 1).raw();
            }
            return count;
        }
    }

    /** Most changes of a schema leave most rows as they are, and those cost no transaction. */
    private List<RawEvent> outOfDate(String watchId, Alerting alerting, List<StoredEvent> events) {
        Set<String> listed = FailedEventTable.histories(
                        database, watchId, events.stream().map(StoredEvent::raw).toList())
                .keySet();
        return events.stream()
                .filter(stored -> {
                    DecodedEvent event = alerting.schema().decode(stored.raw());
                    return !StoredEvent.of(event, alerting.group())
                                    .at(stored.seq())
                                    .equals(stored)
                            || (redecoder.failsNow(alerting, event)
                                    && !listed.contains(event.raw().globalKey()));
                })
                .map(StoredEvent::raw)
                .toList();
    }
}
