-- Fence: release 2 checks the format once it has locked a bookmark. This waits for the transactions that
-- are past that point, and holds back the others until the format is recorded.
UPDATE {prefix}_bookmarks SET seq = seq
