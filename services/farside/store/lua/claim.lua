-- Takes members of a sorted set that are due, and puts them off, so that they return if their taker dies.
--
-- KEYS: the set. ARGV: now, when they return, and the most to take.

local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, member in ipairs(due) do
  redis.call('ZADD', KEYS[1], ARGV[2], member)
end
return due
