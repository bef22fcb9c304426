-- Adds a line of chat, once for each request, and gives its id.
--
-- KEYS: the channel, the channels that the player has spoken in, the request's mark, then the command's keys.
-- ARGV: the player, the text, how many lines to keep, for how long the channel and the mark are kept in s,
-- the writer's role or nothing, then a command to run with it.

local id = redis.call('GET', KEYS[3])
if id then
  return id
end
local role = ARGV[6] == '' and {} or {'role', ARGV[6]}
id = redis.call('XADD', KEYS[1], 'MAXLEN', ARGV[3], '*', ARGV[1], ARGV[2], unpack(role))
redis.call('EXPIRE', KEYS[1], ARGV[4])
redis.call('SADD', KEYS[2], KEYS[1])
redis.call('SET', KEYS[3], id, 'EX', ARGV[5])
redis.call(unpack(ARGV, 7))
return id
