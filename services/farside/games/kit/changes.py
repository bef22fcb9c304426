"""An `evolve` made of one function for each kind of event, which spares the referee work."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from farside.games.kit.data import Data, Tagged

S = TypeVar("S", bound=Data)

Fields = dict[str, Any]


class Changes(Generic[S]):
    """Give it to a game as `evolve = Changes(alike=..., apart=...)`.

    A function in `apart` gives the new state, and is called for each view. One in `alike` gives only the
    fields to replace, and must give the same for every view: for a public event it is called just once.
    """

    def __init__(
        self,
        *,
        alike: Mapping[type[Tagged], Callable[[S, Any], Fields]],
        apart: Mapping[type[Tagged], Callable[[S, Any], S]],
    ) -> None:
        self.alike = dict(alike)
        self.apart = dict(apart)

    def __call__(self, state: S, event: Tagged) -> S:
        if change := self.apart.get(type(event)):
            return change(state, event)
        return replace(state, **self.alike[type(event)](state, event))
