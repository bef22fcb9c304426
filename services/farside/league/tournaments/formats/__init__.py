"""The formats that a stage can have. To add one, write its class in a module here and list it below.

The API, the command line's help, the site's form and the property test all take the list from `FORMATS`.
"""

from farside.league.tournaments.formats.arena import Arena
from farside.league.tournaments.formats.base import Format, StagePlan
from farside.league.tournaments.formats.knockout import DoubleElimination, Knockout
from farside.league.tournaments.formats.rotation import Rotation
from farside.league.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from farside.league.tournaments.formats.swiss import Swiss

FORMATS: dict[str, type[Format]] = {
    each.name: each
    for each in (Swiss, RoundRobin, DoubleRoundRobin, Rotation, Knockout, DoubleElimination, Arena)
}
"""The first is the default."""


def format_of(plan: StagePlan) -> Format:
    return FORMATS[plan.format](plan)
