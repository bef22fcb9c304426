-- Queues a delivery, unless one of that id has been queued lately.
--
-- KEYS: the queue, the delivery, its id's mark, and the count of its URL's deliveries.
-- ARGV: its id, its body, when it is due, how long it and its mark are kept in s, and the two bounds.
--
-- Gives 1 if it is queued or has been, and 0 if there is no room.

if redis.call('EXISTS', KEYS[3]) == 1 then
  return 1
end
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[6]) or (tonumber(redis.call('GET', KEYS[4])) or 0) >= tonumber(ARGV[7]) then
  return 0
end
redis.call('SET', KEYS[2], ARGV[2], 'EX', ARGV[4])
redis.call('SET', KEYS[3], '', 'EX', ARGV[5])
redis.call('INCR', KEYS[4])
redis.call('EXPIRE', KEYS[4], 3600, 'NX')
redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1])
return 1
