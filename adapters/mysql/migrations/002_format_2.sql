-- No statement here touches a row, so the size of the tables does not matter.

-- The defaults let a commit leave out the columns that none of its rows uses.
ALTER TABLE {prefix}_orders
    ADD COLUMN more MEDIUMTEXT NULL COMMENT 'JSON: the fields that have no column',
    ALTER COLUMN external_ref SET DEFAULT '',
    ALTER COLUMN currency SET DEFAULT '',
    ALTER COLUMN risk_level SET DEFAULT 0,
    ALTER COLUMN payment_ref SET DEFAULT '';

ALTER TABLE {prefix}_stock
    ADD COLUMN more MEDIUMTEXT NULL COMMENT 'JSON: the fields that have no column',
    ALTER COLUMN limit_per_customer SET DEFAULT 0,
    ALTER COLUMN limit_since SET DEFAULT 0,
    ALTER COLUMN trimmed_on_hand SET DEFAULT 0,
    ALTER COLUMN trimmed_reserved SET DEFAULT 0;

ALTER TABLE {prefix}_events
    ADD COLUMN more MEDIUMTEXT NULL COMMENT 'JSON: the fields that have no column',
    ALTER COLUMN reason SET DEFAULT '',
    ALTER COLUMN external_ref SET DEFAULT '';

CREATE TABLE IF NOT EXISTS {prefix}_documents (
    tenant VARBINARY(64)  NOT NULL,
    kind   VARBINARY(16)  NOT NULL,
    name   VARBINARY(400) NOT NULL,
    value  MEDIUMBLOB     NOT NULL COMMENT 'JSON for the kinds level, components and locations',
    PRIMARY KEY (tenant, kind, name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Fence: release 1 checks the format only when it starts, and would drop the fields that it does not know.
-- Each of its commits names this column, so none can succeed from here on.
ALTER TABLE {prefix}_tenants RENAME COLUMN commits TO commit_ids
