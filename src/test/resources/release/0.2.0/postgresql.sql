CREATE SCHEMA analyst;
CREATE SCHEMA soroban_relay;
CREATE TABLE soroban_relay.table_rows (
    table_id bigint NOT NULL,
    row_key text NOT NULL COLLATE pg_catalog."C",
    cells text NOT NULL,
    s0 text COLLATE pg_catalog."C",
    s1 text COLLATE pg_catalog."C",
    s2 text COLLATE pg_catalog."C",
    s3 text COLLATE pg_catalog."C",
    s4 text COLLATE pg_catalog."C",
    s5 text COLLATE pg_catalog."C",
    s6 text COLLATE pg_catalog."C",
    s7 text COLLATE pg_catalog."C",
    s8 text COLLATE pg_catalog."C",
    s9 text COLLATE pg_catalog."C",
    s10 text COLLATE pg_catalog."C",
    s11 text COLLATE pg_catalog."C",
    s12 text COLLATE pg_catalog."C",
    s13 text COLLATE pg_catalog."C",
    s14 text COLLATE pg_catalog."C",
    s15 text COLLATE pg_catalog."C"
);
CREATE TABLE soroban_relay.table_states (
    id bigint NOT NULL,
    contract text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    watch text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    layout text NOT NULL,
    folded_seq bigint NOT NULL,
    pruned_through bigint NOT NULL,
    ready boolean NOT NULL,
    blocked boolean DEFAULT false NOT NULL,
    followed boolean DEFAULT true NOT NULL,
    dropped boolean DEFAULT false NOT NULL,
    uncounted_from bigint DEFAULT 0 NOT NULL,
    uncounted_to bigint DEFAULT 0 NOT NULL
);
CREATE VIEW soroban_relay.coin_holders AS
 SELECT table_rows.row_key AS holder,
    (((table_rows.cells)::jsonb ->> 'balance'::text))::numeric AS balance,
    (((table_rows.cells)::jsonb ->> 'received'::text))::bigint AS received
   FROM soroban_relay.table_rows
  WHERE (table_rows.table_id = ( SELECT table_states.id
           FROM soroban_relay.table_states
          WHERE (table_states.ready AND (table_states.contract = 'coin'::text) AND (table_states.name = 'holders'::text))));
CREATE TABLE soroban_relay.contracts (
    contract_id text NOT NULL COLLATE pg_catalog."C",
    rpc_cursor text,
    start_ledger bigint,
    rewound boolean DEFAULT false NOT NULL,
    high_water text,
    announce_from bigint NOT NULL,
    first_ledger bigint,
    last_event_ledger bigint,
    chain_ledger bigint,
    chain_time bigint,
    polled_at bigint,
    destinations text DEFAULT ''::text NOT NULL,
    decoded_with text,
    walk_asked bigint DEFAULT 0 NOT NULL,
    incomplete boolean DEFAULT false NOT NULL,
    failed_count bigint DEFAULT 0 NOT NULL,
    told_through text,
    revision bigint DEFAULT 0 NOT NULL,
    followed boolean DEFAULT true NOT NULL,
    adopted_cohort bigint DEFAULT 0 NOT NULL,
    listed_with text,
    discovery text DEFAULT ''::text NOT NULL,
    discovered_with text,
    discovered_count bigint DEFAULT 0 NOT NULL,
    catches_up text,
    cohort bigint,
    through text,
    wanted_from bigint DEFAULT 0 NOT NULL,
    definition text DEFAULT ''::text NOT NULL,
    CONSTRAINT contracts_check CHECK (((rpc_cursor IS NULL) <> (start_ledger IS NULL)))
);
CREATE TABLE soroban_relay.events (
    seq bigint NOT NULL,
    contract_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    ledger bigint NOT NULL,
    closed_at bigint,
    tx_hash text NOT NULL,
    in_successful_call boolean NOT NULL,
    name text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    topics_json text,
    value_json text,
    topics_xdr text NOT NULL,
    value_xdr text NOT NULL,
    watch text COLLATE pg_catalog."C",
    fields_json text,
    renamed boolean DEFAULT false NOT NULL
);
CREATE VIEW soroban_relay.coin_transfer AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'transfer'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))) AND events.in_successful_call);
CREATE VIEW analyst.payers AS
 SELECT t."from" AS payer,
    sum(t.amount) AS paid,
    max(t.closed_at) AS last_paid,
    h.balance
   FROM (soroban_relay.coin_transfer t
     JOIN soroban_relay.coin_holders h ON ((h.holder = t."from")))
  GROUP BY t."from", h.balance;
CREATE TABLE soroban_relay.alert_buckets (
    alert bigint NOT NULL,
    bucket text NOT NULL COLLATE pg_catalog."C",
    events bigint NOT NULL,
    sums text NOT NULL,
    symbol text NOT NULL,
    armed boolean NOT NULL,
    cool_until bigint NOT NULL,
    held bigint NOT NULL,
    expires bigint NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE soroban_relay.alert_entries (
    alert bigint NOT NULL,
    bucket text NOT NULL COLLATE pg_catalog."C",
    closed_at bigint NOT NULL,
    serial bigint NOT NULL,
    events bigint NOT NULL,
    sums text NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE soroban_relay.alert_states (
    id bigint NOT NULL,
    watch text NOT NULL COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    fingerprint text NOT NULL,
    clock bigint DEFAULT 0 NOT NULL,
    read_through text,
    started bigint DEFAULT 0 NOT NULL,
    heard bigint DEFAULT 0 NOT NULL,
    since bigint DEFAULT 0 NOT NULL,
    pending boolean DEFAULT false NOT NULL,
    resumed bigint DEFAULT 0 NOT NULL,
    missing boolean DEFAULT false NOT NULL,
    fired bigint DEFAULT 0 NOT NULL,
    fired_at bigint,
    fired_ledger bigint,
    fired_event text
);
ALTER TABLE soroban_relay.alert_states ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME soroban_relay.alert_states_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW soroban_relay.auction_bid AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'lot_id'::text))::numeric AS lot_id,
    ((events.fields_json)::jsonb ->> 'bidder'::text) AS bidder,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'::text) AND (events.name = 'bid'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.auction_listed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'lot_id'::text))::numeric AS lot_id,
    ((events.fields_json)::jsonb ->> 'seller'::text) AS seller,
    ((events.fields_json)::jsonb ->> 'title'::text) AS title,
    ((events.fields_json)::jsonb ->> 'note'::text) AS note
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'::text) AND (events.name = 'listed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'::text))) AND events.in_successful_call);
CREATE TABLE soroban_relay.chat_moves (
    destination text NOT NULL COLLATE pg_catalog."C",
    moved_to text NOT NULL
);
CREATE VIEW soroban_relay.coin_approve AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'spender'::text) AS spender,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    (((events.fields_json)::jsonb ->> 'live_until_ledger'::text))::bigint AS live_until_ledger
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'approve'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.coin_burn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'burn'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.coin_clawback AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'admin'::text) AS admin,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'clawback'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.coin_fee AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'fee'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))));
CREATE VIEW soroban_relay.coin_mint AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'admin'::text) AS admin,
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text) AND (events.name = 'mint'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'::text))) AND events.in_successful_call);
CREATE TABLE soroban_relay.control (
    id integer NOT NULL,
    epoch bigint NOT NULL,
    lease_until bigint DEFAULT 0 NOT NULL,
    last_seq bigint NOT NULL,
    pruned_seq bigint DEFAULT 0 NOT NULL,
    adopted boolean DEFAULT false NOT NULL,
    network text,
    mirror_version bigint DEFAULT 0 NOT NULL,
    database_id text,
    prunings bigint DEFAULT 0 NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    searchable_seq bigint DEFAULT 0 NOT NULL,
    CONSTRAINT control_id_check CHECK ((id = 1))
);
CREATE VIEW soroban_relay.factory_fee_to AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'setter'::text) AS setter,
    ((events.fields_json)::jsonb ->> 'old'::text) AS old,
    ((events.fields_json)::jsonb ->> 'new'::text) AS new
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text) AND (events.name = 'fee_to'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.factory_fees AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'fees_enabled'::text))::boolean AS fees_enabled
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text) AND (events.name = 'fees'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.factory_init AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'setter'::text) AS setter
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text) AND (events.name = 'init'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.factory_new_pair AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'pair'::text) AS pair,
    ((events.fields_json)::jsonb ->> 'token_0'::text) AS token_0,
    ((events.fields_json)::jsonb ->> 'token_1'::text) AS token_1,
    (((events.fields_json)::jsonb ->> 'new_pairs_length'::text))::bigint AS new_pairs_length
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text) AND (events.name = 'new_pair'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.factory_setter AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'old'::text) AS old,
    ((events.fields_json)::jsonb ->> 'new'::text) AS new
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text) AND (events.name = 'setter'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'::text))) AND events.in_successful_call);
CREATE TABLE soroban_relay.failed_events (
    watch text NOT NULL COLLATE pg_catalog."C",
    contract_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    ledger bigint NOT NULL,
    reason text NOT NULL,
    failure_count integer DEFAULT 1 NOT NULL,
    first_failed_at bigint NOT NULL,
    last_failed_at bigint NOT NULL,
    retry_at bigint,
    announced boolean DEFAULT false NOT NULL
);
CREATE TABLE soroban_relay.flyway_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE soroban_relay.follower_mail (
    id bigint NOT NULL,
    targets text NOT NULL,
    told text NOT NULL,
    copied text DEFAULT ''::text NOT NULL,
    contract_id text NOT NULL,
    event_id text NOT NULL,
    event_name text NOT NULL,
    ledger bigint NOT NULL,
    closed_at bigint,
    body text NOT NULL,
    link text,
    silent boolean NOT NULL,
    queued_at bigint NOT NULL
);
ALTER TABLE soroban_relay.follower_mail ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME soroban_relay.follower_mail_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE soroban_relay.follows (
    target text NOT NULL COLLATE pg_catalog."C",
    chat text NOT NULL COLLATE pg_catalog."C",
    username text NOT NULL,
    destination text NOT NULL COLLATE pg_catalog."C",
    shown text NOT NULL
);
CREATE TABLE soroban_relay.gaps (
    contract_id text NOT NULL COLLATE pg_catalog."C",
    from_ledger bigint NOT NULL,
    to_ledger bigint NOT NULL,
    cursor_ledger bigint,
    found_at bigint NOT NULL
);
CREATE TABLE soroban_relay.history (
    id integer NOT NULL,
    recent_ledgers bigint DEFAULT 0 NOT NULL,
    recent_millis bigint DEFAULT 0 NOT NULL,
    read_at bigint DEFAULT 0 NOT NULL,
    lake_read_at bigint DEFAULT 0 NOT NULL,
    lake_problem text,
    rpc_floor bigint DEFAULT 0 NOT NULL,
    CONSTRAINT history_id_check CHECK ((id = 1))
);
CREATE TABLE soroban_relay.lease (
    id integer NOT NULL,
    epoch bigint NOT NULL,
    until bigint NOT NULL,
    CONSTRAINT lease_id_check CHECK ((id = 1))
);
CREATE VIEW soroban_relay.mimir_market_agent_attributed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'agent_attributed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_challenger_paid AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    ((events.fields_json)::jsonb ->> 'challenger'::text) AS challenger,
    (((events.fields_json)::jsonb ->> 'stake'::text))::numeric AS stake,
    (((events.fields_json)::jsonb ->> 'gross'::text))::numeric AS gross,
    (((events.fields_json)::jsonb ->> 'fee'::text))::numeric AS fee,
    (((events.fields_json)::jsonb ->> 'net'::text))::numeric AS net
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'challenger_paid'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_claim_cancelled AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    (((events.fields_json)::jsonb ->> 'refund'::text))::numeric AS refund,
    (((events.fields_json)::jsonb ->> 'parked'::text))::boolean AS parked
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'claim_cancelled'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_claim_challenged AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    ((events.fields_json)::jsonb ->> 'challenger'::text) AS challenger,
    (((events.fields_json)::jsonb ->> 'stake'::text))::numeric AS stake
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'claim_challenged'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_claim_created AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    ((events.fields_json)::jsonb ->> 'creator'::text) AS creator,
    ((events.fields_json)::jsonb ->> 'category'::text) AS category
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'claim_created'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_claim_resolved AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    (((events.fields_json)::jsonb ->> 'winner_side'::text))::bigint AS winner_side,
    ((events.fields_json)::jsonb ->> 'summary'::text) AS summary,
    (((events.fields_json)::jsonb ->> 'confidence'::text))::bigint AS confidence,
    ((events.fields_json)::jsonb ->> 'evidence_hash'::text) AS evidence_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'claim_resolved'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_accrued AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    ((events.fields_json)::jsonb ->> 'recipient'::text) AS recipient,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    (((events.fields_json)::jsonb ->> 'is_agent_owner_fee'::text))::boolean AS is_agent_owner_fee
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_accrued'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_claimed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'recipient'::text) AS recipient,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_claimed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_policy_cancelled AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_policy_cancelled'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_policy_queued AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_policy_queued'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_policy_snapshotted AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_policy_snapshotted'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_fee_policy_updated AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'fee_policy_updated'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_market_settled AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'claim_id'::text))::numeric AS claim_id,
    (((events.fields_json)::jsonb ->> 'total_paid'::text))::numeric AS total_paid,
    (((events.fields_json)::jsonb ->> 'total_fees'::text))::numeric AS total_fees,
    (((events.fields_json)::jsonb ->> 'owed_to_challengers'::text))::numeric AS owed_to_challengers,
    (((events.fields_json)::jsonb ->> 'dust'::text))::numeric AS dust
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'market_settled'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_oracle_changed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'oracle_changed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_ownership_transferred AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'ownership_transferred'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_withdrawal AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'withdrawal'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_market_withdrawal_pending AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text) AND (events.name = 'withdrawal_pending'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_claimed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    ((events.fields_json)::jsonb ->> 'participant'::text) AS participant,
    (((events.fields_json)::jsonb ->> 'gross'::text))::numeric AS gross,
    (((events.fields_json)::jsonb ->> 'fee'::text))::numeric AS fee,
    (((events.fields_json)::jsonb ->> 'net'::text))::numeric AS net
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'claimed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_deposited AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    (((events.fields_json)::jsonb ->> 'side'::text))::bigint AS side,
    ((events.fields_json)::jsonb ->> 'participant'::text) AS participant,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    (((events.fields_json)::jsonb ->> 'shares'::text))::numeric AS shares
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'deposited'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_fees_claimed AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'recipient'::text) AS recipient,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'fees_claimed'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_market_cancelled AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    ((events.fields_json)::jsonb ->> 'captain'::text) AS captain,
    (((events.fields_json)::jsonb ->> 'pool_a'::text))::numeric AS pool_a,
    (((events.fields_json)::jsonb ->> 'pool_b'::text))::numeric AS pool_b
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'market_cancelled'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_market_created AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    ((events.fields_json)::jsonb ->> 'captain'::text) AS captain,
    (((events.fields_json)::jsonb ->> 'deadline'::text))::numeric AS deadline,
    (((events.fields_json)::jsonb ->> 'fee_bps'::text))::bigint AS fee_bps,
    ((events.fields_json)::jsonb ->> 'question'::text) AS question
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'market_created'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_payout_parked AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    (((events.fields_json)::jsonb ->> 'side'::text))::bigint AS side,
    ((events.fields_json)::jsonb ->> 'participant'::text) AS participant,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'payout_parked'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_resolved AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    (((events.fields_json)::jsonb ->> 'result'::text))::bigint AS result,
    (((events.fields_json)::jsonb ->> 'pool_a'::text))::numeric AS pool_a,
    (((events.fields_json)::jsonb ->> 'pool_b'::text))::numeric AS pool_b
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'resolved'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.mimir_squad_withdrawn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'market_id'::text))::numeric AS market_id,
    (((events.fields_json)::jsonb ->> 'side'::text))::bigint AS side,
    ((events.fields_json)::jsonb ->> 'participant'::text) AS participant,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text) AND (events.name = 'withdrawn'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'::text))) AND events.in_successful_call);
CREATE TABLE soroban_relay.missing (
    watch text NOT NULL COLLATE pg_catalog."C",
    need text NOT NULL COLLATE pg_catalog."C",
    first_cohort bigint NOT NULL,
    last_cohort bigint NOT NULL,
    from_ledger bigint NOT NULL,
    to_ledger bigint NOT NULL
);
CREATE TABLE soroban_relay.outbox (
    id bigint NOT NULL,
    destination text NOT NULL COLLATE pg_catalog."C",
    contract_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    event_name text NOT NULL,
    ledger bigint NOT NULL,
    closed_at bigint,
    body text NOT NULL,
    link text,
    silent boolean NOT NULL,
    queued_at bigint NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    plain boolean DEFAULT false NOT NULL,
    hold_until bigint,
    last_error text,
    dead_at bigint
);
ALTER TABLE soroban_relay.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME soroban_relay.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE VIEW soroban_relay.pools_reserves AS
 SELECT table_rows.row_key AS pool,
    (((table_rows.cells)::jsonb ->> 'total'::text))::numeric AS total
   FROM soroban_relay.table_rows
  WHERE (table_rows.table_id = ( SELECT table_states.id
           FROM soroban_relay.table_states
          WHERE (table_states.ready AND (table_states.contract = 'pools'::text) AND (table_states.name = 'reserves'::text))));
CREATE TABLE soroban_relay.watch_events (
    seq bigint NOT NULL,
    watch text NOT NULL COLLATE pg_catalog."C",
    contract_id text NOT NULL COLLATE pg_catalog."C",
    event_id text NOT NULL COLLATE pg_catalog."C",
    ledger bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    fields_json text,
    renamed boolean DEFAULT false NOT NULL
);
CREATE VIEW soroban_relay.pools_swap AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'trader'::text) AS trader,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'contracts:pools'::text) AND (events.name = 'swap'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.pools_sync AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    (((events.fields_json)::jsonb ->> 'reserve'::text))::numeric AS reserve
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'contracts:pools'::text) AND (events.name = 'sync'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.pools_volume AS
 SELECT table_rows.row_key AS pool,
    (((table_rows.cells)::jsonb ->> 'total'::text))::numeric AS total,
    (((table_rows.cells)::jsonb ->> 'largest'::text))::numeric AS largest,
    (((table_rows.cells)::jsonb ->> 'opening'::text))::numeric AS opening,
    (((table_rows.cells)::jsonb ->> 'latest'::text))::numeric AS latest
   FROM soroban_relay.table_rows
  WHERE (table_rows.table_id = ( SELECT table_states.id
           FROM soroban_relay.table_states
          WHERE (table_states.ready AND (table_states.contract = 'pools'::text) AND (table_states.name = 'volume'::text))));
CREATE TABLE soroban_relay.pruned_events (
    contract_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    subjects integer NOT NULL,
    last_seq bigint NOT NULL,
    first_ledger bigint NOT NULL,
    last_ledger bigint NOT NULL,
    pruning bigint NOT NULL
);
CREATE TABLE soroban_relay.retired_contracts (
    retired_at bigint,
    contract_id text COLLATE pg_catalog."C",
    rpc_cursor text,
    start_ledger bigint,
    rewound boolean,
    high_water text,
    announce_from bigint,
    first_ledger bigint,
    last_event_ledger bigint,
    chain_ledger bigint,
    chain_time bigint,
    polled_at bigint,
    destinations text,
    decoded_with text,
    walk_asked bigint,
    incomplete boolean,
    failed_count bigint,
    told_through text,
    revision bigint,
    followed boolean,
    adopted_cohort bigint,
    listed_with text,
    discovery text,
    discovered_with text,
    discovered_count bigint,
    catches_up text,
    cohort bigint,
    through text,
    wanted_from bigint,
    definition text
);
CREATE TABLE soroban_relay.retired_events (
    retired_at bigint,
    seq bigint,
    contract_id text COLLATE pg_catalog."C",
    event_id text COLLATE pg_catalog."C",
    ledger bigint,
    closed_at bigint,
    tx_hash text,
    in_successful_call boolean,
    name text COLLATE pg_catalog."C",
    subject text COLLATE pg_catalog."C",
    topics_json text,
    value_json text,
    topics_xdr text,
    value_xdr text,
    watch text,
    fields_json text,
    renamed boolean DEFAULT false NOT NULL
);
CREATE TABLE soroban_relay.retired_failed_events (
    retired_at bigint,
    contract_id text COLLATE pg_catalog."C",
    event_id text COLLATE pg_catalog."C",
    ledger bigint,
    reason text,
    failure_count integer,
    first_failed_at bigint,
    last_failed_at bigint,
    retry_at bigint,
    announced boolean,
    watch text
);
CREATE TABLE soroban_relay.retired_streams (
    retired_at bigint,
    contract_id text COLLATE pg_catalog."C",
    id numeric(39,0),
    sender text COLLATE pg_catalog."C",
    recipient text COLLATE pg_catalog."C",
    token text COLLATE pg_catalog."C",
    total_amount numeric(39,0),
    withdrawn numeric(39,0),
    start_time numeric(39,0),
    end_time numeric(39,0),
    cliff_time numeric(39,0),
    cancelled boolean,
    complete_through bigint,
    updated_ledger bigint,
    last_event_id text
);
CREATE VIEW soroban_relay.savings_burn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:savings'::text) AND (events.name = 'burn'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.savings_clawback AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:savings'::text) AND (events.name = 'clawback'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.savings_mint AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:savings'::text) AND (events.name = 'mint'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.savings_spent AS
 SELECT ((table_rows.cells)::jsonb ->> 'asset'::text) AS asset,
    (((table_rows.cells)::jsonb ->> 'total'::text))::numeric AS total,
    (((table_rows.cells)::jsonb ->> 'times'::text))::bigint AS times
   FROM soroban_relay.table_rows
  WHERE (table_rows.table_id = ( SELECT table_states.id
           FROM soroban_relay.table_states
          WHERE (table_states.ready AND (table_states.contract = 'savings'::text) AND (table_states.name = 'spent'::text))));
CREATE VIEW soroban_relay.savings_transfer AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:savings'::text) AND (events.name = 'transfer'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE TABLE soroban_relay.search_parts (
    part integer NOT NULL,
    segment bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE soroban_relay.search_segments (
    id bigint NOT NULL,
    last_ledger bigint NOT NULL,
    bounds bytea NOT NULL
);
ALTER TABLE soroban_relay.search_segments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME soroban_relay.search_segments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE soroban_relay.sinks (
    watch text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    seq bigint DEFAULT 0 NOT NULL,
    followed boolean DEFAULT true NOT NULL
);
CREATE TABLE soroban_relay.sql_views (
    name text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL,
    query text NOT NULL
);
CREATE TABLE soroban_relay.streams (
    contract_id text NOT NULL COLLATE pg_catalog."C",
    id numeric(39,0) NOT NULL,
    sender text NOT NULL COLLATE pg_catalog."C",
    recipient text NOT NULL COLLATE pg_catalog."C",
    token text NOT NULL COLLATE pg_catalog."C",
    total_amount numeric(39,0) NOT NULL,
    withdrawn numeric(39,0) NOT NULL,
    start_time numeric(39,0) NOT NULL,
    end_time numeric(39,0) NOT NULL,
    cliff_time numeric(39,0) NOT NULL,
    cancelled boolean NOT NULL,
    complete_through bigint NOT NULL,
    updated_ledger bigint NOT NULL,
    last_event_id text
)
WITH (fillfactor='70');
CREATE TABLE soroban_relay.stretches (
    first_ledger bigint NOT NULL,
    claim text,
    claimed_until bigint DEFAULT 0 NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    retry_at bigint DEFAULT 0 NOT NULL,
    error text,
    turn bigint DEFAULT 0 NOT NULL
);
ALTER TABLE soroban_relay.table_states ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME soroban_relay.table_states_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE soroban_relay.tokens (
    contract_id text NOT NULL COLLATE pg_catalog."C",
    decimals integer NOT NULL,
    symbol text NOT NULL,
    asset text
);
CREATE VIEW soroban_relay.treasury_burn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:treasury'::text) AND (events.name = 'burn'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.treasury_clawback AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:treasury'::text) AND (events.name = 'clawback'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.treasury_flows AS
 SELECT ((table_rows.cells)::jsonb ->> 'asset'::text) AS asset,
    ((table_rows.cells)::jsonb ->> 'direction'::text) AS direction,
    (((table_rows.cells)::jsonb ->> 'total'::text))::numeric AS total,
    (((table_rows.cells)::jsonb ->> 'times'::text))::bigint AS times
   FROM soroban_relay.table_rows
  WHERE (table_rows.table_id = ( SELECT table_states.id
           FROM soroban_relay.table_states
          WHERE (table_states.ready AND (table_states.contract = 'treasury'::text) AND (table_states.name = 'flows'::text))));
CREATE VIEW soroban_relay.treasury_mint AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:treasury'::text) AND (events.name = 'mint'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.treasury_transfer AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'asset'::text) AS asset,
    (((events.fields_json)::jsonb ->> 'verified'::text))::boolean AS verified,
    ((events.fields_json)::jsonb ->> 'direction'::text) AS direction,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM ( SELECT t.seq,
            t.watch,
            t.contract_id,
            t.event_id,
            t.ledger,
            t.name,
            t.subject,
            t.fields_json,
            t.renamed,
            e.closed_at,
            e.tx_hash,
            e.in_successful_call,
            e.topics_json,
            e.value_json,
            e.topics_xdr,
            e.value_xdr
           FROM (soroban_relay.watch_events t
             CROSS JOIN soroban_relay.events e)
          WHERE ((e.ledger = t.ledger) AND (e.event_id = t.event_id) AND (e.contract_id = t.contract_id))) events
  WHERE ((events.watch = 'wallets:treasury'::text) AND (events.name = 'transfer'::text) AND (events.fields_json IS NOT NULL) AND events.in_successful_call);
CREATE VIEW soroban_relay.tricklepay_stream_cancelled AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'sender'::text) AS sender,
    (((events.fields_json)::jsonb ->> 'id'::text))::numeric AS id_,
    (((events.fields_json)::jsonb ->> 'recipient_amount'::text))::numeric AS recipient_amount,
    (((events.fields_json)::jsonb ->> 'sender_refund'::text))::numeric AS sender_refund
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text) AND (events.name = 'cancelled'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.tricklepay_stream_created AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'sender'::text) AS sender,
    ((events.fields_json)::jsonb ->> 'recipient'::text) AS recipient,
    (((events.fields_json)::jsonb ->> 'id'::text))::numeric AS id_,
    ((events.fields_json)::jsonb ->> 'token'::text) AS token,
    (((events.fields_json)::jsonb ->> 'total_amount'::text))::numeric AS total_amount,
    (((events.fields_json)::jsonb ->> 'start_time'::text))::numeric AS start_time,
    (((events.fields_json)::jsonb ->> 'end_time'::text))::numeric AS end_time,
    (((events.fields_json)::jsonb ->> 'cliff_time'::text))::numeric AS cliff_time
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text) AND (events.name = 'created'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.tricklepay_stream_recipient_transferred AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'old_recipient'::text) AS old_recipient,
    ((events.fields_json)::jsonb ->> 'new_recipient'::text) AS new_recipient,
    (((events.fields_json)::jsonb ->> 'stream_id'::text))::numeric AS stream_id
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text) AND (events.name = 'recipient_transferred'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.tricklepay_stream_topped_up AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'sender'::text) AS sender,
    (((events.fields_json)::jsonb ->> 'stream_id'::text))::numeric AS stream_id,
    (((events.fields_json)::jsonb ->> 'added_amount'::text))::numeric AS added_amount,
    (((events.fields_json)::jsonb ->> 'new_total_amount'::text))::numeric AS new_total_amount,
    (((events.fields_json)::jsonb ->> 'new_end_time'::text))::numeric AS new_end_time
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text) AND (events.name = 'topped_up'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.tricklepay_stream_withdrawn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'recipient'::text) AS recipient,
    (((events.fields_json)::jsonb ->> 'id'::text))::numeric AS id_,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text) AND (events.name = 'withdrawn'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.usdc_approve AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'spender'::text) AS spender,
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    (((events.fields_json)::jsonb ->> 'live_until_ledger'::text))::bigint AS live_until_ledger
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'approve'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.usdc_burn AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'burn'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.usdc_clawback AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'admin'::text) AS admin,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'clawback'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.usdc_fee AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'fee'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))));
CREATE VIEW soroban_relay.usdc_mint AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'admin'::text) AS admin,
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'mint'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))) AND events.in_successful_call);
CREATE VIEW soroban_relay.usdc_transfer AS
 SELECT events.event_id AS id,
    events.contract_id,
    events.ledger,
    to_timestamp((((events.closed_at)::numeric / 1000.0))::double precision) AS closed_at,
    events.tx_hash,
    ((events.fields_json)::jsonb ->> 'from'::text) AS "from",
    ((events.fields_json)::jsonb ->> 'to'::text) AS "to",
    (((events.fields_json)::jsonb ->> 'amount'::text))::numeric AS amount,
    ((events.fields_json)::jsonb ->> 'to_muxed_id'::text) AS to_muxed_id
   FROM soroban_relay.events
  WHERE ((events.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text) AND (events.name = 'transfer'::text) AND (events.fields_json IS NOT NULL) AND (events.ledger >= ( SELECT COALESCE(c.first_ledger, (0)::bigint) AS "coalesce"
           FROM soroban_relay.contracts c
          WHERE (c.contract_id = 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'::text))) AND events.in_successful_call);
CREATE TABLE soroban_relay.watch_members (
    watch text NOT NULL COLLATE pg_catalog."C",
    discovered boolean NOT NULL,
    address text NOT NULL COLLATE pg_catalog."C",
    from_ledger bigint,
    cohort bigint NOT NULL
)
WITH (fillfactor='70');
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV"]', 4, '4.0000000', '', false, 0, 0, 1798896544000);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S"]', 2, '1070.0000000', '', true, 0, 0, 1798896544000);
INSERT INTO soroban_relay.alert_buckets VALUES (4, '', 1, '8.0000000', '', true, 0, 0, 9223372036854775807);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW"]', 1, '3000.0000000', '', true, 0, 0, 1798896559000);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV"]', 1, '2000.0000000', '', true, 0, 0, 1798896559000);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N"]', 2, '3.0000000', '', true, 0, 0, 1798896559000);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV"]', 2, '3.0000000', '', true, 0, 0, 1798896559000);
INSERT INTO soroban_relay.alert_buckets VALUES (2, '["GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO"]', 1, '40.0000000', '', true, 0, 0, 1798896559000);
INSERT INTO soroban_relay.alert_buckets VALUES (3, 'cooldown[]', 0, '', '', true, 1798878544000, 2, 9223372036854775807);
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S"]', 1798874924000, 2, 1, '70.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV"]', 1798874944000, 9, 4, '4.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N"]', 1798874949000, 9, 1, '1.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV"]', 1798874949000, 9, 1, '1.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S"]', 1798874944000, 9, 1, '1000.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW"]', 1798874959000, 14, 1, '3000.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV"]', 1798874959000, 14, 1, '2000.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N"]', 1798874959000, 14, 1, '2.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV"]', 1798874959000, 14, 1, '2.0000000');
INSERT INTO soroban_relay.alert_entries VALUES (2, '["GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO"]', 1798874959000, 14, 1, '40.0000000');
INSERT INTO soroban_relay.alert_states OVERRIDING SYSTEM VALUE VALUES (4, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'daily', '7b38c8333732aef3bb30b6508be2c39142571c8284f564a1c6e707eafcf2df62', 1798874959000, '0000859216797499391-4294967295', 1795418904000, 2, 1798848000000, true, 1798874924000, true, 1, 1795478400000, 200004, NULL);
INSERT INTO soroban_relay.alert_states OVERRIDING SYSTEM VALUE VALUES (5, 'wallets:savings', 'taken', '5b9860d620dbf4e0a8723b32838e5db87054f4b02d3f206851dbe1a2d603a650', 1798874959000, '0000859216797499391-4294967295', 1795418904000, 0, 1795418904000, false, 1798874924000, true, 0, NULL, NULL, NULL);
INSERT INTO soroban_relay.alert_states OVERRIDING SYSTEM VALUE VALUES (1, 'wallets:treasury', 'moved', '896095a4a4dca1fba5c2a79e02d08f6c0d1ba5fe6d42285042d8056d41958847', 1798874959000, '0000859216797499391-4294967295', 1795418904000, 3, 1795418904000, false, 1798874924000, true, 3, 1798874959000, 200051, '0000859212502564864-0000000000');
INSERT INTO soroban_relay.alert_states OVERRIDING SYSTEM VALUE VALUES (2, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'burst', '3ee887c0ae0bfdad0faf573db31948202f528fce2fdc5a6de2f73905a1fe7e23', 1798874959000, '0000859216797499391-4294967295', 1795418904000, 14, 1795418904000, false, 1798874924000, true, 1, 1798874944000, 200048, '0000859199617646592-0000000000');
INSERT INTO soroban_relay.alert_states OVERRIDING SYSTEM VALUE VALUES (3, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'whale', 'b8a1203ec2cd5816df3a8190a5fb818b880364d1c8871619c571bdc873b269d1', 1798874959000, '0000859216797499391-4294967295', 1795418904000, 3, 1795418904000, false, 1798874924000, true, 1, 1798874944000, 200048, '0000859199617650688-0000000000');
INSERT INTO soroban_relay.chat_moves VALUES ('telegram:-1001234567890', '-1009999999999');
INSERT INTO soroban_relay.contracts VALUES ('contracts:pools', '0000859216797499391-4294967295', NULL, false, '0000859212502560768-0000000000', 199940, 199940, 200051, 200051, 1798874959000, 1798875058620, 'telegram:-1005550004444,webhook:127.0.0.1#00000000', 'cbc293b987462300181cc5aab55103013924ecc528800401e261ce9365c2cf3b', 0, false, 2, NULL, 9, true, 9, '0', 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG new_pair pair', '4a1def237802efb2d4ff47b6b820a7f848bce8a8a81b8a26142c7526ba9ef598', 2, NULL, NULL, NULL, 200004, '94c5dc7ecc8e4f61a5f1da75fb87ac73017642c5c1de0c59aade95588fca4dc6');
INSERT INTO soroban_relay.contracts VALUES ('CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ', '0000859216797499391-4294967295', NULL, false, '0000859191027707904-0000000000', 199940, 199940, 200046, 200051, 1798874959000, 1798875058620, 'telegram:-1001234567890,webhook:127.0.0.1#00000000', 'c2c664cd8e9493729c14febfc9993d8d9d0f325b44acf698d0360ff002c9fb5c', 0, false, 0, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199940, '8df2f3aa9f57a120f7604d9c30cb6f29724e20a1eb9342c609066cb3aae019ed');
INSERT INTO soroban_relay.contracts VALUES ('CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG', '0000859216797499391-4294967295', NULL, false, '0000859203912613888-0000000000', 199940, 199940, 200049, 200051, 1798874959000, 1798875058620, 'webhook:127.0.0.1#00000000', '4a1def237802efb2d4ff47b6b820a7f848bce8a8a81b8a26142c7526ba9ef598', 0, false, 0, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 200003, 'a3475cba38042c8f116314e69f18910b706e95a742b49939bc0ed9a1d2b00a9d');
INSERT INTO soroban_relay.contracts VALUES ('CDVQIXLY2JZRA42IWAYAYAOSTN2VFVRCVO6G7L4BWPWFKNM2VGKQYMQE', '0000859216797499391-4294967295', NULL, false, '0000859191027703808-0000000000', 199989, 200029, 200046, 200051, 1798874959000, 1798875058620, 'webhook:127.0.0.1#00000000', 'd696756eb43691e621a1a0bcc35789000c19161673fc6eb169f6afa3ba7f8594', 0, false, 0, NULL, 1, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199989, '5e4384ef2e71dd1c2d36270c11c2c26f6385b856921305c24671fc7d9ca4e237');
INSERT INTO soroban_relay.contracts VALUES ('CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859216797499391-4294967295', NULL, false, '0000859208207581184-0000000000', 199940, 199940, 200050, 200051, 1798874959000, 1798875058620, 'telegram:-1001234567890,webhook:127.0.0.1#00000000', '6da9051c6ce11332ecb538531546b2ace8b7ca81f649b543d3bf95192155c96c', 0, false, 0, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199940, '320a4935500e26b3878f0158086a71c9753c2783353a0ca2f58098a302863941');
INSERT INTO soroban_relay.contracts VALUES ('wallets:treasury', '0000859216797499391-4294967295', NULL, false, '0000859212502564864-0000000000', 199940, 200000, 200051, 200051, 1798874959000, 1798875058620, 'telegram:-1005550005555,webhook:127.0.0.1#00000000', '19ee92d1c167691bb5da311e634a32d65bda45dde608668c023f9e63679cd2d42ynsf34zyun8q3k3ddgg50jpzble27skl5gieqxh4ttb7xp6ww44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', 0, false, 0, NULL, 8, true, 8, '2ynsf34zyun8q3k3ddgg50jpzble27skl5gieqxh4ttb7xp6ww', '', NULL, 0, NULL, NULL, NULL, 200003, '9883402a2276fc49a6d4d8c10082ab3d2f34cdfb2af1b78a854f4825ac21eb4f');
INSERT INTO soroban_relay.contracts VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859216797499391-4294967295', NULL, false, '0000859208207585280-0000000000', 199941, 200001, 200050, 200051, 1798874959000, 1798875058620, 'telegram:-1005550002222,webhook:127.0.0.1#00000000', '7a1f91d6abd11b6e39cbab5bb9a6c923d8a064650d64ae2e9535ba1b313ef26c', 0, false, 1, NULL, 5, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199941, '71c530dadfc48922f0f23af5f9b6a4b38d9eef066047159b226b021d1a8d7656');
INSERT INTO soroban_relay.contracts VALUES ('CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859216797499391-4294967295', NULL, false, '0000859208207577088-0000000000', 199940, 199940, 200050, 200051, 1798874959000, 1798875058620, 'telegram:-1005550001111/42,webhook:127.0.0.1#00000000', '33b1bc9ad31e14deec9bce3c5a872e6cabac0d6331db6eec617588a45c5ad654', 0, false, 1, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199940, 'bfb660d98d65bccdf89f77f7048d1236be0f0f0346e12f04291d8e77740034fa');
INSERT INTO soroban_relay.contracts VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859216797499391-4294967295', NULL, false, '0000859212502564864-0000000000', 199940, 199940, 200051, 200051, 1798874959000, 1798875058620, 'telegram:-1005550003333,webhook:127.0.0.1#00000000', 'ccbe8ba95edd904ba8262930ea185e3f14934fcccd2576500ee3f4711d01fde0', 0, false, 0, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 200003, '59301af3f330565f378e7198ff29996c0ff3445bf9347156e9c6163947ad4842');
INSERT INTO soroban_relay.contracts VALUES ('wallets:savings', '0000859216797499391-4294967295', NULL, false, '0000859199617650688-0000000000', 199940, 199940, 200048, 200051, 1798874959000, 1798875058620, 'webhook:127.0.0.1#00000000', '19ee92d1c167691bb5da311e634a32d65bda45dde608668c023f9e63679cd2d46art04brzrix60so0kdwf97c8eir7ytyrwjeo1qw0imp4ky4nm44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a', 0, false, 0, NULL, 7, true, 7, '6art04brzrix60so0kdwf97c8eir7ytyrwjeo1qw0imp4ky4nm', '', NULL, 0, NULL, NULL, NULL, 200003, '324f38c75dc7b07b41be5a9ef6ba3586e3b346adaa50bfcd983cd228c6431bce');
INSERT INTO soroban_relay.contracts VALUES ('CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', '0000859216797499391-4294967295', NULL, false, '0000859195322679296-0000000000', 199940, 199940, 200047, 200051, 1798874959000, 1798875058620, 'webhook:127.0.0.1#00000000', 'ccbe8ba95edd904ba8262930ea185e3f14934fcccd2576500ee3f4711d01fde0', 0, false, 0, NULL, 6, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199940, 'd6650f95df454fd4a96c4af25dccd2560c4a12368fecbaa7e78ba6dc98d8e0bc');
INSERT INTO soroban_relay.control VALUES (1, 8, 9223372036854775807, 69, 2, true, 'Test SDF Network ; September 2015', 3, 'c8d7e1b1-d2bf-43ec-b2dd-57cfd33d8362', 1, false, 0);
INSERT INTO soroban_relay.events VALUES (11, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859006344110080-0000000000', 200003, 1795418919000, '9cf6255e267abeacd286f7db4ba3583cfb67dec8f392a4bf05e9b3e4a306c0b9', true, 'swap', NULL, '["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"]', '"long ago"', 'AAAADwAAAARzd2Fw,AAAAEgAAAAAAAAAAxA42JTyb6H4BAYIvjBla49SzMPP9vCr2N+9bmzj9Cjw=', 'AAAADgAAAAhsb25nIGFnbw==', 'contracts:pools', NULL, false);
INSERT INTO soroban_relay.events VALUES (15, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859010639073280-0000000000', 200004, 1798874924000, 'f459a535bf795fa54bb237b3a32db242f4604cf599366761f1835126ed40517a', true, 'transfer', 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '["transfer","GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"700000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAApdKuKG0NnkXAYhpvx8GBGZQN1ze6qNeU5q81fSE2p6E=,AAAAEgAAAAAAAAAAS8H2YMIy5I/y+YKRhRMLP686lRqqPiChes/Q8wkDimM=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAACm5JwA=', NULL, '{"from":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"700000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (17, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859010639081472-0000000000', 200004, 1798874924000, 'a75cf3b3acf3348e73173eca2dd61ff539a0f5845704af28b4be8867ba79191c', true, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"]', '"3"', 'AAAADwAAAARzd2Fw,AAAAEgAAAAAAAAAAxA42JTyb6H4BAYIvjBla49SzMPP9vCr2N+9bmzj9Cjw=', 'AAAACgAAAAAAAAAAAAAAAAAAAAM=', 'contracts:pools', NULL, false);
INSERT INTO soroban_relay.events VALUES (19, 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859191027699712-0000000000', 200046, 1798874934000, '6534b0ea25469d65b66106b99cf7ef4b2ab76cfc94d994b1fd1ed9b32ce698be', true, 'claim_created', '1', '["claim_created","1","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"]', '{"category":"crypto"}', 'AAAADwAAAA1jbGFpbV9jcmVhdGVkAAAA,AAAABQAAAAAAAAAB,AAAAEgAAAAAAAAAAWGyar3GWInWvXPtTg6lJNFf9FEybU/OCYK5hdJ8Y7VQ=', 'AAAAEQAAAAEAAAABAAAADwAAAAhjYXRlZ29yeQAAAA4AAAAGY3J5cHRvAAA=', NULL, '{"claim_id":"1","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"crypto"}', false);
INSERT INTO soroban_relay.events VALUES (20, 'CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ', '0000859191027707904-0000000000', 200046, 1798874934000, '72b1cb69218d40b0dee44c84bee346fc5d23bbd569f631a8e56fdb3c12c6a2b2', true, 'market_created', '3', '["market_created","3","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"]', '{"deadline":"1787306400","fee_bps":250,"question":"Will it rain on “Łódź” <today>?"}', 'AAAADwAAAA5tYXJrZXRfY3JlYXRlZAAA,AAAABQAAAAAAAAAD,AAAAEgAAAAAAAAAAWGyar3GWInWvXPtTg6lJNFf9FEybU/OCYK5hdJ8Y7VQ=', 'AAAAEQAAAAEAAAADAAAADwAAAAhkZWFkbGluZQAAAAUAAAAAaoghoAAAAA8AAAAHZmVlX2JwcwAAAAADAAAA+gAAAA8AAAAIcXVlc3Rpb24AAAAOAAAAJldpbGwgaXQgcmFpbiBvbiDigJzFgcOzZMW64oCdIDx0b2RheT4/AAA=', NULL, '{"market_id":"3","captain":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","deadline":"1787306400","fee_bps":250,"question":"Will it rain on “Łódź” <today>?"}', false);
INSERT INTO soroban_relay.events VALUES (21, 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859191027712000-0000000000', 200046, 1798874934000, '118bfe3cf512063c44209084e4caa334f4fc5ae6a86154d3518a580e0a3e5c96', true, 'created', '0', '["created","GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"]', '{"cliff_time":"1483514934","end_time":"2114231334","id":"0","start_time":"1483514934","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"1000"}', 'AAAADwAAAAdjcmVhdGVkAA==,AAAAEgAAAAAAAAAAypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=,AAAAEgAAAAAAAAAAPiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0=', 'AAAAEQAAAAEAAAAGAAAADwAAAApjbGlmZl90aW1lAAAAAAAFAAAAAFhspDYAAAAPAAAACGVuZF90aW1lAAAABQAAAAB+BJwmAAAADwAAAAJpZAAAAAAABQAAAAAAAAAAAAAADwAAAApzdGFydF90aW1lAAAAAAAFAAAAAFhspDYAAAAPAAAABXRva2VuAAAAAAAAEgAAAAEtcRZCtyawRAFifKn7rDL1yFMPsZA8xNsCJYcXkhpIgQAAAA8AAAAMdG90YWxfYW1vdW50AAAACgAAAAAAAAAAAAAAAAAAA+g=', NULL, '{"sender":"GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"0","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"1000","start_time":"1483514934","end_time":"2114231334","cliff_time":"1483514934"}', false);
INSERT INTO soroban_relay.events VALUES (22, 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859191027716096-0000000000', 200046, 1798874934000, '997516b9d5a764548b8a275f48d93cfa38dab9c6cf3d0dde3f89dacd9e97c0f8', true, 'created', '1', '["created","GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"]', '{"cliff_time":"0","end_time":"1","id":"1","start_time":"0","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"2000"}', 'AAAADwAAAAdjcmVhdGVkAA==,AAAAEgAAAAAAAAAAypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=,AAAAEgAAAAAAAAAAPiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0=', 'AAAAEQAAAAEAAAAGAAAADwAAAApjbGlmZl90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAACGVuZF90aW1lAAAABQAAAAAAAAABAAAADwAAAAJpZAAAAAAABQAAAAAAAAABAAAADwAAAApzdGFydF90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAABXRva2VuAAAAAAAAEgAAAAEtcRZCtyawRAFifKn7rDL1yFMPsZA8xNsCJYcXkhpIgQAAAA8AAAAMdG90YWxfYW1vdW50AAAACgAAAAAAAAAAAAAAAAAAB9A=', NULL, '{"sender":"GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"1","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"2000","start_time":"0","end_time":"1","cliff_time":"0"}', false);
INSERT INTO soroban_relay.events VALUES (23, 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859191027720192-0000000000', 200046, 1798874934000, 'a1044f32843015deb6e1b53646142c9954f008c5b268382b1e386f1640a522c7', true, 'created', '18446744073709551615', '["created","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5"]', '{"cliff_time":"0","end_time":"1","id":"18446744073709551615","start_time":"0","token":"CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2","total_amount":"170141183460469231731687303715884105727"}', 'AAAADwAAAAdjcmVhdGVkAA==,AAAAEgAAAAAAAAAAgbY32PzSxtpjWeaWMROhFw3nleS3JbhNHgtM/Z7FjOk=,AAAAEgAAAAAAAAAASZFeDX1LQC4wF9AQvBwOg8rGx5fWwW5mNA/jJoaTpqE=', 'AAAAEQAAAAEAAAAGAAAADwAAAApjbGlmZl90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAACGVuZF90aW1lAAAABQAAAAAAAAABAAAADwAAAAJpZAAAAAAABf//////////AAAADwAAAApzdGFydF90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAABXRva2VuAAAAAAAAEgAAAAE8Rp6dbFh103pD81PU+I5h/PgSxm7uNFdGWkCw2kFT4AAAAA8AAAAMdG90YWxfYW1vdW50AAAACn////////////////////8=', NULL, '{"sender":"GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","recipient":"GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","id":"18446744073709551615","token":"CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2","total_amount":"170141183460469231731687303715884105727","start_time":"0","end_time":"1","cliff_time":"0"}', false);
INSERT INTO soroban_relay.events VALUES (24, 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859195322667008-0000000000', 200047, 1798874939000, '549a65339a81307959b75b4b36e9b4094fd7c9dbf57778bfbcb6edb9fadc3606', true, 'claim_created', '2', '["claim_created","2","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"]', '{"category":"sports"}', 'AAAADwAAAA1jbGFpbV9jcmVhdGVkAAAA,AAAABQAAAAAAAAAC,AAAAEgAAAAAAAAAAWGyar3GWInWvXPtTg6lJNFf9FEybU/OCYK5hdJ8Y7VQ=', 'AAAAEQAAAAEAAAABAAAADwAAAAhjYXRlZ29yeQAAAA4AAAAGc3BvcnRzAAA=', NULL, '{"claim_id":"2","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"sports"}', false);
INSERT INTO soroban_relay.events VALUES (25, 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', '0000859195322671104-0000000000', 200047, 1798874939000, '716f50a3696bf4e58e2f77efbfc3b8675bf449a124f563099a698d0e89d08ae0', true, 'mint', 'GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5', '["mint","GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"900000000"', 'AAAADwAAAARtaW50,AAAAEgAAAAAAAAAASZFeDX1LQC4wF9AQvBwOg8rGx5fWwW5mNA/jJoaTpqE=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAADWk6QA=', NULL, '{"admin":null,"to":"GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","amount":"900000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (26, 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', '0000859195322675200-0000000000', 200047, 1798874939000, 'ecc1267cfeaf78c1f4582599f9924af3b68dadc4efcaf431f1c3c87b64dc5185', true, 'transfer', 'GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64', '["transfer","GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"250000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAASZFeDX1LQC4wF9AQvBwOg8rGx5fWwW5mNA/jJoaTpqE=,AAAAEgAAAAAAAAAAgbY32PzSxtpjWeaWMROhFw3nleS3JbhNHgtM/Z7FjOk=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAA7msoA=', NULL, '{"from":"GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","to":"GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","amount":"250000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (27, 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', '0000859195322679296-0000000000', 200047, 1798874939000, 'e37a3fcabeaaa211b9afba808571d528110a47216e55a571507003cec201f52b', true, 'clawback', 'GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64', '["clawback","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"50000000"', 'AAAADwAAAAhjbGF3YmFjaw==,AAAAEgAAAAAAAAAAgbY32PzSxtpjWeaWMROhFw3nleS3JbhNHgtM/Z7FjOk=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAAL68IA=', NULL, '{"admin":null,"from":"GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","amount":"50000000"}', false);
INSERT INTO soroban_relay.events VALUES (28, 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859195322683392-0000000000', 200047, 1798874939000, '8d489ab9753a3842aa1f08a843916e0495928383f52f3c741ca43bfa17d98959', true, 'bid', NULL, '["bid","1","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64"]', '"not an amount"', 'AAAADwAAAANiaWQA,AAAABQAAAAAAAAAB,AAAAEgAAAAAAAAAAgbY32PzSxtpjWeaWMROhFw3nleS3JbhNHgtM/Z7FjOk=', 'AAAADgAAAA1ub3QgYW4gYW1vdW50AAAA', NULL, NULL, false);
INSERT INTO soroban_relay.events VALUES (29, 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859195322687488-0000000000', 200047, 1798874939000, '7df7f1e63ebe94a1f2a8e9018ef221b0f7b933ad54c24142a136c82dfba3df27', true, 'withdrawn', '0', '["withdrawn","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"]', '{"amount":"10","id":"0"}', 'AAAADwAAAAl3aXRoZHJhd24AAAA=,AAAAEgAAAAAAAAAAPiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0=', 'AAAAEQAAAAEAAAACAAAADwAAAAZhbW91bnQAAAAAAAoAAAAAAAAAAAAAAAAAAAAKAAAADwAAAAJpZAAAAAAABQAAAAAAAAAA', NULL, '{"recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"0","amount":"10"}', false);
INSERT INTO soroban_relay.events VALUES (30, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617634304-0000000000', 200048, 1798874944000, '01eaf7286528ba4dbe7e3b2e2048eac339468da3a7cf03fbcdd423238ce984cf', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAfLzLDEyq35/NtR7kV6gozHKkWHmDG1uXiuLizvxElwU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (31, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617638400-0000000000', 200048, 1798874944000, '3e67cf5490789dfece33eb84766b31c027601de15e3578bbb5f8f2ad83f6c3ea', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAfLzLDEyq35/NtR7kV6gozHKkWHmDG1uXiuLizvxElwU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (32, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617642496-0000000000', 200048, 1798874944000, 'c186c319b732df5c331f8f21866db06ada9b6f36f8e6a9e8c540bf2f26cf8572', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAfLzLDEyq35/NtR7kV6gozHKkWHmDG1uXiuLizvxElwU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (33, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617646592-0000000000', 200048, 1798874944000, '4b89820f4fa73151aa1468668b87e9837f6e95876bf6d12ce3da353fb438ea20', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAfLzLDEyq35/NtR7kV6gozHKkWHmDG1uXiuLizvxElwU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (34, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617650688-0000000000', 200048, 1798874944000, 'ea77acbdc6f553177bcbef5a896f44c240753339195e23a70b5a05481bf15114', true, 'transfer', 'GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV', '["transfer","GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAApdKuKG0NnkXAYhpvx8GBGZQN1ze6qNeU5q81fSE2p6E=,AAAAEgAAAAAAAAAAfLzLDEyq35/NtR7kV6gozHKkWHmDG1uXiuLizvxElwU=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAlQL5AA=', NULL, '{"from":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","to":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","amount":"10000000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (36, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859203912601600-0000000000', 200049, 1798874949000, 'fd34e2db06a3637fcd6366f141a716b06582dd3cef357d9fa0cb571b90f2382f', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAATCbZB0wn2J7eWScMCsFLceBxsVI5UZ91R0svO6Y0gfU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (37, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859203912605696-0000000000', 200049, 1798874949000, '3130742219df2b7e9324906b5532e4478e3cb005b14cb1f54030413ff2949a06', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"10000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAYeoIA/iFNSO3d9QUrOMTDNTT+S3izX/4aVwzfXnC7u4=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAACYloA=', NULL, '{"from":"GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"10000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (38, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859203912609792-0000000000', 200049, 1798874949000, '0f955a12150a30b7a02aeaa5d6eed23d35068c54a966dfde342ab67cf553dbd9', true, 'mint', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["mint","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"80000000"', 'AAAADwAAAARtaW50,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAATEtAA=', NULL, '{"admin":null,"to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"80000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (39, 'CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG', '0000859203912613888-0000000000', 200049, 1798874949000, 'c9df8a7018e031ab3fc8384048e747a1e8830fdc9de5e3b2eeb31385bb4ce8f8', true, 'new_pair', 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '["SoroswapFactory","new_pair"]', '{"new_pairs_length":1,"pair":"CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR","token_0":"CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY","token_1":"CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2"}', 'AAAADwAAAA9Tb3Jvc3dhcEZhY3RvcnkA,AAAADwAAAAhuZXdfcGFpcg==', 'AAAAEQAAAAEAAAAEAAAADwAAABBuZXdfcGFpcnNfbGVuZ3RoAAAAAwAAAAEAAAAPAAAABHBhaXIAAAASAAAAASGpes16fvPJaPl0Tdn1SAOM8SxdE1b8TTYEKQcJsherAAAADwAAAAd0b2tlbl8wAAAAABIAAAABALj2tlLnoEvNJF7nbBwbM3KkIXuJJ0zZy4z7wg6UW8cAAAAPAAAAB3Rva2VuXzEAAAAAEgAAAAE8Rp6dbFh103pD81PU+I5h/PgSxm7uNFdGWkCw2kFT4A==', NULL, '{"pair":"CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR","token_0":"CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY","token_1":"CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2","new_pairs_length":1}', false);
INSERT INTO soroban_relay.events VALUES (40, 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '0000859203912617984-0000000000', 200049, 1798874949000, 'c83460dd53f6372882b02b97684771ab1f6fe284d0a41062786b0014d1fcc427', true, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"]', '"5"', 'AAAADwAAAARzd2Fw,AAAAEgAAAAAAAAAAxA42JTyb6H4BAYIvjBla49SzMPP9vCr2N+9bmzj9Cjw=', 'AAAACgAAAAAAAAAAAAAAAAAAAAU=', 'contracts:pools', NULL, false);
INSERT INTO soroban_relay.events VALUES (41, 'CDVQIXLY2JZRA42IWAYAYAOSTN2VFVRCVO6G7L4BWPWFKNM2VGKQYMQE', '0000859191027703808-0000000000', 200046, 1798874934000, 'f213730c63ac2778c6440db42680ee75e8665e7e8fcdcc25ad686b0445199828', true, 'ping', NULL, '["ping",7]', '"pong"', 'AAAADwAAAARwaW5n,AAAAAwAAAAc=', 'AAAADgAAAARwb25n', NULL, NULL, false);
INSERT INTO soroban_relay.events VALUES (56, 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207568896-0000000000', 200050, 1798874954000, 'eb2b124af92737f451a34381658562d5b82e8f51d2c867b8319bfcdcbe353d35', true, 'claim_created', '3', '["claim_created","3","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"]', '{"category":"it''s <b>&</b>"}', 'AAAADwAAAA1jbGFpbV9jcmVhdGVkAAAA,AAAABQAAAAAAAAAD,AAAAEgAAAAAAAAAAWGyar3GWInWvXPtTg6lJNFf9FEybU/OCYK5hdJ8Y7VQ=', 'AAAAEQAAAAEAAAABAAAADwAAAAhjYXRlZ29yeQAAAA4AAAANaXQncyA8Yj4mPC9iPgAAAA==', NULL, '{"claim_id":"3","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"it''s <b>&</b>"}', false);
INSERT INTO soroban_relay.events VALUES (57, 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207572992-0000000000', 200050, 1798874954000, '2865f7b49a7392c210bd2288d3d750b78b5705f90b183658057441428eaa7024', true, 'listed', '2', '["listed","2","GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5"]', '{"title":"A clock"}', 'AAAADwAAAAZsaXN0ZWQAAA==,AAAABQAAAAAAAAAC,AAAAEgAAAAAAAAAASZFeDX1LQC4wF9AQvBwOg8rGx5fWwW5mNA/jJoaTpqE=', 'AAAAEQAAAAEAAAABAAAADwAAAAV0aXRsZQAAAAAAAA4AAAAHQSBjbG9jawA=', NULL, '{"lot_id":"2","seller":"GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","title":"A clock","note":null}', false);
INSERT INTO soroban_relay.events VALUES (58, 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207577088-0000000000', 200050, 1798874954000, 'f61d126b5b96caa72ad54a648f4af8d8ecac4ad03c04dd619aa432fc4ee10881', true, 'bid', '2', '["bid","2","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64"]', '"995000000"', 'AAAADwAAAANiaWQA,AAAABQAAAAAAAAAC,AAAAEgAAAAAAAAAAgbY32PzSxtpjWeaWMROhFw3nleS3JbhNHgtM/Z7FjOk=', 'AAAACgAAAAAAAAAAAAAAADtOfsA=', NULL, '{"lot_id":"2","bidder":"GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","amount":"995000000"}', false);
INSERT INTO soroban_relay.events VALUES (59, 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207581184-0000000000', 200050, 1798874954000, '6eb136e0a2d204e1ff91944c5f23fff42350cd990ca0b958e701ea1ed0143e21', true, 'claim_created', '4', '["claim_created","4","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"]', '{"category":"weather"}', 'AAAADwAAAA1jbGFpbV9jcmVhdGVkAAAA,AAAABQAAAAAAAAAE,AAAAEgAAAAAAAAAAWGyar3GWInWvXPtTg6lJNFf9FEybU/OCYK5hdJ8Y7VQ=', 'AAAAEQAAAAEAAAABAAAADwAAAAhjYXRlZ29yeQAAAA4AAAAHd2VhdGhlcgA=', NULL, '{"claim_id":"4","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"weather"}', false);
INSERT INTO soroban_relay.events VALUES (60, 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859208207585280-0000000000', 200050, 1798874954000, '71d31b7b1a9d8ee23823a6dbf1c88fdc9298e68e71923fd822e5a27e42c0893b', true, 'created', '2', '["created","GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"]', '{"id":"2","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"3000"}', 'AAAADwAAAAdjcmVhdGVkAA==,AAAAEgAAAAAAAAAAypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=,AAAAEgAAAAAAAAAAPiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0=', 'AAAAEQAAAAEAAAADAAAADwAAAAJpZAAAAAAABQAAAAAAAAACAAAADwAAAAV0b2tlbgAAAAAAABIAAAABLXEWQrcmsEQBYnyp+6wy9chTD7GQPMTbAiWHF5IaSIEAAAAPAAAADHRvdGFsX2Ftb3VudAAAAAoAAAAAAAAAAAAAAAAAAAu4', NULL, '{"sender":"GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"2","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"3000","start_time":null,"end_time":null,"cliff_time":null}', false);
INSERT INTO soroban_relay.events VALUES (61, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502536192-0000000000', 200051, 1798874959000, 'e00d4cb2b776cc6c24ca3111230c7eb35247d8229c199e8e6508bebaa8ebd930', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"20000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAATCbZB0wn2J7eWScMCsFLceBxsVI5UZ91R0svO6Y0gfU=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAAExLQA=', NULL, '{"from":"GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"20000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (62, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502540288-0000000000', 200051, 1798874959000, '5b06fef2db79587e845e0f37e3062c92a490f83684275e042ebaf4ddb54ffcca', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"20000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAYeoIA/iFNSO3d9QUrOMTDNTT+S3izX/4aVwzfXnC7u4=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAAExLQA=', NULL, '{"from":"GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"20000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (63, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502544384-0000000000', 200051, 1798874959000, '4c7f0aac97f5ab1b2fe621ff0351d15526f7b6983503035ca14250ef6a2c79b5', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"20000000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAdpLDrTVAu4A8Ags67mbNiIcSMjTqDG5xQ8Ct1z/0Me0=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAABKgXyAA=', NULL, '{"from":"GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"20000000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (64, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502548480-0000000000', 200051, 1798874959000, 'd25c40c1bb09693780f1f18847065651e5adb601dc80e681348609cdeba421ea', true, 'transfer', 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '["transfer","GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"30000000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAP8TM/nRYcOLA2Z9x8w/wZWyN7dQcwdfT03aw2+aF4vM=,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAABvwjrAA=', NULL, '{"from":"GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW","to":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","amount":"30000000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (65, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502552576-0000000000', 200051, 1798874959000, '9c361235cf537ed05ff439ede9f96920656643fb688ee25decf3fef2e05a72ed', false, 'transfer', 'GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV', '["transfer","GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"70000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAAjZAB0yxqcD2Vkhp3EVBQ8z3YI9PxcwvTUhXcvsrW3CA=,AAAAEgAAAAAAAAAAYeoIA/iFNSO3d9QUrOMTDNTT+S3izX/4aVwzfXnC7u4=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAAAQsHYA=', NULL, '{"from":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","to":"GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","amount":"70000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.events VALUES (66, 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '0000859212502556672-0000000000', 200051, 1798874959000, 'f931753bccc307a6165d9f2bb1f2a6a3b1eae0f52376aefb90ac63f73e6a64a1', true, 'swap', NULL, '["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"]', '"not an amount"', 'AAAADwAAAARzd2Fw,AAAAEgAAAAAAAAAAxA42JTyb6H4BAYIvjBla49SzMPP9vCr2N+9bmzj9Cjw=', 'AAAADgAAAA1ub3QgYW4gYW1vdW50AAAA', 'contracts:pools', NULL, false);
INSERT INTO soroban_relay.events VALUES (67, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859212502560768-0000000000', 200051, 1798874959000, 'bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2', true, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"]', '"6"', 'AAAADwAAAARzd2Fw,AAAAEgAAAAAAAAAAxA42JTyb6H4BAYIvjBla49SzMPP9vCr2N+9bmzj9Cjw=', 'AAAACgAAAAAAAAAAAAAAAAAAAAY=', 'contracts:pools', NULL, false);
INSERT INTO soroban_relay.events VALUES (68, 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502564864-0000000000', 200051, 1798874959000, '87671a146867427c0fa5da240851f37fb58293834c8d2d52ad55e415022c4f7a', true, 'transfer', 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '["transfer","GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"]', '"400000000"', 'AAAADwAAAAh0cmFuc2Zlcg==,AAAAEgAAAAAAAAAApjL024hVVjt0PmHZEoRAZtQ6eGeU0h+rT9ODLO54CVU=,AAAAEgAAAAAAAAAAS8H2YMIy5I/y+YKRhRMLP686lRqqPiChes/Q8wkDimM=,AAAADgAAAD1VU0RDOkdCSlZZMzRPV1VJN0xXTEdVR1lIRVhQWkYyN1NPVUtQVk9VVUxTNTVOR0hDSExEU1lRTFZPRFI2AAAA', 'AAAACgAAAAAAAAAAAAAAABfXhAA=', NULL, '{"from":"GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"400000000","to_muxed_id":null}', false);
INSERT INTO soroban_relay.failed_events VALUES ('contracts:pools', 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859006344110080-0000000000', 200003, 'field amount is string, not i128', 1, 1798875033605, 1798875033605, NULL, false);
INSERT INTO soroban_relay.failed_events VALUES ('CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859195322683392-0000000000', 200047, 'field amount is string, not i128', 1, 1798875050412, 1798875050412, NULL, false);
INSERT INTO soroban_relay.failed_events VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859208207585280-0000000000', 200050, 'stream 2 must be read from the chain, but getLedgerEntries at http://127.0.0.1:40121 failed with error -32003: [-32003] request failed to process due to internal issue', 1, 1798875058620, 1798875058620, 1798875063620, true);
INSERT INTO soroban_relay.failed_events VALUES ('contracts:pools', 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '0000859212502556672-0000000000', 200051, 'field amount is string, not i128', 1, 1798875058620, 1798875058620, NULL, false);
INSERT INTO soroban_relay.flyway_schema_history VALUES (0, NULL, '<< Flyway Schema Creation >>', 'SCHEMA', '"soroban_relay"', NULL, 'relay', '2027-01-02 07:30:24.871671', 0, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (1, '1', 'relay', 'SQL', 'V1__relay.sql', 1470334406, 'relay', '2027-01-02 07:30:24.871671', 22, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (2, '2', 'deployments', 'SQL', 'V2__deployments.sql', 24902856, 'relay', '2027-01-02 07:30:24.871671', 13, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (3, '3', 'groups', 'SQL', 'V3__groups.sql', 1372406820, 'relay', '2027-01-02 07:30:24.871671', 22, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (4, '4', 'alerts', 'SQL', 'V4__alerts.sql', -676222236, 'relay', '2027-01-02 07:30:24.871671', 15, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (5, '5', 'queries', 'SQL', 'V5__queries.sql', 1486155093, 'relay', '2027-01-02 07:30:24.871671', 22, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (6, '6', 'history', 'SQL', 'V6__history.sql', 2018313988, 'relay', '2027-01-02 07:30:24.871671', 13, true);
INSERT INTO soroban_relay.flyway_schema_history VALUES (7, '7', 'tokens', 'SQL', 'V7__tokens.sql', -822685755, 'relay', '2027-01-02 07:30:24.871671', 1, true);
INSERT INTO soroban_relay.follows VALUES ('GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N', '701', '', 'follower:701', 'GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N');
INSERT INTO soroban_relay.follows VALUES ('pools:GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '702', '', 'follower:702', 'pools:GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC');
INSERT INTO soroban_relay.gaps VALUES ('CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', 200005, 200024, 200004, 1798875049231);
INSERT INTO soroban_relay.gaps VALUES ('CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ', 200005, 200024, 200004, 1798875049237);
INSERT INTO soroban_relay.gaps VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', 200005, 200024, 200004, 1798875049241);
INSERT INTO soroban_relay.gaps VALUES ('CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', 200005, 200024, 200004, 1798875049244);
INSERT INTO soroban_relay.gaps VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 200005, 200024, 200004, 1798875049246);
INSERT INTO soroban_relay.gaps VALUES ('CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG', 200005, 200024, 200004, 1798875049251);
INSERT INTO soroban_relay.gaps VALUES ('contracts:pools', 200005, 200024, 200004, 1798875049252);
INSERT INTO soroban_relay.gaps VALUES ('wallets:savings', 200005, 200024, 200004, 1798875049254);
INSERT INTO soroban_relay.gaps VALUES ('wallets:treasury', 200005, 200024, 200004, 1798875049255);
INSERT INTO soroban_relay.gaps VALUES ('CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', 200005, 200024, 200004, 1798875049257);
INSERT INTO soroban_relay.history VALUES (1, 0, 0, 0, 0, 'they are older than the RPC keeps; set HISTORY_URL to a ledger lake to read them', 200029);
INSERT INTO soroban_relay.lease VALUES (1, 8, 0);
INSERT INTO soroban_relay.missing VALUES ('wallets:treasury', '4618faf7-bd23-4055-abd6-307bf528c35a', 6, 6, 200000, 200004);
INSERT INTO soroban_relay.missing VALUES ('CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '085fc901-1321-4414-ab76-5cdb56b4a115', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ', 'a37a1b23-5b9d-47a1-8593-a79a7fe95abc', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '251959c2-b086-4fe4-a977-4242680cd5d6', 0, 4, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '9c3a4e2a-e32f-4269-b56f-5178c9466834', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '8ddcbbcd-43d4-4fd9-9209-f3462f01de1e', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG', 'c670922e-2176-46c4-a139-3df09aa7312d', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('contracts:pools', '53dd4abc-f126-48f5-9447-16da20f84ca1', 0, 7, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('wallets:savings', '4d57c9e3-787e-4922-a3e9-a0ee235f4e62', 0, 6, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('wallets:treasury', '77bb4ac5-a666-4524-8693-c55225900342', 0, 7, 200005, 200024);
INSERT INTO soroban_relay.missing VALUES ('CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', '7d0a78e9-5967-4d4e-84b8-6eb0bca5a446', 0, 5, 200005, 200024);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (26, 'telegram:-1001234567890', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859195322667008-0000000000', 'claim_created', 200047, 1798874939000, '🆕 <b>New claim</b> <code>#2</code>
Category: sports
Creator: <code>GBMGZ…IR2Y</code>
<i>ledger 200047</i> · <a href="https://stellar.expert/explorer/testnet/tx/549a65339a81307959b75b4b36e9b4094fd7c9dbf57778bfbcb6edb9fadc3606">tx</a>', 'https://stellar.expert/explorer/testnet/tx/549a65339a81307959b75b4b36e9b4094fd7c9dbf57778bfbcb6edb9fadc3606', false, 1798875050412, 1, false, NULL, 'Telegram answered 400 Bad Request: message is too long', 1798875050571);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (27, 'webhook:127.0.0.1#00000000', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859195322667008-0000000000', 'claim_created', 200047, 1798874939000, '{"id":"0000859195322667008-0000000000","contract":"mimir-market","contractId":"CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF","ledger":200047,"closedAt":"2027-01-02T07:28:59.000Z","txHash":"549a65339a81307959b75b4b36e9b4094fd7c9dbf57778bfbcb6edb9fadc3606","name":"claim_created","topics":["claim_created","2","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"],"value":{"category":"sports"},"fields":{"claim_id":"2","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"sports"}}', NULL, false, 1798875050412, 1, false, NULL, 'it answered HTTP 400', 1798875050552);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (41, 'telegram:-1001234567890', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207568896-0000000000', 'claim_created', 200050, 1798874954000, '🆕 <b>New claim</b> <code>#3</code>
Category: it''s &lt;b&gt;&amp;&lt;/b&gt;
Creator: <code>GBMGZ…IR2Y</code>
<i>ledger 200050</i> · <a href="https://stellar.expert/explorer/testnet/tx/eb2b124af92737f451a34381658562d5b82e8f51d2c867b8319bfcdcbe353d35">tx</a>', 'https://stellar.expert/explorer/testnet/tx/eb2b124af92737f451a34381658562d5b82e8f51d2c867b8319bfcdcbe353d35', false, 1798875058620, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (40, 'webhook:127.0.0.1#00000000', 'CDVQIXLY2JZRA42IWAYAYAOSTN2VFVRCVO6G7L4BWPWFKNM2VGKQYMQE', '0000859191027703808-0000000000', 'ping', 200046, 1798874934000, '{"id":"0000859191027703808-0000000000","contract":"CDVQIXLY2JZRA42IWAYAYAOSTN2VFVRCVO6G7L4BWPWFKNM2VGKQYMQE","contractId":"CDVQIXLY2JZRA42IWAYAYAOSTN2VFVRCVO6G7L4BWPWFKNM2VGKQYMQE","ledger":200046,"closedAt":"2027-01-02T07:28:54.000Z","txHash":"f213730c63ac2778c6440db42680ee75e8665e7e8fcdcc25ad686b0445199828","name":"ping","topics":["ping",7],"value":"pong"}', NULL, false, 1798875057322, 0, false, NULL, 'it answered HTTP 503', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (42, 'webhook:127.0.0.1#00000000', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207568896-0000000000', 'claim_created', 200050, 1798874954000, '{"id":"0000859208207568896-0000000000","contract":"mimir-market","contractId":"CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF","ledger":200050,"closedAt":"2027-01-02T07:29:14.000Z","txHash":"eb2b124af92737f451a34381658562d5b82e8f51d2c867b8319bfcdcbe353d35","name":"claim_created","topics":["claim_created","3","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"],"value":{"category":"it''s <b>&</b>"},"fields":{"claim_id":"3","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"it''s <b>&</b>"}}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (44, 'webhook:127.0.0.1#00000000', 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207572992-0000000000', 'listed', 200050, 1798874954000, '{"id":"0000859208207572992-0000000000","contract":"auction","contractId":"CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F","ledger":200050,"closedAt":"2027-01-02T07:29:14.000Z","txHash":"2865f7b49a7392c210bd2288d3d750b78b5705f90b183658057441428eaa7024","name":"listed","topics":["listed","2","GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5"],"value":{"title":"A clock"},"fields":{"lot_id":"2","seller":"GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5","title":"A clock","note":null}}', NULL, true, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (45, 'telegram:-1005550001111/42', 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207577088-0000000000', 'bid', 200050, 1798874954000, '<b>99.5000000 XLM</b> is bid on lot 2
<i>ledger 200050</i> · <a href="https://stellar.expert/explorer/testnet/tx/f61d126b5b96caa72ad54a648f4af8d8ecac4ad03c04dd619aa432fc4ee10881">tx</a>', 'https://stellar.expert/explorer/testnet/tx/f61d126b5b96caa72ad54a648f4af8d8ecac4ad03c04dd619aa432fc4ee10881', false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (46, 'webhook:127.0.0.1#00000000', 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207577088-0000000000', 'bid', 200050, 1798874954000, '{"id":"0000859208207577088-0000000000","contract":"auction","contractId":"CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F","ledger":200050,"closedAt":"2027-01-02T07:29:14.000Z","txHash":"f61d126b5b96caa72ad54a648f4af8d8ecac4ad03c04dd619aa432fc4ee10881","name":"bid","topics":["bid","2","GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64"],"value":"995000000","fields":{"lot_id":"2","bidder":"GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64","amount":"995000000"}}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (43, 'telegram:-1005550001111/42', 'CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F', '0000859208207572992-0000000000', 'listed', 200050, 1798874954000, '🔔 <b>listed</b> on auction
lot_id: 2
seller: <code>GBEZC…DEQ5</code>
title: A clock
<i>ledger 200050</i> · <a href="https://stellar.expert/explorer/testnet/tx/2865f7b49a7392c210bd2288d3d750b78b5705f90b183658057441428eaa7024">tx</a>', 'https://stellar.expert/explorer/testnet/tx/2865f7b49a7392c210bd2288d3d750b78b5705f90b183658057441428eaa7024', true, 1798875058620, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (47, 'telegram:-1001234567890', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207581184-0000000000', 'claim_created', 200050, 1798874954000, '🆕 <b>New claim</b> <code>#4</code>
Category: weather
Creator: <code>GBMGZ…IR2Y</code>
<i>ledger 200050</i> · <a href="https://stellar.expert/explorer/testnet/tx/6eb136e0a2d204e1ff91944c5f23fff42350cd990ca0b958e701ea1ed0143e21">tx</a>', 'https://stellar.expert/explorer/testnet/tx/6eb136e0a2d204e1ff91944c5f23fff42350cd990ca0b958e701ea1ed0143e21', false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (48, 'webhook:127.0.0.1#00000000', 'CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF', '0000859208207581184-0000000000', 'claim_created', 200050, 1798874954000, '{"id":"0000859208207581184-0000000000","contract":"mimir-market","contractId":"CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF","ledger":200050,"closedAt":"2027-01-02T07:29:14.000Z","txHash":"6eb136e0a2d204e1ff91944c5f23fff42350cd990ca0b958e701ea1ed0143e21","name":"claim_created","topics":["claim_created","4","GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y"],"value":{"category":"weather"},"fields":{"claim_id":"4","creator":"GBMGZGVPOGLCE5NPLT5VHA5JJE2FP7IUJSNVH44CMCXGC5E7DDWVIR2Y","category":"weather"}}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (50, 'webhook:127.0.0.1#00000000', 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859208207585280-0000000000', 'created', 200050, 1798874954000, '{"id":"0000859208207585280-0000000000","contract":"tricklepay-stream","contractId":"CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56","ledger":200050,"closedAt":"2027-01-02T07:29:14.000Z","txHash":"71d31b7b1a9d8ee23823a6dbf1c88fdc9298e68e71923fd822e5a27e42c0893b","name":"created","topics":["created","GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"],"value":{"id":"2","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"3000"},"fields":{"sender":"GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"2","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"3000","start_time":null,"end_time":null,"cliff_time":null}}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (52, 'webhook:127.0.0.1#00000000', 'contracts:pools', '0000859212502560768-0000000000', 'swap', 200051, 1798874959000, '{"id":"0000859212502560768-0000000000","contract":"pools","contractId":"CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX","ledger":200051,"closedAt":"2027-01-02T07:29:19.000Z","txHash":"bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2","name":"swap","topics":["swap","GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC"],"value":"6","fields":{"trader":"GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC","amount":"6"}}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (54, 'webhook:127.0.0.1#00000000', 'wallets:treasury', '0000859212502564864-0000000000/moved', 'moved', 200051, 1798874959000, '{"id":"0000859212502564864-0000000000","contract":"treasury","contractId":"CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY","ledger":200051,"closedAt":"2027-01-02T07:29:19.000Z","txHash":"87671a146867427c0fa5da240851f37fb58293834c8d2d52ad55e415022c4f7a","name":"transfer","topics":["transfer","GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6"],"value":"400000000","fields":{"from":"GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"400000000","asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","verified":true,"direction":"internal","to_muxed_id":null},"units":{"amount":{"decimals":7,"symbol":"USDC (GBJVY…ODR6)"}},"alert":"moved"}', NULL, false, 1798875058620, 0, false, NULL, NULL, NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (49, 'telegram:-1005550002222', 'CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', '0000859208207585280-0000000000', 'created', 200050, 1798874954000, '🌱 <b>New stream</b> <code>#2</code>
<b>3000 base units</b> of token <code>CAWXC…CYAT</code>
From <code>GDFJP…XIPR</code> to <code>GA7CH…3GCF</code>
<i>ledger 200050</i> · <a href="https://stellar.expert/explorer/testnet/tx/71d31b7b1a9d8ee23823a6dbf1c88fdc9298e68e71923fd822e5a27e42c0893b">tx</a>', 'https://stellar.expert/explorer/testnet/tx/71d31b7b1a9d8ee23823a6dbf1c88fdc9298e68e71923fd822e5a27e42c0893b', false, 1798875058620, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (51, 'telegram:-1005550004444', 'contracts:pools', '0000859212502560768-0000000000', 'swap', 200051, 1798874959000, 'Swap of 6
<i>ledger 200051</i> · <a href="https://stellar.expert/explorer/testnet/tx/bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2">tx</a>', 'https://stellar.expert/explorer/testnet/tx/bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2', false, 1798875058620, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (53, 'telegram:-1005550005555', 'wallets:treasury', '0000859212502564864-0000000000/moved', 'moved', 200051, 1798874959000, 'internal 40.0000000 USDC (GBJVY…ODR6)
<i>ledger 200051</i> · <a href="https://stellar.expert/explorer/testnet/tx/87671a146867427c0fa5da240851f37fb58293834c8d2d52ad55e415022c4f7a">tx</a> · moved', 'https://stellar.expert/explorer/testnet/tx/87671a146867427c0fa5da240851f37fb58293834c8d2d52ad55e415022c4f7a', false, 1798875058620, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (55, 'follower:701', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502536192-0000000000', 'transfer', 200051, 1798874959000, '💸 <b>2.0000000 USDC</b> transferred on coin
From <code>GBGCN…LQ7N</code> to <code>GCGZA…AGQH</code>
<i>ledger 200051</i> · <a href="https://stellar.expert/explorer/testnet/tx/e00d4cb2b776cc6c24ca3111230c7eb35247d8229c199e8e6508bebaa8ebd930">tx</a>', 'https://stellar.expert/explorer/testnet/tx/e00d4cb2b776cc6c24ca3111230c7eb35247d8229c199e8e6508bebaa8ebd930', false, 1798875058565, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.outbox OVERRIDING SYSTEM VALUE VALUES (56, 'follower:702', 'contracts:pools', '0000859212502560768-0000000000', 'swap', 200051, 1798874959000, 'Swap of 6
<i>ledger 200051</i> · <a href="https://stellar.expert/explorer/testnet/tx/bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2">tx</a>', 'https://stellar.expert/explorer/testnet/tx/bca9aab50f3e22dd1e30fe3cf460c97a33cc067d5dbf345df2c0876d16236fa2', false, 1798875058593, 0, false, NULL, 'Telegram answered 502 Bad Gateway', NULL);
INSERT INTO soroban_relay.pruned_events VALUES ('wallets:savings', 'mint', 162, 5, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('contracts:pools', 'swap', 239, 12, 200003, 200003, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'transfer', 77, 6, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('wallets:treasury', 'transfer', 202, 9, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('contracts:pools', 'sync', -1, 14, 200003, 200003, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CDLZFC3SYJYDZT7K67VZ75HPJVIEUVNIXF47ZG2FB2RMQQVU2HHGCYSC', 'transfer', 202, 9, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', 'swap', 239, 12, 200003, 200003, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'mint', 162, 4, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG', 'new_pair', 217, 3, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('wallets:savings', 'transfer', 77, 7, 200002, 200002, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', 'sync', -1, 14, 200003, 200003, 1);
INSERT INTO soroban_relay.pruned_events VALUES ('wallets:treasury', 'transfer', 77, 8, 200002, 200002, 1);
INSERT INTO soroban_relay.retired_contracts VALUES (1798875029824, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H', '0000859002049134591-4294967295', NULL, false, '0000858997754175488-0000000000', 199940, 200000, 200001, 200001, 1795418909000, 1798875027847, 'telegram:-1005550002222,webhook:127.0.0.1#00000000', '7a1f91d6abd11b6e39cbab5bb9a6c923d8a064650d64ae2e9535ba1b313ef26c', 0, false, 1, NULL, 1, true, 0, NULL, '', NULL, 0, NULL, NULL, NULL, 199940, 'ed668bf189dbdd219d3cc0ff83851062fc462dfc430a2cc5f3ad06dacfe45aa7');
INSERT INTO soroban_relay.retired_events VALUES (1798875029824, 1, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H', '0000858997754171392-0000000000', 200001, 1795418909000, 'e0424943254387e4777b9b6b2929b47f7a12de2d88c0aa1dfbd36c079fb7ecf0', true, 'created', '0', '["created","GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF"]', '{"cliff_time":"0","end_time":"1","id":"0","start_time":"0","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"500"}', 'AAAADwAAAAdjcmVhdGVkAA==,AAAAEgAAAAAAAAAAypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs=,AAAAEgAAAAAAAAAAPiPoFgA5WUoziU9lZOGxNIu9egCI1CxKy3PurtWcAJ0=', 'AAAAEQAAAAEAAAAGAAAADwAAAApjbGlmZl90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAACGVuZF90aW1lAAAABQAAAAAAAAABAAAADwAAAAJpZAAAAAAABQAAAAAAAAAAAAAADwAAAApzdGFydF90aW1lAAAAAAAFAAAAAAAAAAAAAAAPAAAABXRva2VuAAAAAAAAEgAAAAEtcRZCtyawRAFifKn7rDL1yFMPsZA8xNsCJYcXkhpIgQAAAA8AAAAMdG90YWxfYW1vdW50AAAACgAAAAAAAAAAAAAAAAAAAfQ=', NULL, '{"sender":"GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR","recipient":"GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF","id":"0","token":"CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT","total_amount":"500","start_time":"0","end_time":"1","cliff_time":"0"}', false);
INSERT INTO soroban_relay.retired_events VALUES (1798875029824, 2, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H', '0000858997754175488-0000000000', 200001, 1795418909000, 'ff9757d395d94828ee5b337f26a8a7fa589c6741550a85283d2f643dd0f8fe35', true, 'withdrawn', NULL, '["withdrawn"]', '"no recipient"', 'AAAADwAAAAl3aXRoZHJhd24AAAA=', 'AAAADgAAAAxubyByZWNpcGllbnQ=', NULL, NULL, false);
INSERT INTO soroban_relay.retired_failed_events VALUES (1798875029824, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H', '0000858997754175488-0000000000', 200001, 'topic recipient is missing', 1, 1798875027847, 1798875027847, NULL, false, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H');
INSERT INTO soroban_relay.retired_streams VALUES (1798875029824, 'CCZAUYJOUSGVW72ZI7YC27LDPQOTCPWIBOTE45OFBSFQXX2XCXKWNV2H', 0, 'GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR', 'GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF', 'CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT', 500, 0, 0, 1, 0, false, 0, 200001, '0000858997754171392-0000000000');
INSERT INTO soroban_relay.sinks VALUES ('contracts:pools', 'webhook:127.0.0.1#11111111', 41, true);
INSERT INTO soroban_relay.sinks VALUES ('CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', 'webhook:127.0.0.1#11111111', 41, true);
INSERT INTO soroban_relay.sinks VALUES ('wallets:treasury', 'webhook:127.0.0.1#11111111', 69, true);
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_claim_created', 'the event claim_created of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", (cast(fields_json as jsonb) ->> ''creator'') as "creator", (cast(fields_json as jsonb) ->> ''category'') as "category" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''claim_created'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_claim_challenged', 'the event claim_challenged of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", (cast(fields_json as jsonb) ->> ''challenger'') as "challenger", cast((cast(fields_json as jsonb) ->> ''stake'') as numeric) as "stake" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''claim_challenged'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_claim_resolved', 'the event claim_resolved of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", cast((cast(fields_json as jsonb) ->> ''winner_side'') as bigint) as "winner_side", (cast(fields_json as jsonb) ->> ''summary'') as "summary", cast((cast(fields_json as jsonb) ->> ''confidence'') as bigint) as "confidence", (cast(fields_json as jsonb) ->> ''evidence_hash'') as "evidence_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''claim_resolved'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_claim_cancelled', 'the event claim_cancelled of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", cast((cast(fields_json as jsonb) ->> ''refund'') as numeric) as "refund", cast((cast(fields_json as jsonb) ->> ''parked'') as boolean) as "parked" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''claim_cancelled'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_market_settled', 'the event market_settled of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", cast((cast(fields_json as jsonb) ->> ''total_paid'') as numeric) as "total_paid", cast((cast(fields_json as jsonb) ->> ''total_fees'') as numeric) as "total_fees", cast((cast(fields_json as jsonb) ->> ''owed_to_challengers'') as numeric) as "owed_to_challengers", cast((cast(fields_json as jsonb) ->> ''dust'') as numeric) as "dust" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''market_settled'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_challenger_paid', 'the event challenger_paid of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", (cast(fields_json as jsonb) ->> ''challenger'') as "challenger", cast((cast(fields_json as jsonb) ->> ''stake'') as numeric) as "stake", cast((cast(fields_json as jsonb) ->> ''gross'') as numeric) as "gross", cast((cast(fields_json as jsonb) ->> ''fee'') as numeric) as "fee", cast((cast(fields_json as jsonb) ->> ''net'') as numeric) as "net" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''challenger_paid'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_claimed', 'the event fee_claimed of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''recipient'') as "recipient", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_claimed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_withdrawal', 'the event withdrawal of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''withdrawal'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_withdrawal_pending', 'the event withdrawal_pending of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''withdrawal_pending'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_oracle_changed', 'the event oracle_changed of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''oracle_changed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_ownership_transferred', 'the event ownership_transferred of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''ownership_transferred'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_policy_updated', 'the event fee_policy_updated of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_policy_updated'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_policy_queued', 'the event fee_policy_queued of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_policy_queued'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_policy_cancelled', 'the event fee_policy_cancelled of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_policy_cancelled'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_policy_snapshotted', 'the event fee_policy_snapshotted of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_policy_snapshotted'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_fee_accrued', 'the event fee_accrued of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''claim_id'') as numeric) as "claim_id", (cast(fields_json as jsonb) ->> ''recipient'') as "recipient", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", cast((cast(fields_json as jsonb) ->> ''is_agent_owner_fee'') as boolean) as "is_agent_owner_fee" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''fee_accrued'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_market_agent_attributed', 'the event agent_attributed of mimir-market', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash" from events where contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'' and name = ''agent_attributed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAP3GIE7KQDU4NOEF2UPNP7YRH2ARA6KBXXFV73RNBVEGMRCIKT4BBNF'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_market_created', 'the event market_created of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", (cast(fields_json as jsonb) ->> ''captain'') as "captain", cast((cast(fields_json as jsonb) ->> ''deadline'') as numeric) as "deadline", cast((cast(fields_json as jsonb) ->> ''fee_bps'') as bigint) as "fee_bps", (cast(fields_json as jsonb) ->> ''question'') as "question" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''market_created'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_deposited', 'the event deposited of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", cast((cast(fields_json as jsonb) ->> ''side'') as bigint) as "side", (cast(fields_json as jsonb) ->> ''participant'') as "participant", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", cast((cast(fields_json as jsonb) ->> ''shares'') as numeric) as "shares" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''deposited'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_withdrawn', 'the event withdrawn of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", cast((cast(fields_json as jsonb) ->> ''side'') as bigint) as "side", (cast(fields_json as jsonb) ->> ''participant'') as "participant", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''withdrawn'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_resolved', 'the event resolved of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", cast((cast(fields_json as jsonb) ->> ''result'') as bigint) as "result", cast((cast(fields_json as jsonb) ->> ''pool_a'') as numeric) as "pool_a", cast((cast(fields_json as jsonb) ->> ''pool_b'') as numeric) as "pool_b" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''resolved'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_claimed', 'the event claimed of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", (cast(fields_json as jsonb) ->> ''participant'') as "participant", cast((cast(fields_json as jsonb) ->> ''gross'') as numeric) as "gross", cast((cast(fields_json as jsonb) ->> ''fee'') as numeric) as "fee", cast((cast(fields_json as jsonb) ->> ''net'') as numeric) as "net" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''claimed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_market_cancelled', 'the event market_cancelled of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", (cast(fields_json as jsonb) ->> ''captain'') as "captain", cast((cast(fields_json as jsonb) ->> ''pool_a'') as numeric) as "pool_a", cast((cast(fields_json as jsonb) ->> ''pool_b'') as numeric) as "pool_b" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''market_cancelled'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_payout_parked', 'the event payout_parked of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''market_id'') as numeric) as "market_id", cast((cast(fields_json as jsonb) ->> ''side'') as bigint) as "side", (cast(fields_json as jsonb) ->> ''participant'') as "participant", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''payout_parked'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('mimir_squad_fees_claimed', 'the event fees_claimed of mimir-squad', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''recipient'') as "recipient", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'' and name = ''fees_claimed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADTGYRIPLZRIZBQVYT7ZD6K5LG5CSLLEX53WIG5NXJLTUSEYN7ATYAQ'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('auction_listed', 'the event listed of auction', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''lot_id'') as numeric) as "lot_id", (cast(fields_json as jsonb) ->> ''seller'') as "seller", (cast(fields_json as jsonb) ->> ''title'') as "title", (cast(fields_json as jsonb) ->> ''note'') as "note" from events where contract_id = ''CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'' and name = ''listed'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('auction_bid', 'the event bid of auction', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''lot_id'') as numeric) as "lot_id", (cast(fields_json as jsonb) ->> ''bidder'') as "bidder", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'' and name = ''bid'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CCKUQK5CLN57C6G54EW3H7ZA6AHJB6WQBEXRQEOTTSRRR5YHDLE5OJ4F'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_transfer', 'the event transfer of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''transfer'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_burn', 'the event burn of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''burn'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_approve', 'the event approve of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''spender'') as "spender", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", cast((cast(fields_json as jsonb) ->> ''live_until_ledger'') as bigint) as "live_until_ledger" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''approve'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_mint', 'the event mint of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''admin'') as "admin", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''mint'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_clawback', 'the event clawback of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''admin'') as "admin", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''clawback'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('coin_fee', 'the event fee of coin', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'' and name = ''fee'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY'')');
INSERT INTO soroban_relay.sql_views VALUES ('factory_new_pair', 'the event new_pair of factory', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''pair'') as "pair", (cast(fields_json as jsonb) ->> ''token_0'') as "token_0", (cast(fields_json as jsonb) ->> ''token_1'') as "token_1", cast((cast(fields_json as jsonb) ->> ''new_pairs_length'') as bigint) as "new_pairs_length" from events where contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'' and name = ''new_pair'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('factory_init', 'the event init of factory', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''setter'') as "setter" from events where contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'' and name = ''init'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('factory_fee_to', 'the event fee_to of factory', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''setter'') as "setter", (cast(fields_json as jsonb) ->> ''old'') as "old", (cast(fields_json as jsonb) ->> ''new'') as "new" from events where contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'' and name = ''fee_to'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('factory_setter', 'the event setter of factory', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''old'') as "old", (cast(fields_json as jsonb) ->> ''new'') as "new" from events where contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'' and name = ''setter'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('factory_fees', 'the event fees of factory', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''fees_enabled'') as boolean) as "fees_enabled" from events where contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'' and name = ''fees'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CADMRKVJHWAKO2ECTNQALFZ7VEXDIYJIJG3ZSEGIX2HDWADM7EOGCYDG'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_transfer', 'the event transfer of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''transfer'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_burn', 'the event burn of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''burn'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_approve', 'the event approve of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''spender'') as "spender", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", cast((cast(fields_json as jsonb) ->> ''live_until_ledger'') as bigint) as "live_until_ledger" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''approve'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_mint', 'the event mint of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''admin'') as "admin", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''mint'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_clawback', 'the event clawback of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''admin'') as "admin", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''clawback'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('usdc_fee', 'the event fee of usdc', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'' and name = ''fee'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2'')');
INSERT INTO soroban_relay.sql_views VALUES ('coin_holders', 'the table holders of coin', 'select row_key as "holder", cast((cast(cells as jsonb) ->> ''balance'') as numeric) as "balance", cast((cast(cells as jsonb) ->> ''received'') as bigint) as "received" from table_rows where table_id = (select id from table_states where ready and contract = ''coin'' and name = ''holders'')');
INSERT INTO soroban_relay.sql_views VALUES ('pools_swap', 'the event swap of pools', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''trader'') as "trader", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''contracts:pools'' and name = ''swap'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('pools_sync', 'the event sync of pools', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", cast((cast(fields_json as jsonb) ->> ''reserve'') as numeric) as "reserve" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''contracts:pools'' and name = ''sync'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('savings_transfer', 'the event transfer of savings', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:savings'' and name = ''transfer'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('savings_mint', 'the event mint of savings', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:savings'' and name = ''mint'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('savings_burn', 'the event burn of savings', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:savings'' and name = ''burn'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('savings_clawback', 'the event clawback of savings', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:savings'' and name = ''clawback'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('treasury_transfer', 'the event transfer of treasury', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:treasury'' and name = ''transfer'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('treasury_mint', 'the event mint of treasury', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:treasury'' and name = ''mint'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('treasury_burn', 'the event burn of treasury', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:treasury'' and name = ''burn'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('treasury_clawback', 'the event clawback of treasury', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''from'') as "from", (cast(fields_json as jsonb) ->> ''to'') as "to", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount", (cast(fields_json as jsonb) ->> ''asset'') as "asset", cast((cast(fields_json as jsonb) ->> ''verified'') as boolean) as "verified", (cast(fields_json as jsonb) ->> ''direction'') as "direction", (cast(fields_json as jsonb) ->> ''to_muxed_id'') as "to_muxed_id" from (select t.seq, t.watch, t.contract_id, t.event_id, t.ledger, t.name, t.subject, t.fields_json, t.renamed,
     e.closed_at, e.tx_hash,
e.in_successful_call, e.topics_json, e.value_json, e.topics_xdr, e.value_xdr from watch_events t cross join events e
where e.ledger = t.ledger and e.event_id = t.event_id and e.contract_id = t.contract_id) events where watch = ''wallets:treasury'' and name = ''clawback'' and fields_json is not null and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('pools_volume', 'the table volume of pools', 'select row_key as "pool", cast((cast(cells as jsonb) ->> ''total'') as numeric) as "total", cast((cast(cells as jsonb) ->> ''largest'') as numeric) as "largest", cast((cast(cells as jsonb) ->> ''opening'') as numeric) as "opening", cast((cast(cells as jsonb) ->> ''latest'') as numeric) as "latest" from table_rows where table_id = (select id from table_states where ready and contract = ''pools'' and name = ''volume'')');
INSERT INTO soroban_relay.sql_views VALUES ('pools_reserves', 'the table reserves of pools', 'select row_key as "pool", cast((cast(cells as jsonb) ->> ''total'') as numeric) as "total" from table_rows where table_id = (select id from table_states where ready and contract = ''pools'' and name = ''reserves'')');
INSERT INTO soroban_relay.sql_views VALUES ('savings_spent', 'the table spent of savings', 'select (cast(cells as jsonb) ->> ''asset'') as "asset", cast((cast(cells as jsonb) ->> ''total'') as numeric) as "total", cast((cast(cells as jsonb) ->> ''times'') as bigint) as "times" from table_rows where table_id = (select id from table_states where ready and contract = ''savings'' and name = ''spent'')');
INSERT INTO soroban_relay.sql_views VALUES ('treasury_flows', 'the table flows of treasury', 'select (cast(cells as jsonb) ->> ''asset'') as "asset", (cast(cells as jsonb) ->> ''direction'') as "direction", cast((cast(cells as jsonb) ->> ''total'') as numeric) as "total", cast((cast(cells as jsonb) ->> ''times'') as bigint) as "times" from table_rows where table_id = (select id from table_states where ready and contract = ''treasury'' and name = ''flows'')');
INSERT INTO soroban_relay.sql_views VALUES ('tricklepay_stream_created', 'the event created of tricklepay-stream', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''sender'') as "sender", (cast(fields_json as jsonb) ->> ''recipient'') as "recipient", cast((cast(fields_json as jsonb) ->> ''id'') as numeric) as "id_", (cast(fields_json as jsonb) ->> ''token'') as "token", cast((cast(fields_json as jsonb) ->> ''total_amount'') as numeric) as "total_amount", cast((cast(fields_json as jsonb) ->> ''start_time'') as numeric) as "start_time", cast((cast(fields_json as jsonb) ->> ''end_time'') as numeric) as "end_time", cast((cast(fields_json as jsonb) ->> ''cliff_time'') as numeric) as "cliff_time" from events where contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'' and name = ''created'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('tricklepay_stream_withdrawn', 'the event withdrawn of tricklepay-stream', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''recipient'') as "recipient", cast((cast(fields_json as jsonb) ->> ''id'') as numeric) as "id_", cast((cast(fields_json as jsonb) ->> ''amount'') as numeric) as "amount" from events where contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'' and name = ''withdrawn'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('tricklepay_stream_cancelled', 'the event cancelled of tricklepay-stream', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''sender'') as "sender", cast((cast(fields_json as jsonb) ->> ''id'') as numeric) as "id_", cast((cast(fields_json as jsonb) ->> ''recipient_amount'') as numeric) as "recipient_amount", cast((cast(fields_json as jsonb) ->> ''sender_refund'') as numeric) as "sender_refund" from events where contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'' and name = ''cancelled'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('tricklepay_stream_topped_up', 'the event topped_up of tricklepay-stream', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''sender'') as "sender", cast((cast(fields_json as jsonb) ->> ''stream_id'') as numeric) as "stream_id", cast((cast(fields_json as jsonb) ->> ''added_amount'') as numeric) as "added_amount", cast((cast(fields_json as jsonb) ->> ''new_total_amount'') as numeric) as "new_total_amount", cast((cast(fields_json as jsonb) ->> ''new_end_time'') as numeric) as "new_end_time" from events where contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'' and name = ''topped_up'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'') and in_successful_call');
INSERT INTO soroban_relay.sql_views VALUES ('tricklepay_stream_recipient_transferred', 'the event recipient_transferred of tricklepay-stream', 'select event_id as "id", contract_id as "contract_id", ledger as "ledger", to_timestamp(closed_at / 1000.0) as "closed_at", tx_hash as "tx_hash", (cast(fields_json as jsonb) ->> ''old_recipient'') as "old_recipient", (cast(fields_json as jsonb) ->> ''new_recipient'') as "new_recipient", cast((cast(fields_json as jsonb) ->> ''stream_id'') as numeric) as "stream_id" from events where contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'' and name = ''recipient_transferred'' and fields_json is not null and ledger >= (select coalesce(first_ledger, 0) from contracts c where c.contract_id = ''CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56'') and in_successful_call');
INSERT INTO soroban_relay.streams VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', 0, 'GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR', 'GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF', 'CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT', 1000, 10, 1483514934, 2114231334, 1483514934, false, 0, 200047, '0000859195322687488-0000000000');
INSERT INTO soroban_relay.streams VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', 1, 'GDFJPAISZIN33SX2YIY3HGRD3RG2PBXP7AKHYTTSXGAHPBNP5ZELXIPR', 'GA7CH2AWAA4VSSRTRFHWKZHBWE2IXPL2ACENILCKZNZ65LWVTQAJ3GCF', 'CAWXCFSCW4TLARABMJ6KT65MGL24QUYPWGIDZRG3AISYOF4SDJEICYAT', 2000, 0, 0, 1, 0, false, 0, 200046, '0000859191027716096-0000000000');
INSERT INTO soroban_relay.streams VALUES ('CDK2BC3ISPWNDKULFIVQB5L5MGJNTNF4XDUZHDS6CBTFHU7MOIHV2L56', 18446744073709551615, 'GCA3MN6Y7TJMNWTDLHTJMMITUELQ3Z4V4S3SLOCNDYFUZ7M6YWGOTE64', 'GBEZCXQNPVFUALRQC7IBBPA4B2B4VRWHS7LMC3TGGQH6GJUGSOTKDEQ5', 'CA6ENHU5NRMHLU32IPZVHVHYRZQ7Z6ASYZXO4NCXIZNEBMG2IFJ6AUB2', 170141183460469231731687303715884105727, 0, 0, 1, 0, false, 0, 200046, '0000859191027720192-0000000000');
INSERT INTO soroban_relay.stretches VALUES (200000, NULL, 0, 0, 0, NULL, 0);
INSERT INTO soroban_relay.table_rows VALUES (5, 'USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6in', '{"asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","direction":"in","total":"5000000000","times":1,"@decimals":7}', 'USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6', 'in', '10105000000000', '10011', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (5, 'nativeout', '{"asset":"native","direction":"out","total":"90000000","times":1,"@decimals":7}', 'native', 'out', '100890000000', '10011', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (3, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '{"pool":"CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX","total":"340282366920938463463374607431768211454"}', NULL, '1039340282366920938463463374607431768211454', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S', '{"holder":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","balance":"74300000000","received":1}', NULL, '101174300000000', '10011', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV', '{"holder":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","balance":"9960000000","received":1}', NULL, '10109960000000', '10011', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (4, 'USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6', '{"asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","total":"15700000000","times":3,"@decimals":7}', NULL, '101115700000000', '10013', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (2, 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '{"pool":"CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR","total":"5","largest":"5","opening":"5","@@opening":"100002000490000859203912617984-0000000000 100000","latest":"5","@@latest":"100002000490000859203912617984-0000000000 100000"}', NULL, '10015', '10015', '10015', '10015', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '{"holder":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","balance":"1100000000","received":2}', NULL, '10101100000000', '10012', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N', '{"holder":"GBGCNWIHJQT5RHW6LETQYCWBJNY6A4NRKI4VDH3VI5FS6O5GGSA7LQ7N","balance":"-30000000","received":0}', NULL, '099069999999', '10010', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV', '{"holder":"GBQ6UCAD7CCTKI5XO7KBJLHDCMGNJU7ZFXRM277YNFODG7LZYLXO4BMV","balance":"-30000000","received":0}', NULL, '099069999999', '10010', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH', '{"holder":"GCGZAAOTFRVHAPMVSINHOEKQKDZT3WBD2PYXGC6TKIK5ZPWK23OCAGQH","balance":"50180000000","received":11}', NULL, '101150180000000', '100211', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO', '{"holder":"GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","balance":"4600000000","received":1}', NULL, '10104600000000', '10011', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW', '{"holder":"GA74JTH6ORMHBYWA3GPXD4YP6BSWZDPN2QOMDV6T2N3LBW7GQXRPGMYW","balance":"-30000000000","received":0}', NULL, '098769999999999', '10010', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (1, 'GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV', '{"holder":"GB3JFQ5NGVALXAB4AIFTV3TGZWEIOERSGTVAY3TRIPAK3VZ76QY62IDV","balance":"-20000000000","received":0}', NULL, '098779999999999', '10010', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_rows VALUES (2, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '{"pool":"CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX","total":"929","largest":"900","opening":"900","@@opening":"100002000030000859006344105984-0000000000 100000","latest":"6","@@latest":"100002000510000859212502560768-0000000000 100000"}', NULL, '1003929', '1003900', '1003900', '10016', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO soroban_relay.table_states OVERRIDING SYSTEM VALUE VALUES (5, 'treasury', 'flows', 'wallets:treasury', '7633885f45deed5acc01a16f7b3b52300e1335ea7095ed111c7d009be79b889f', '{"columns":[{"name":"asset","role":"KEY","type":"TEXT","decimals":0,"symbol":"","byAsset":false,"meaning":"ASSET"},{"name":"direction","role":"KEY","type":"TEXT","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"total","role":"SUM","type":"WIDE","decimals":0,"symbol":"","byAsset":true,"meaning":null},{"name":"times","role":"SUM","type":"SMALL","decimals":0,"symbol":"","byAsset":false,"meaning":null}]}', 17, 199999, true, true, true, false, 0, 0);
INSERT INTO soroban_relay.table_states OVERRIDING SYSTEM VALUE VALUES (1, 'coin', 'holders', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '7aabe8a3e174b6476e6baa291880ce5cc5fef407cd9a80f30b355808e7b47ba5', '{"columns":[{"name":"holder","role":"KEY","type":"ADDRESS","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"balance","role":"SUM","type":"WIDE","decimals":7,"symbol":"USDC","byAsset":false,"meaning":null},{"name":"received","role":"SUM","type":"SMALL","decimals":0,"symbol":"","byAsset":false,"meaning":null}]}', 69, 199939, true, false, true, false, 0, 0);
INSERT INTO soroban_relay.table_states OVERRIDING SYSTEM VALUE VALUES (2, 'pools', 'volume', 'contracts:pools', '3155ec193fbe13e173f4eba65faa79938e4ffec8101d3aa9b0d0fab90f28db82', '{"columns":[{"name":"pool","role":"KEY","type":"ADDRESS","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"total","role":"SUM","type":"WIDE","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"largest","role":"MAX","type":"WIDE","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"opening","role":"FIRST","type":"WIDE","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"latest","role":"LAST","type":"WIDE","decimals":0,"symbol":"","byAsset":false,"meaning":null}]}', 69, 0, true, false, true, false, 0, 0);
INSERT INTO soroban_relay.table_states OVERRIDING SYSTEM VALUE VALUES (3, 'pools', 'reserves', 'contracts:pools', '38d39b0b0fb470503c76cb691a1395e4073aee2310d037eb1cf6dd5f3177f4d6', '{"columns":[{"name":"pool","role":"KEY","type":"ADDRESS","decimals":0,"symbol":"","byAsset":false,"meaning":null},{"name":"total","role":"SUM","type":"WIDE","decimals":0,"symbol":"","byAsset":false,"meaning":null}]}', 69, 0, true, false, true, false, 0, 0);
INSERT INTO soroban_relay.table_states OVERRIDING SYSTEM VALUE VALUES (4, 'savings', 'spent', 'wallets:savings', '5a0540aa1a9dfe134fcf7ad684f88694f8ab7514c7dd8388fd3fef526070dd28', '{"columns":[{"name":"asset","role":"KEY","type":"TEXT","decimals":0,"symbol":"","byAsset":false,"meaning":"ASSET"},{"name":"total","role":"SUM","type":"WIDE","decimals":0,"symbol":"","byAsset":true,"meaning":null},{"name":"times","role":"SUM","type":"SMALL","decimals":0,"symbol":"","byAsset":false,"meaning":null}]}', 69, 199939, true, false, true, false, 0, 0);
INSERT INTO soroban_relay.watch_events VALUES (11, 'contracts:pools', 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859006344110080-0000000000', 200003, 'swap', NULL, NULL, false);
INSERT INTO soroban_relay.watch_events VALUES (16, 'wallets:savings', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859010639073280-0000000000', 200004, 'transfer', 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '{"from":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"700000000","asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","verified":true,"direction":"out","to_muxed_id":null}', false);
INSERT INTO soroban_relay.watch_events VALUES (17, 'contracts:pools', 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859010639081472-0000000000', 200004, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '{"trader":"GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC","amount":"3"}', false);
INSERT INTO soroban_relay.watch_events VALUES (18, 'wallets:treasury', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859010639073280-0000000000', 200004, 'transfer', 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '{"from":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"700000000","asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","verified":true,"direction":"in","to_muxed_id":null}', false);
INSERT INTO soroban_relay.watch_events VALUES (35, 'wallets:savings', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859199617650688-0000000000', 200048, 'transfer', 'GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV', '{"from":"GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S","to":"GB6LZSYMJSVN7H6NWUPOIV5IFDGHFJCYPGBRWW4XRLROFTX4ISLQLAMV","amount":"10000000000","asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","verified":true,"direction":"out","to_muxed_id":null}', false);
INSERT INTO soroban_relay.watch_events VALUES (40, 'contracts:pools', 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '0000859203912617984-0000000000', 200049, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '{"trader":"GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC","amount":"5"}', false);
INSERT INTO soroban_relay.watch_events VALUES (66, 'contracts:pools', 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', '0000859212502556672-0000000000', 200051, 'swap', NULL, NULL, false);
INSERT INTO soroban_relay.watch_events VALUES (67, 'contracts:pools', 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', '0000859212502560768-0000000000', 200051, 'swap', 'GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC', '{"trader":"GDCA4NRFHSN6Q7QBAGBC7DAZLLR5JMZQ6P63YKXWG7XVXGZY7UFDYPHC","amount":"6"}', false);
INSERT INTO soroban_relay.watch_events VALUES (69, 'wallets:treasury', 'CAALR5VWKLT2AS6NERPOO3A4DMZXFJBBPOESOTGZZOGPXQQOSRN4PGCY', '0000859212502564864-0000000000', 200051, 'transfer', 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', '{"from":"GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO","to":"GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY","amount":"400000000","asset":"USDC:GBJVY34OWUI7LWLGUGYHEXPZF27SOUKPVOUULS55NGHCHLDSYQLVODR6","verified":true,"direction":"internal","to_muxed_id":null}', false);
INSERT INTO soroban_relay.watch_members VALUES ('wallets:savings', false, 'GCS5FLRINUGZ4ROAMING7R6BQEMZIDOXG65KRV4U42XTK7JBG2T2CN3S', NULL, 1);
INSERT INTO soroban_relay.watch_members VALUES ('wallets:treasury', false, 'GCTDF5G3RBKVMO3UHZQ5SEUEIBTNIOTYM6KNEH5LJ7JYGLHOPAEVKTWO', NULL, 1);
INSERT INTO soroban_relay.watch_members VALUES ('contracts:pools', true, 'CCS77XO5UV6ZDMIM2G3YLBLSXA6RYVNWOZ7ZH6OXRPFDKXP24SN3XVQX', 200002, 4);
INSERT INTO soroban_relay.watch_members VALUES ('wallets:treasury', false, 'GBF4D5TAYIZOJD7S7GBJDBITBM726OUVDKVD4IFBPLH5B4YJAOFGH5CY', NULL, 6);
INSERT INTO soroban_relay.watch_members VALUES ('contracts:pools', true, 'CAQ2S6WNPJ7PHSLI7F2E3WPVJABYZ4JMLUJVN7CNGYCCSBYJWIL2WCKR', 200049, 8);
DO $$ BEGIN PERFORM pg_catalog.setval('soroban_relay.alert_states_id_seq', 5, true); END $$;
DO $$ BEGIN PERFORM pg_catalog.setval('soroban_relay.follower_mail_id_seq', 4, true); END $$;
DO $$ BEGIN PERFORM pg_catalog.setval('soroban_relay.outbox_id_seq', 56, true); END $$;
DO $$ BEGIN PERFORM pg_catalog.setval('soroban_relay.search_segments_id_seq', 1, false); END $$;
DO $$ BEGIN PERFORM pg_catalog.setval('soroban_relay.table_states_id_seq', 5, true); END $$;
ALTER TABLE ONLY soroban_relay.alert_buckets
    ADD CONSTRAINT alert_buckets_pkey PRIMARY KEY (alert, bucket);
ALTER TABLE ONLY soroban_relay.alert_entries
    ADD CONSTRAINT alert_entries_pkey PRIMARY KEY (alert, bucket, closed_at, serial);
ALTER TABLE ONLY soroban_relay.alert_states
    ADD CONSTRAINT alert_states_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.alert_states
    ADD CONSTRAINT alert_states_watch_name_key UNIQUE (watch, name);
ALTER TABLE ONLY soroban_relay.chat_moves
    ADD CONSTRAINT chat_moves_pkey PRIMARY KEY (destination);
ALTER TABLE ONLY soroban_relay.contracts
    ADD CONSTRAINT contracts_pkey PRIMARY KEY (contract_id);
ALTER TABLE ONLY soroban_relay.control
    ADD CONSTRAINT control_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.events
    ADD CONSTRAINT events_ledger_event_id_contract_id_key UNIQUE (ledger, event_id, contract_id);
ALTER TABLE ONLY soroban_relay.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY soroban_relay.failed_events
    ADD CONSTRAINT failed_events_pkey PRIMARY KEY (watch, event_id, contract_id);
ALTER TABLE ONLY soroban_relay.flyway_schema_history
    ADD CONSTRAINT flyway_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY soroban_relay.follower_mail
    ADD CONSTRAINT follower_mail_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.follows
    ADD CONSTRAINT follows_pkey PRIMARY KEY (target, chat);
ALTER TABLE ONLY soroban_relay.gaps
    ADD CONSTRAINT gaps_pkey PRIMARY KEY (contract_id, from_ledger);
ALTER TABLE ONLY soroban_relay.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.lease
    ADD CONSTRAINT lease_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.missing
    ADD CONSTRAINT missing_pkey PRIMARY KEY (watch, need, from_ledger);
ALTER TABLE ONLY soroban_relay.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.pruned_events
    ADD CONSTRAINT pruned_events_pkey PRIMARY KEY (contract_id, name, subjects);
ALTER TABLE ONLY soroban_relay.search_parts
    ADD CONSTRAINT search_parts_pkey PRIMARY KEY (part, segment);
ALTER TABLE ONLY soroban_relay.search_segments
    ADD CONSTRAINT search_segments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.sinks
    ADD CONSTRAINT sinks_pkey PRIMARY KEY (watch, destination);
ALTER TABLE ONLY soroban_relay.sql_views
    ADD CONSTRAINT sql_views_pkey PRIMARY KEY (name);
ALTER TABLE ONLY soroban_relay.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (contract_id, id);
ALTER TABLE ONLY soroban_relay.stretches
    ADD CONSTRAINT stretches_pkey PRIMARY KEY (first_ledger);
ALTER TABLE ONLY soroban_relay.table_rows
    ADD CONSTRAINT table_rows_pkey PRIMARY KEY (table_id, row_key);
ALTER TABLE ONLY soroban_relay.table_states
    ADD CONSTRAINT table_states_pkey PRIMARY KEY (id);
ALTER TABLE ONLY soroban_relay.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (contract_id);
ALTER TABLE ONLY soroban_relay.watch_events
    ADD CONSTRAINT watch_events_ledger_event_id_contract_id_watch_key UNIQUE (ledger, event_id, contract_id, watch);
ALTER TABLE ONLY soroban_relay.watch_events
    ADD CONSTRAINT watch_events_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY soroban_relay.watch_members
    ADD CONSTRAINT watch_members_pkey PRIMARY KEY (watch, discovered, address);
CREATE INDEX alert_buckets_expiry ON soroban_relay.alert_buckets USING btree (alert, expires);
CREATE INDEX alert_buckets_fired ON soroban_relay.alert_buckets USING btree (alert, expires) WHERE (NOT armed);
CREATE INDEX events_by_contract ON soroban_relay.events USING btree (contract_id, ledger);
CREATE INDEX events_by_name ON soroban_relay.events USING btree (name, ledger);
CREATE INDEX events_by_subject ON soroban_relay.events USING btree (subject, ledger) WHERE (subject IS NOT NULL);
CREATE INDEX events_renamed ON soroban_relay.events USING btree (seq) WHERE renamed;
CREATE INDEX failed_events_by_event ON soroban_relay.failed_events USING btree (event_id, contract_id);
CREATE INDEX failed_events_due ON soroban_relay.failed_events USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX flyway_schema_history_s_idx ON soroban_relay.flyway_schema_history USING btree (success);
CREATE INDEX follows_by_chat ON soroban_relay.follows USING btree (chat);
CREATE INDEX follows_in_turn ON soroban_relay.follows USING btree (target, destination);
CREATE INDEX outbox_dead ON soroban_relay.outbox USING btree (destination, dead_at, id) WHERE (dead_at IS NOT NULL);
CREATE INDEX outbox_held ON soroban_relay.outbox USING btree (destination, hold_until) WHERE (hold_until IS NOT NULL);
CREATE INDEX outbox_queue ON soroban_relay.outbox USING btree (destination, id) WHERE (dead_at IS NULL);
CREATE INDEX outbox_turns ON soroban_relay.outbox USING btree (destination, contract_id, id) WHERE (COALESCE(dead_at, ('-1'::integer)::bigint) < 0);
CREATE INDEX pruned_events_by_seq ON soroban_relay.pruned_events USING btree (last_seq);
CREATE INDEX streams_by_recipient ON soroban_relay.streams USING btree (recipient, contract_id, id);
CREATE INDEX streams_by_sender ON soroban_relay.streams USING btree (sender, contract_id, id);
CREATE INDEX streams_by_token ON soroban_relay.streams USING btree (token, contract_id, id);
CREATE INDEX stretches_claimed ON soroban_relay.stretches USING btree (claim) WHERE (claim IS NOT NULL);
CREATE INDEX stretches_failed ON soroban_relay.stretches USING btree (first_ledger) WHERE (error IS NOT NULL);
CREATE INDEX stretches_in_turn ON soroban_relay.stretches USING btree (turn, first_ledger);
CREATE INDEX table_rows_s0 ON soroban_relay.table_rows USING btree (table_id, s0, row_key) WHERE (s0 IS NOT NULL);
CREATE INDEX table_rows_s1 ON soroban_relay.table_rows USING btree (table_id, s1, row_key) WHERE (s1 IS NOT NULL);
CREATE INDEX table_rows_s10 ON soroban_relay.table_rows USING btree (table_id, s10, row_key) WHERE (s10 IS NOT NULL);
CREATE INDEX table_rows_s11 ON soroban_relay.table_rows USING btree (table_id, s11, row_key) WHERE (s11 IS NOT NULL);
CREATE INDEX table_rows_s12 ON soroban_relay.table_rows USING btree (table_id, s12, row_key) WHERE (s12 IS NOT NULL);
CREATE INDEX table_rows_s13 ON soroban_relay.table_rows USING btree (table_id, s13, row_key) WHERE (s13 IS NOT NULL);
CREATE INDEX table_rows_s14 ON soroban_relay.table_rows USING btree (table_id, s14, row_key) WHERE (s14 IS NOT NULL);
CREATE INDEX table_rows_s15 ON soroban_relay.table_rows USING btree (table_id, s15, row_key) WHERE (s15 IS NOT NULL);
CREATE INDEX table_rows_s2 ON soroban_relay.table_rows USING btree (table_id, s2, row_key) WHERE (s2 IS NOT NULL);
CREATE INDEX table_rows_s3 ON soroban_relay.table_rows USING btree (table_id, s3, row_key) WHERE (s3 IS NOT NULL);
CREATE INDEX table_rows_s4 ON soroban_relay.table_rows USING btree (table_id, s4, row_key) WHERE (s4 IS NOT NULL);
CREATE INDEX table_rows_s5 ON soroban_relay.table_rows USING btree (table_id, s5, row_key) WHERE (s5 IS NOT NULL);
CREATE INDEX table_rows_s6 ON soroban_relay.table_rows USING btree (table_id, s6, row_key) WHERE (s6 IS NOT NULL);
CREATE INDEX table_rows_s7 ON soroban_relay.table_rows USING btree (table_id, s7, row_key) WHERE (s7 IS NOT NULL);
CREATE INDEX table_rows_s8 ON soroban_relay.table_rows USING btree (table_id, s8, row_key) WHERE (s8 IS NOT NULL);
CREATE INDEX table_rows_s9 ON soroban_relay.table_rows USING btree (table_id, s9, row_key) WHERE (s9 IS NOT NULL);
CREATE INDEX watch_events_by_name ON soroban_relay.watch_events USING btree (watch, name, ledger);
CREATE INDEX watch_events_by_subject ON soroban_relay.watch_events USING btree (watch, subject, ledger) WHERE (subject IS NOT NULL);
CREATE INDEX watch_events_by_watch ON soroban_relay.watch_events USING btree (watch, ledger, event_id);
CREATE INDEX watch_events_renamed ON soroban_relay.watch_events USING btree (seq) WHERE renamed;
