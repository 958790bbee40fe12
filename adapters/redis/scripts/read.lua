#!lua flags=allow-oom
-- Reads a tenant's records at one moment.
--
-- KEYS: the queue of turns; the hashes head, items, orders and tallies; then the receipts.
-- ARGV: the writer's token, or '' for a query; '1' if the writer wants a turn;
--       then for each hash a count and that many fields.
-- Returns the values in that order, or nil while it is another writer's turn.
--
-- It is not marked no-writes, so a replica refuses it: a stale read would break promises.

local turns, token = KEYS[1], ARGV[1]

-- A writer joins the queue if it lost a race lately or others are waiting. The
-- whole queue lapses after a second without progress, which drops dead writers.
if token ~= '' and (ARGV[2] == '1' or redis.call('EXISTS', turns) == 1) then
  if not redis.call('LPOS', turns, token) and redis.call('RPUSH', turns, token) == 1 then
    redis.call('PEXPIRE', turns, 1000)
  end
  if redis.call('LINDEX', turns, 0) ~= token then
    return nil
  end
end

local values, found = {}, 0
local function collect(replies)
  for i = 1, #replies do
    values[found + i] = replies[i]
  end
  found = found + #replies
end

local chunk = 1000 -- unpack fails near 8,000 values.
local at = 3
for hash = 2, 5 do
  local last = at + tonumber(ARGV[at])
  for from = at + 1, last, chunk do
    collect(redis.call('HMGET', KEYS[hash], unpack(ARGV, from, math.min(from + chunk - 1, last))))
  end
  at = last + 1
end
for from = 6, #KEYS, chunk do
  collect(redis.call('MGET', unpack(KEYS, from, math.min(from + chunk - 1, #KEYS))))
end
return values
