-- Does nothing. Like an append, it is refused by a server that is out of room.
--
-- KEYS: any key of the shard.

return 1
