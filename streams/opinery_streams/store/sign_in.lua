#!lua flags=allow-oom
-- Notes that a worker is alive, and forgets the silent ones. That takes little room, so a full Redis may do it too.
local workers, name, silent_seconds = KEYS[1], ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
redis.call('ZADD', workers, now, name)
redis.call('ZREMRANGEBYSCORE', workers, '-inf', now - silent_seconds)
