-- Adds a report to the queue, unless it is there already or the queue is full.
--
-- KEYS: the open reports. ARGV: the report's id, the report, and the most that may be open.
--
-- Gives 1, or 0 if there is no room.

if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then
  return 1
end
if redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then
  return 0
end
return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
