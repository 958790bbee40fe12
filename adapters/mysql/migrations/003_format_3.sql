-- Fence: release 2 sees the new format when it next loads, but a busy tenant commits again and again without
-- loading. So each tenant gets an empty commit, in the transaction that records the format.
UPDATE {prefix}_tenants SET version = version + 1, commit_ids = LEFT(CONCAT(RANDOM_BYTES(8), commit_ids), 512)
