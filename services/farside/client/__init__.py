"""The Python client. This module is public surface: import from here, not from its parts."""

from farside.client.asynchronous import AsyncClient
from farside.client.blocking import Client
from farside.client.league_results import (
    Account,
    Chat,
    ChatLine,
    Credentials,
    HighScore,
    Notices,
    Profile,
    Queue,
    Queues,
    Rating,
    RatingChange,
    SignInLink,
    Ticket,
    TokenInfo,
)
from farside.client.offers import fill_offer, random_move
from farside.client.results import (
    Clock,
    ClockFace,
    Frame,
    Game,
    Guest,
    Match,
    NewMatch,
    Player,
    ReplayFrame,
    ReplayPage,
    Result,
)
from farside.runtime.refusals import Refusal

__all__ = [
    "Account",
    "AsyncClient",
    "Chat",
    "ChatLine",
    "Client",
    "Clock",
    "ClockFace",
    "Credentials",
    "Frame",
    "Game",
    "Guest",
    "HighScore",
    "Match",
    "NewMatch",
    "Notices",
    "Player",
    "Profile",
    "Queue",
    "Queues",
    "Rating",
    "RatingChange",
    "Refusal",
    "ReplayFrame",
    "ReplayPage",
    "Result",
    "SignInLink",
    "Ticket",
    "TokenInfo",
    "fill_offer",
    "random_move",
]
