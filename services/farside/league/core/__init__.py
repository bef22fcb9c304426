"""What several parts of the league use: the types of their lookups, and the sending of webhooks."""
