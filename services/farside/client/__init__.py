"""The Python client. This module is public surface: import from here, not from its parts."""

from farside.client.asynchronous import AsyncClient
from farside.client.blocking import Client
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
    "AsyncClient",
    "Client",
    "Clock",
    "ClockFace",
    "Frame",
    "Game",
    "Guest",
    "Match",
    "NewMatch",
    "Player",
    "Refusal",
    "ReplayFrame",
    "ReplayPage",
    "Result",
    "fill_offer",
    "random_move",
]
