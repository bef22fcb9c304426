"""Which matches wait for a player, and telling them so."""
