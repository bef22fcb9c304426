"""Reads and checks a match's settings, which MatchSettings in table.proto declares."""

from typing import Any

from farside.runtime.inputs import check_range
from farside.runtime.refusals import Refusal
from farside.v1.table_pb2 import Match, MatchSettings

CASTERS_MAX = 8
MAXIMA = {"delay_s": 3_600, "bot_pace_ms": 10_000}
"""Of each setting that is a number."""

_ALSO_ALONE = ("private", "delay_s", "casters", "bot_pace_ms")


def asked_in(request: Any) -> MatchSettings:
    """The settings of a CreateMatchRequest or a CreateRequest, however it gives them."""
    alone = {name: getattr(request, name) for name in _ALSO_ALONE}
    return MatchSettings(**alone | {field.name: value for field, value in request.settings.ListFields()})


def fill_in(match: Match) -> None:
    """For a match that was stored before settings were kept whole."""
    if not match.HasField("settings"):
        casters = [caster.player_id for caster in match.casters]
        match.settings.CopyFrom(MatchSettings(private=match.private, delay_s=match.delay_s, casters=casters))


def check(settings: MatchSettings) -> None:
    if len(settings.casters) > CASTERS_MAX:
        raise Refusal("bad_request", f"A match has at most {CASTERS_MAX} casters.")
    for name, most in MAXIMA.items():
        check_range(name, getattr(settings, name), most)
