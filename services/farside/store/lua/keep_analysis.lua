-- Keeps an analysis, and drops the oldest beyond the shard's bounds.
--
-- KEYS: the shard's analyses by match id, and their times.
-- ARGV: the match's id, its analysis, the time, the most analyses, and the most bytes.

redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])

local bytes = 0
for count, match_id in ipairs(redis.call('ZREVRANGE', KEYS[2], 0, -1)) do
  bytes = bytes + redis.call('HSTRLEN', KEYS[1], match_id)
  if count > tonumber(ARGV[4]) or bytes > tonumber(ARGV[5]) then
    redis.call('HDEL', KEYS[1], match_id)
    redis.call('ZREM', KEYS[2], match_id)
  end
end
return 1
