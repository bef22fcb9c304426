"""The league's keys share one hash tag, so that a stream and what is derived from it change together."""

PREFIX = "farside:{league}:"
NO_LEASE = PREFIX + "lease"
"""Any instance may append, so nobody ever holds this."""
