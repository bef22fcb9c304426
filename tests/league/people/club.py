"""A club's evenings, played in person so that a result takes one call."""

from contextlib import asynccontextmanager
from functools import partial

from tests.support.events import Venue
from tests.support.league import PASSWORD, new_username

EVENING = {"rated": True, "in_person": True, "stages": [{"format": "swiss", "rounds": 1}]}


class Club(Venue):
    async def evening(self, *names, director=None, name="Club night"):
        """Gives its id, and the links of the new guests."""
        director = director or self.director
        event_id = (await director.create_event(name, "deep-scan", **EVENING)).event_id
        return event_id, names and await director.import_roster(event_id, [{"name": each} for each in names])

    async def play(self, event_id, director=None):
        """Whoever entered first wins each table. It returns once the results are rated."""
        director = director or self.director
        await director.start_event(event_id)
        played = await self.until(
            partial(director.get_round, event_id), lambda each: each.status == "running"
        )
        for table in (each for each in played.tables if len(each.seats) > 1):
            numbers = [seat.entrant.entrant for seat in table.seats]
            await director.set_result(
                event_id, 1, table.table, [1 + (each > min(numbers)) for each in numbers]
            )
            last = table.seats[0].entrant.player.player_id
        await self.until(partial(director.get_event, event_id), lambda event: event.status == "finished")
        await self.until(partial(self.public.list_ratings, last), bool)

    async def rated_matches(self, player_id):
        return sum(each.matches for each in await self.public.list_ratings(player_id))

    async def account(self, name):
        client = await self.visitor()
        return client, (await client.register(new_username(), PASSWORD, name=name)).player_id

    async def signed_in(self, link):
        return await self.visitor((await self.public.call("RedeemSignInLink", code=link.code))["token"])


def id_of(link):
    return link.entrant.player.player_id


@asynccontextmanager
async def club_at(system):
    async with Club(system.url, "websocket") as club:
        club.director, club.director_id = await club.guest("Marta")
        club.public = await club.visitor()
        yield club
