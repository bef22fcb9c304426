"""The asyncio client, put together from the calls of each service."""

from farside.client.chat import ChatCalls
from farside.client.events.desk import DeskCalls
from farside.client.lobby import LobbyCalls
from farside.client.matchmaking import MatchmakingCalls
from farside.client.moderation import ModerationCalls
from farside.client.people import PeopleCalls
from farside.client.players import PlayerCalls
from farside.client.playing import PlayingCalls
from farside.client.ratings import RatingCalls
from farside.client.series import SeriesCalls


class AsyncClient(
    PlayingCalls,
    PlayerCalls,
    MatchmakingCalls,
    LobbyCalls,
    RatingCalls,
    ChatCalls,
    ModerationCalls,
    PeopleCalls,
    DeskCalls,
    SeriesCalls,
):
    """Every method raises `Refusal` if it is turned down, or if the server stays out of reach."""
