-- Appends to several streams of one hash tag, each all or nothing.
--
-- KEYS: a lease, then each stream and its packed form, then every key of the commands, then any set of marks.
-- ARGV: the lease's expected holder ("" for any), then for each stream: its expected version, the number of
-- records, the number of commands, a mark or "" if the version is 0, the records, and each command as its
-- length and its words.
--
-- Gives -1 if the lease is another's, or else the version that each stream had.

if ARGV[1] ~= '' and redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return -1
end

local found, at = {}, 2
while at <= #ARGV do
  local index = #found + 1
  local stream = KEYS[2 * index]
  local expected, records, commands = tonumber(ARGV[at]), tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  at = at + 3

  -- Explicit ids accept gaps, so they don't enforce the version: the length does.
  local version = redis.call('XLEN', stream)
  if version == 0 then
    version = tonumber(redis.call('HGET', KEYS[2 * index + 1], 'version')) or 0
  end
  if expected == 0 then
    if version == 0 and ARGV[at] ~= '' then
      version = redis.call('SISMEMBER', KEYS[#KEYS], ARGV[at])
    end
    at = at + 1
  end
  found[index] = version
  local agreed = version == expected

  if agreed then
    for record = 1, records do
      redis.call('XADD', stream, '0-' .. (version + record), 'r', ARGV[at + record - 1])
    end
  end
  at = at + records
  for _ = 1, commands do
    local words = tonumber(ARGV[at])
    if agreed then
      redis.call(unpack(ARGV, at + 1, at + words))
    end
    at = at + words + 1
  end
end
return found
