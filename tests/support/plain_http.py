"""Plays over the fixed HTTP routes with nothing but the standard library, as a stranger's script would."""

import random

from farside.testing.calls import call
from tests.support.system import wait_until


class DeepScanMatch:
    """Two guests who move at random."""

    def __init__(self, url):
        self.url = url
        self.guests = [call(url, "POST", "/v1/guests", {"name": name}) for name in ("Ada", "Bo")]
        players = [guest["player_id"] for guest in self.guests]
        request = {"game": "deep-scan", "players": players, "request_id": players[0]}
        self.path = (
            "/v1/matches/" + call(url, "POST", "/v1/matches", request, self.guests[0]["token"])["match_id"]
        )
        self._random = random.Random(1)

    def frames(self):
        return [call(self.url, "GET", self.path, token=guest["token"]) for guest in self.guests]

    def moves_stored(self):
        return sum(frame["move_number"] for frame in self.frames())

    def move(self):
        """Makes one move, or gives the result if the match is over."""
        for guest in self.guests:
            frame = call(self.url, "GET", self.path, token=guest["token"])
            if frame["result"]:
                return frame["result"]
            if frame["offers"]:
                move = {"move_number": frame["move_number"], "move": self._random.choice(frame["offers"])}
                call(self.url, "POST", f"{self.path}/moves", move, guest["token"])
                return None
        raise AssertionError("The match isn't over, and nobody can move.")

    def finish(self):
        return wait_until(self.move, "the match to finish", timeout_s=200, interval_s=0)
