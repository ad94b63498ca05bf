-- Times are Unix milliseconds. The placeholders are the column types of Dialect.

-- One row. Every page's transaction locks it first, so seq order is commit order across contracts.
create table control (
    id       integer primary key check (id = 1),
    -- Raised by each instance that takes over. Writes that carry an older epoch change nothing.
    epoch    bigint not null,
    -- On PostgreSQL, when the holder of the epoch must have renewed its lease, by the server's clock.
    lease_until bigint not null default 0,
    last_seq bigint not null,
    -- The greatest seq that EVENT_RETENTION_DAYS or a reset has removed, so that a feed can say history is gone.
    pruned_seq bigint not null default 0,
    -- Whether the Mimir bot's files have had their one chance to be adopted.
    adopted  boolean not null default false,
    -- The passphrase of the network that the data came from.
    network  text,
    -- Raised by every change to the streams table.
    mirror_version bigint not null default 0
);
insert into control (id, epoch, last_seq) values (1, 0, 0);

create table contracts (
    contract_id       ${key} primary key,
    -- The position: a cursor, or the ledger to start from while there is none.
    rpc_cursor        text,
    start_ledger      bigint,
    -- Whether start_ledger is the RPC's floor, taken because the cursor had expired.
    rewound           boolean not null default false,
    -- The greatest event id committed. Only an event above it changes state or is announced.
    high_water        text,
    -- Events before this ledger are history: stored, but not announced.
    announce_from     bigint not null,
    -- Where reading first began.
    first_ledger      bigint,
    last_event_ledger bigint,
    -- The RPC's latest ledger and its close time, as of polled_at.
    chain_ledger      bigint,
    chain_time        bigint,
    polled_at         bigint,
    -- The destinations configured at the last start, to tell when one has been replaced.
    destinations      text not null default '',
    -- The fingerprint of the definition that the stored events were read by.
    decoded_with      text,
    -- Above 0 while the mirror waits to be compared with the chain. Each request raises it, so none is lost to a walk under way.
    walk_asked        bigint not null default 0,
    -- Whether streams are known to be missing from the mirror.
    incomplete        boolean not null default false,
    check ((rpc_cursor is null) <> (start_ledger is null))
);

create table events (
    seq                ${rowid} primary key,
    contract_id        ${key} not null,
    event_id           ${key} not null,
    ledger             bigint not null,
    closed_at          bigint,
    tx_hash            text not null,
    in_successful_call boolean not null,
    name               ${key},
    subject            ${key},
    -- Null when the XDR cannot be read.
    topics_json        text,
    value_json         text,
    -- Base64 as the RPC gave it; the topics are joined by commas.
    topics_xdr         text not null,
    value_xdr          text not null,
    -- An event's id fixes its ledger, so this is the key (contract_id, event_id) in chain order.
    unique (ledger, event_id, contract_id)
);
create index events_by_contract on events (contract_id, ledger);
create index events_by_name on events (name, ledger);
create index events_by_subject on events (subject, ledger) where subject is not null;

-- TricklePay's streams. Times here are the contract's own: Unix seconds.
create table streams (
    contract_id      ${key} not null,
    id               ${wide} not null,
    sender           ${key} not null,
    recipient        ${key} not null,
    token            ${key} not null,
    total_amount     ${wide} not null,
    withdrawn        ${wide} not null,
    start_time       ${wide} not null,
    end_time         ${wide} not null,
    cliff_time       ${wide} not null,
    cancelled        boolean not null,
    -- The ledger of the row's last snapshot, or 0. Events up to there are not applied.
    complete_through bigint not null,
    updated_ledger   bigint not null,
    last_event_id    text,
    primary key (contract_id, id)
) ${clustered};
create index streams_by_sender on streams (sender, contract_id, id);
create index streams_by_recipient on streams (recipient, contract_id, id);
create index streams_by_token on streams (token, contract_id, id);

-- Events that could not be decoded or applied. Their XDR is in events.
create table failed_events (
    contract_id     ${key} not null,
    event_id        ${key} not null,
    ledger          bigint not null,
    reason          text not null,
    failure_count   integer not null default 1,
    first_failed_at bigint not null,
    last_failed_at  bigint not null,
    -- When the service tries again by itself. Null for an event that could not be decoded.
    retry_at        bigint,
    primary key (contract_id, event_id)
);

-- Messages not yet delivered, in id order for each destination. A row with dead_at is a dead letter.
create table outbox (
    id          ${identity},
    destination ${key} not null,
    contract_id ${key} not null,
    event_id    ${key} not null,
    event_name  text not null,
    ledger      bigint not null,
    closed_at   bigint,
    body        text not null,
    -- The transaction's page, for the button and the preview.
    link        text,
    silent      boolean not null,
    queued_at   bigint not null,
    attempts    integer not null default 0,
    -- Set once the markup has been rejected.
    plain       boolean not null default false,
    -- The end of a wait that the destination asked for, kept so that a restart honours it.
    hold_until  bigint,
    last_error  text,
    dead_at     bigint
);
create index outbox_queue on outbox (destination, id) where dead_at is null;
create index outbox_dead on outbox (dead_at, id) where dead_at is not null;

-- Telegram gives a group a new id when it becomes a supergroup.
create table chat_moves (
    destination ${key} primary key,
    moved_to    text not null
);

-- What `relay cursor reset` has set aside. The service never reads these.
create table retired_contracts as select cast(0 as bigint) as retired_at, contracts.* from contracts;
create table retired_events as select cast(0 as bigint) as retired_at, events.* from events;
create table retired_streams as select cast(0 as bigint) as retired_at, streams.* from streams;
create table retired_failed_events as select cast(0 as bigint) as retired_at, failed_events.* from failed_events;
