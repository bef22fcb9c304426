-- Deletes a channel that the archive has, and marks its room.
--
-- KEYS: the channel, the marks, then for each writer the channels that they have spoken in.
-- ARGV: the id of the last line that the archive has, and the room's mark.
--
-- If someone has spoken since, the channel stays until it expires. Readers take each line once.

redis.call('SADD', KEYS[2], ARGV[2])
local newest = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if newest and newest[1] ~= ARGV[1] then
  return 0
end
redis.call('DEL', KEYS[1])
for index = 3, #KEYS do
  redis.call('SREM', KEYS[index], KEYS[1])
end
return 1
