-- A script that fails keeps its earlier writes. So a script never writes with
-- redis.call: it plans each write, and then applies all of them or none.

local planned = {}

-- plan takes the arguments of redis.call.
local function plan(...)
  planned[#planned + 1] = { ... }
end

-- check_plan ends the script if the user may not run a planned command on its keys.
-- Each has one key, so its first arguments tell, and Redis need not copy the rest.
local function check_plan()
  for _, call in ipairs(planned) do
    if not redis.acl_check_cmd(unpack(call, 1, math.min(#call, 4))) then
      error(redis.error_reply('NOPERM the Redis user may not run ' .. call[1] ..
        ' on the keys of this namespace: grant that with ACL SETUSER'))
    end
  end
end

-- apply_plan returns the replies, in the order of planning.
local function apply_plan()
  check_plan()
  local replies = {}
  for i, call in ipairs(planned) do
    replies[i] = redis.call(unpack(call))
  end
  planned = {}
  return replies
end
