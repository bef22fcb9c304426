"""Where `maintenance` still looks for this key."""

from farside.store.league.pubsub import TOPICS_KEY

__all__ = ["TOPICS_KEY"]
