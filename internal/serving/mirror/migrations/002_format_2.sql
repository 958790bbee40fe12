ALTER TABLE {prefix}_bookmarks
    ADD COLUMN locations BIGINT UNSIGNED NOT NULL DEFAULT 0 COMMENT 'a hash of the locations that were last copied';

ALTER TABLE {prefix}_orders ADD COLUMN more MEDIUMTEXT NULL COMMENT 'JSON: the fields that have no column';

ALTER TABLE {prefix}_stock
    ADD COLUMN more       MEDIUMTEXT NULL COMMENT 'JSON: the fields that have no column',
    ADD COLUMN levels     MEDIUMTEXT NULL COMMENT 'JSON; NULL if all is at the default location',
    ADD COLUMN components MEDIUMTEXT NULL COMMENT 'JSON';

CREATE TABLE IF NOT EXISTS {prefix}_locations (
    tenant   VARCHAR(64)  NOT NULL,
    id       VARCHAR(128) NOT NULL,
    priority BIGINT       NOT NULL,
    sells    BOOLEAN      NOT NULL,
    PRIMARY KEY (tenant, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- The default lets release 1 go on with the tasks of other namespaces.
ALTER TABLE compensation_task
    ADD COLUMN expected_progress VARCHAR(255) NOT NULL DEFAULT '' COMMENT 'JSON: what else a lost order had come to';

-- Fence: release 1 checks the format only when it starts, and would write rows without what it does not know.
-- Each of its transactions begins by locking a bookmark through this column, so none can succeed from here on.
ALTER TABLE {prefix}_bookmarks RENAME COLUMN tenant TO tenant_id;

-- Release 1 takes a store in format 2 for a damaged one, and may have used up the retries of tasks on that.
UPDATE compensation_task SET status = 'PENDING', retry_count = 0
WHERE namespace = TRIM(TRAILING '_mirror' FROM '{prefix}') AND status IN ('PENDING', 'FAILED')
    AND last_error = 'the store''s record is damaged'
