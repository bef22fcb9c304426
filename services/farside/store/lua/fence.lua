-- A write that leaves nothing behind. KEYS: a key that is not in use.

redis.call('SET', KEYS[1], '')
return redis.call('DEL', KEYS[1])
