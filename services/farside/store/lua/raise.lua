-- Raises the number named ARGV[2] to ARGV[1], unless it is higher already.

return redis.call('ZADD', KEYS[1], 'GT', ARGV[1], ARGV[2])
