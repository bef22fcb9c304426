"""The Python client. This module is public surface: import from here, not from its parts.

A type is defined beside the calls that return it, and is exported by naming it in that module's `__all__`.
"""

import typing

from farside.client.asynchronous import AsyncClient as AsyncClient
from farside.client.blocking import Client as Client
from farside.client.chat import *
from farside.client.events.desk import *
from farside.client.events.entrants import *
from farside.client.events.results import *
from farside.client.matches import *
from farside.client.matchmaking import *
from farside.client.moderation import *
from farside.client.offers import fill_offer as fill_offer
from farside.client.offers import random_move as random_move
from farside.client.players import *
from farside.client.ratings import *
from farside.client.results import *
from farside.runtime.refusals import Refusal as Refusal

# A type checker would take a list that it can't read to be empty.
if not typing.TYPE_CHECKING:
    __all__ = sorted(name for name, value in vars().items() if callable(value))
