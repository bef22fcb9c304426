-- Appends one record to a stream whose old records get trimmed, so that its length isn't its version.
--
-- KEYS: the stream, and its version. ARGV: the expected version, the record, 1 if the record stands for all
-- before it, how long to keep the values that follow in s, then pairs of a key and a value to set with it.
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
for at = 5, #ARGV, 2 do
  redis.call('SET', ARGV[at], ARGV[at + 1], 'EX', ARGV[4])
end
return 1
