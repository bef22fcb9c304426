"""People from event to event: whom a director has had before, their say in that, and merging two records."""
