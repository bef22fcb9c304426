-- Swaps a match that the archive has for its mark.
--
-- KEYS: the packed match, the shard's summaries, rematches, opened matches and marks, then the match's lists.
-- ARGV: the match's id, the rematch that the archive's copy names, and the mark.
--
-- Gives 0, and changes nothing, if the match has gone already or has had another rematch since it was copied.

if redis.call('EXISTS', KEYS[1]) == 0 or (redis.call('HGET', KEYS[3], ARGV[1]) or '') ~= ARGV[2] then
  return 0
end
redis.call('SADD', KEYS[5], ARGV[3])
redis.call('DEL', KEYS[1])
redis.call('HDEL', KEYS[2], ARGV[1])
redis.call('HDEL', KEYS[3], ARGV[1])
redis.call('SREM', KEYS[4], ARGV[1])
for index = 6, #KEYS do
  redis.call('ZREM', KEYS[index], ARGV[1])
end
return 1
