"""The Redis settings without which an acknowledged move can be lost."""

DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
