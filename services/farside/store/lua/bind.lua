-- Gives the store its archive's identity, ARGV[1], unless it has one.

return redis.call('SETNX', KEYS[1], ARGV[1])
