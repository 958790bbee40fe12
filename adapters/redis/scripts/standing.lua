#!lua flags=allow-oom
-- Says how a master stands with its replicas, and remembers on the master that it has had one.
--
-- KEYS: the master's mark. ARGV: for how many milliseconds a master that lost one of several replicas is 'thinned'.
-- Returns the master's replication ID, which a restart or a promotion changes, and its standing.

local mark, thinned_for = KEYS[1], tonumber(ARGV[1])
local info = redis.call('INFO', 'replication')

-- Every commit runs this, and a pattern is slow to look for. So each starts where a plain search ends.
local function start_of(text)
  return string.find(info, text, 1, true)
end
local history = string.match(info, '%x+', start_of('master_replid:') + #'master_replid:')
local replicas = string.sub(info, start_of('slave0:') or -1)

-- A replica is online while it still loads the snapshot, and reports an offset only afterwards.
-- A backup by redis-cli --rdb has neither an offset nor a port.
local following, joining = 0, false
for port, offset in string.gmatch(replicas, 'port=(%d+),state=online,offset=(%d+)') do
  if offset ~= '0' then
    following = following + 1
  elseif port ~= '0' then
    joining = true
  end
end

local marked_history, marked_count, thinned_until = unpack(redis.call('HMGET', mark, 'history', 'replicas', 'thinned_until'))
local is_own_mark = marked_history == history

-- A promoted replica inherits the mark of its old master. Unlike a master that restarted, it has a second offset.
local promoted = not start_of('second_repl_offset:-1')
if following == 0 and marked_history and not is_own_mark and promoted then
  plan('DEL', mark)
  apply_plan()
  marked_history = false
end
if following == 0 and not marked_history then
  return { history, joining and 'joining' or 'alone' }
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
thinned_until = is_own_mark and tonumber(thinned_until) or 0
if is_own_mark and following < tonumber(marked_count) then
  thinned_until = now + thinned_for
end
if not is_own_mark or following ~= tonumber(marked_count) then
  plan('HSET', mark, 'history', history, 'replicas', following, 'thinned_until', thinned_until)
  apply_plan()
end

if following == 0 then
  return { history, 'deserted' }
end
-- The second test keeps a clock that was set back from making the pause longer.
local thinned = now < thinned_until and thinned_until <= now + thinned_for
return { history, thinned and 'thinned' or 'followed' }
