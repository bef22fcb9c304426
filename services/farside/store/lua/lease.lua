-- Takes, renews or gives up a shard's lease. A renewal also stores play time, and finds what is due.
--
-- KEYS: the lease, the shard's play time, its running matches, then each game's deadlines.
-- ARGV: the holder ("name address nonce"), the lease's length in ms (0 gives it up), how far to look ahead,
-- the most ids to give for a game, then each game's id and play time.
--
-- Gives {"lost"}, {"taken", the stored play times} or
-- {"kept", ids that are due, games with any deadline, whether any match is running}.

local holder, length = ARGV[1], tonumber(ARGV[2])
local current = redis.call('GET', KEYS[1])

if current == holder then
  local due, timed = {}, {}
  if #KEYS > 3 then
    redis.call('HSET', KEYS[2], unpack(ARGV, 5))
  end
  for index = 4, #KEYS do
    if redis.call('EXISTS', KEYS[index]) == 1 then
      timed[#timed + 1] = ARGV[2 * index - 3]
      local horizon = string.format('%d', tonumber(ARGV[2 * index - 2]) + tonumber(ARGV[3]))
      for _, id in ipairs(redis.call('ZRANGEBYSCORE', KEYS[index], '-inf', horizon, 'LIMIT', 0, ARGV[4])) do
        due[#due + 1] = id
      end
    end
  end
  if length == 0 then
    redis.call('DEL', KEYS[1])
    return {'lost'}
  end
  redis.call('PEXPIRE', KEYS[1], length)
  return {'kept', due, timed, redis.call('EXISTS', KEYS[3])}
end

-- An instance that restarts under its own name need not wait for its old lease to lapse.
local free = not current or string.match(current, '^%S+') == string.match(holder, '^%S+')
if length == 0 or not free then
  return {'lost'}
end
redis.call('SET', KEYS[1], holder, 'PX', length)
return {'taken', redis.call('HGETALL', KEYS[2])}
