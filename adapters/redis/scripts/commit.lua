#!lua
-- Checks a tenant's version, then stores its stock, orders, receipts and events.
--
-- KEYS: the ten named below, then the receipts.
-- ARGV: the writer's token; the version that it read; a value and an expiry for
--       each receipt; then, for each call of run below, a count and that many arguments.
-- Returns the version that the tenant has afterwards.
--
-- A script that fails keeps its earlier writes, so every check comes first. The
-- first line makes a full server refuse the script whole. Records stay opaque
-- here, because Lua's numbers are too short for orderd's.

local turns, head, items, orders, tallies, skus, events, by_seq, by_customer, by_expiry = unpack(KEYS, 1, 10)
local fixed_keys = 10
local token, expected = ARGV[1], ARGV[2]

for i = 2, fixed_keys do
  local found, wanted = redis.call('TYPE', KEYS[i]).ok, i <= 5 and 'hash' or 'zset'
  if found ~= 'none' and found ~= wanted then
    return redis.error_reply('WRONGTYPE ' .. KEYS[i] .. ' is a ' .. found .. ': something else writes to this namespace')
  end
end

local version = redis.call('HGET', head, 'v') or ''
local turn = redis.call('LINDEX', turns, 0)
if version ~= expected or (turn and turn ~= token) then
  return version
end

local at = 3
for i = fixed_keys + 1, #KEYS do
  if ARGV[at + 1] == '' then
    redis.call('SET', KEYS[i], ARGV[at])
  else
    redis.call('SET', KEYS[i], ARGV[at], 'PXAT', ARGV[at + 1])
  end
  at = at + 2
end

local chunk = 1000 -- Even, so that pairs stay together; unpack fails near 8,000 values.
local function run(command, key)
  local first, last, total = at + 1, at + tonumber(ARGV[at]), 0
  for from = first, last, chunk do
    total = total + redis.call(command, key, unpack(ARGV, from, math.min(from + chunk - 1, last)))
  end
  at = last + 1
  return total, first, last
end

run('HSET', head)

local created, first, last = run('HSET', items)
if created > 0 then
  for i = first, last, 2 do
    redis.call('ZADD', skus, '0', ARGV[i])
  end
end
local _, first_removed, last_removed = run('HDEL', items)
for i = first_removed, last_removed do
  redis.call('ZREM', skus, ARGV[i])
end

for _, hash in ipairs({ orders, tallies }) do
  run('HSET', hash)
  run('HDEL', hash)
end
run('ZADD', events)
run('ZREMRANGEBYLEX', events)
for _, index in ipairs({ by_seq, by_customer, by_expiry }) do
  run('ZADD', index)
  run('ZREM', index)
end

if turn then
  redis.call('LPOP', turns)
  redis.call('PEXPIRE', turns, 1000)
end
return redis.call('HGET', head, 'v')
