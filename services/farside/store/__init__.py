"""The Redis event store: a stream per match, and all that is kept beside them."""
