-- Appends one record to a stream whose old records get trimmed, so that its length isn't its version.
--
-- KEYS: the stream, its version, then any keys to set with it. ARGV: the expected version, the record, 1 if the
-- record stands for all before it, how long to keep those keys in s, then the value of each.
--
-- Gives 1, or 0 if the version is another.

if (redis.call('GET', KEYS[2]) or '0') ~= ARGV[1] then
  return 0
end
local id = string.format('0-%d', redis.call('INCR', KEYS[2]))
redis.call('XADD', KEYS[1], id, 'r', ARGV[2])
if ARGV[3] == '1' then
  redis.call('XTRIM', KEYS[1], 'MINID', id)
end
for index = 3, #KEYS do
  redis.call('SET', KEYS[index], ARGV[index + 2], 'EX', ARGV[4])
end
return 1
