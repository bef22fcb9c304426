"""The lobby: open tables, queues, who is online, the next events, and challenges."""
