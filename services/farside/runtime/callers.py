"""Who makes a public call, as the gateway found."""

from typing import NamedTuple

from farside.runtime.refusals import Refusal


class Caller(NamedTuple):
    player_id: str
    """Empty with no token."""
    address: str
    """Empty for a client that is free of the per-client limits."""
    token_id: str = ""

    def signed_in(self) -> str:
        if not self.player_id:
            raise Refusal("unauthenticated", "This call needs a token. POST /v1/guests gives one.")
        return self.player_id
