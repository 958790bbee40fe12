-- Text that is a key is collated byte for byte. An order's ID in the API is encode(id, 'hex').
--
-- The planner keeps no statistics of the tenant. With them it would take a tenant that has grown
-- since the last ANALYZE for an empty one, and find one order by reading all that the tenant has.
--
-- A fillfactor leaves room for a row's next version on its page, where it needs no new index entries.

CREATE TABLE {prefix}_tenants (
    tenant        text COLLATE "C" PRIMARY KEY,
    version       bigint      NOT NULL,
    commit_ids    bytea       NOT NULL, -- the random IDs of the latest commits, newest first
    last_event    bigint      NOT NULL,
    trimmed_event bigint      NOT NULL, -- the newest event that retention has removed
    trimmed_stamp numeric(20) NOT NULL
) WITH (fillfactor = 30);

CREATE TABLE {prefix}_stock (
    tenant             text COLLATE "C",
    sku                text COLLATE "C",
    on_hand            bigint NOT NULL,
    reserved           bigint NOT NULL,
    limit_per_customer bigint NOT NULL,
    limit_since        bigint NOT NULL, -- the event that introduced the limit
    since              bigint NOT NULL, -- the event that created the item
    trimmed_on_hand    bigint NOT NULL, -- the sum of the deltas that retention has removed
    trimmed_reserved   bigint NOT NULL,
    more               jsonb,           -- the fields that have no column
    PRIMARY KEY (tenant, sku)
) WITH (fillfactor = 50);

CREATE TABLE {prefix}_orders (
    tenant       text COLLATE "C",
    seq          bigint, -- the event that created the order
    id           bytea            NOT NULL,
    customer_id  text COLLATE "C" NOT NULL,
    external_ref text             NOT NULL,
    status       text             NOT NULL,
    version      bigint           NOT NULL,
    total        bigint           NOT NULL,
    currency     text             NOT NULL,
    order_lines  jsonb            NOT NULL,
    metadata     jsonb            NOT NULL,
    hold_seconds integer          NOT NULL,
    risk_level   smallint         NOT NULL,
    created_at   timestamptz      NOT NULL,
    updated_at   timestamptz      NOT NULL,
    expires_at   timestamptz,
    paid_at      timestamptz,
    payment_ref  text             NOT NULL,
    more         jsonb,
    PRIMARY KEY (tenant, seq)
) WITH (fillfactor = 80);

CREATE UNIQUE INDEX {prefix}_orders_by_id ON {prefix}_orders (tenant, id);
CREATE INDEX {prefix}_orders_by_customer ON {prefix}_orders (tenant, customer_id, seq);
CREATE INDEX {prefix}_orders_by_expiry ON {prefix}_orders (tenant, expires_at, id) WHERE expires_at IS NOT NULL;

CREATE TABLE {prefix}_events (
    tenant        text COLLATE "C",
    seq           bigint,
    stamp         numeric(20) NOT NULL, -- shared by the events of one commit
    type          text        NOT NULL,
    at            timestamptz NOT NULL,
    reason        text        NOT NULL,
    stock         jsonb       NOT NULL,
    order_id      bytea,
    order_version bigint      NOT NULL,
    customer_id   text        NOT NULL,
    external_ref  text        NOT NULL,
    more          jsonb,
    PRIMARY KEY (tenant, seq)
);

CREATE TABLE {prefix}_receipts (
    tenant      text COLLATE "C",
    key_hash    bytea,
    fingerprint bytea  NOT NULL,
    order_id    bytea,
    order_seq   bigint NOT NULL,
    sku         text   NOT NULL,
    expires_at  timestamptz,
    PRIMARY KEY (tenant, key_hash)
);

CREATE TABLE {prefix}_tallies (
    tenant      text COLLATE "C",
    sku         text COLLATE "C",
    customer_id text COLLATE "C",
    limit_since bigint NOT NULL, -- the units count only while the item has the same limit_since
    units       bigint NOT NULL,
    PRIMARY KEY (tenant, sku, customer_id)
);

CREATE TABLE {prefix}_documents (
    tenant text COLLATE "C",
    kind   text COLLATE "C",
    name   bytea,
    value  bytea NOT NULL, -- JSON for the kinds level, components and locations
    PRIMARY KEY (tenant, kind, name)
) WITH (fillfactor = 90);

ALTER TABLE {prefix}_stock ALTER tenant SET STATISTICS 0;
ALTER TABLE {prefix}_orders ALTER tenant SET STATISTICS 0;
ALTER TABLE {prefix}_events ALTER tenant SET STATISTICS 0;
ALTER TABLE {prefix}_receipts ALTER tenant SET STATISTICS 0;
ALTER TABLE {prefix}_tallies ALTER tenant SET STATISTICS 0;
ALTER TABLE {prefix}_documents ALTER tenant SET STATISTICS 0;

CREATE TABLE {prefix}_marks (
    name   text PRIMARY KEY,
    is_set boolean NOT NULL
);

-- The greatest version_id is the storage format.
CREATE TABLE {prefix}_migrations (version_id bigint PRIMARY KEY);
INSERT INTO {prefix}_migrations VALUES (3);
