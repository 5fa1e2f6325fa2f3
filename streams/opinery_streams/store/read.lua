#!lua flags=no-writes
-- Runs read commands at one moment. One packed reply costs the client far less than a pipeline's many.
local replies = {}
for i, command in ipairs(cmsgpack.unpack(ARGV[1])) do
  replies[i] = redis.call(unpack(command))
end
return cmsgpack.pack(replies)
