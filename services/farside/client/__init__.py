"""The Python client. This module is public surface: import from here, not from its parts."""

import typing

from farside.client.asynchronous import AsyncClient as AsyncClient
from farside.client.blocking import Client as Client
from farside.client.offers import fill_offer as fill_offer
from farside.client.offers import random_move as random_move
from farside.client.types import *
from farside.runtime.refusals import Refusal as Refusal

# A type checker would take a list that it can't read to be empty.
if not typing.TYPE_CHECKING:
    __all__ = sorted(name for name, value in vars().items() if callable(value))
