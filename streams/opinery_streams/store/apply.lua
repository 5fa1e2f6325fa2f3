#!lua
-- Checks, then writes, all or nothing. It knows nothing of what the keys mean.
local checks, additions, writes, meta, uncounted = unpack(cmsgpack.unpack(ARGV[1]))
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

-- The number of keys is kept with them, so that a census can tell when Redis has lost some.
local removes = {HDEL = true, SREM = true, ZREM = true, DEL = true, UNLINK = true, RENAME = true}
local touched, shrinking, is_shrinking = {}, {}, {}
local function touch(key, shrinks)
  if not uncounted[key] and is_shrinking[key] == nil then
    touched[#touched + 1], is_shrinking[key] = key, false
  end
  if shrinks and is_shrinking[key] == false then
    shrinking[#shrinking + 1], is_shrinking[key] = key, true
  end
end
local function existing(keys)
  local count = 0
  for start = 1, #keys, 2000 do
    count = count + call('EXISTS', unpack(keys, start, math.min(start + 1999, #keys)))
  end
  return count
end
for _, command in ipairs(writes) do
  touch(command[2], removes[command[1]])
  if command[1] == 'RENAME' then
    touch(command[3])
  end
end
local counts, before = call('HMGET', meta, 'keys', 'removals'), existing(touched)
if counts[1] and touched[1] and not redis.acl_check_cmd('HSET', meta, 'keys', '0') then
  return redis.error_reply('NOPERM this user may not run HSET on its keys')
end

for _, command in ipairs(writes) do
  call(unpack(command))
end

if counts[1] and touched[1] then
  local keys, removals = counts[1] + existing(touched) - before, counts[2] + #shrinking - existing(shrinking)
  call('HSET', meta, 'keys', string.format('%d', keys), 'removals', string.format('%d', removals))
end
return 1
