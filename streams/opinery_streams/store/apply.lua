#!lua
-- Checks, then writes, all or nothing. It knows nothing of what the keys mean.
local checks, additions, writes = unpack(cmsgpack.unpack(ARGV[1]))
local call, pack, unpack_value = redis.call, cmsgpack.pack, cmsgpack.unpack
local types = {
  HSET = 'hash', HDEL = 'hash', HMGET = 'hash', SADD = 'set', SREM = 'set',
  ZADD = 'zset', ZREM = 'zset', ZRANGEBYLEX = 'zset',
}
local fits = {} -- by key, a type that it has or can take

-- Each check is a list of commands and the replies that they must give, packed or not.
for _, check in ipairs(checks) do
  local replies = {}
  for i, command in ipairs(check[1]) do
    replies[i] = call(unpack(command))
    fits[command[2]] = types[command[1]]
  end
  if pack(replies) ~= (type(check[2]) == 'table' and pack(check[2]) or check[2]) then
    return 0
  end
end

-- Redis does not roll a script back, so whatever can fail has to fail before the first write.
for _, command in ipairs(writes) do
  local key, wanted = command[2], types[command[1]]
  if wanted and fits[key] ~= wanted then
    fits[key] = wanted
    local found = call('TYPE', key).ok
    if found ~= wanted and found ~= 'none' then
      return redis.error_reply('WRONGTYPE ' .. key .. ' holds a ' .. found .. ', not a ' .. wanted)
    end
  end
end

-- A number is stored in decimal, and a vector as MessagePack. A total of zero is not stored.
local function plus(stored, amount)
  if type(amount) == 'number' then
    local total = (stored and tonumber(stored) or 0) + amount
    return total ~= 0 and string.format('%d', total)
  end
  if stored then
    for i, value in ipairs(unpack_value(stored)) do
      amount[i] = (amount[i] or 0) + value
    end
  end
  for _, value in ipairs(amount) do
    if value ~= 0 then
      return pack(amount)
    end
  end
end

for _, addition in ipairs(additions) do
  local key, fields, amounts = addition[1], addition[2], addition[3]
  local kept, emptied = {'HSET', key}, nil
  for i, stored in ipairs(call('HMGET', key, unpack(fields))) do
    local total = plus(stored, amounts[i])
    if total then
      kept[#kept + 1] = fields[i]
      kept[#kept + 1] = total
    elseif stored then
      emptied = emptied or {'HDEL', key}
      emptied[#emptied + 1] = fields[i]
    end
  end
  if kept[3] then
    writes[#writes + 1] = kept
  end
  writes[#writes + 1] = emptied
end

local allowed = {}
for _, command in ipairs(writes) do
  local name = command[1]
  allowed[name] = allowed[name] or redis.acl_check_cmd(unpack(command))
  if not allowed[name] then
    return redis.error_reply('NOPERM this user may not run ' .. name .. ' on its keys')
  end
end

for _, command in ipairs(writes) do
  call(unpack(command))
end
return 1
