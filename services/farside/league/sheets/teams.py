"""Which column names the players' teams, and what its cells say."""

import re
from collections import Counter
from collections.abc import Sequence

from farside.league.sheets.model import Entry
from farside.text import folded

_TEAM = "team|teams|squad|equipe|equipo|equipa|squadra|mannschaft|druzyna|joukkue|lag|команда|チーム|팀"
_CLUB = "club|klub|clube|verein|school|college|house|affiliation|organi[sz]ation|company|guild|клуб"
_AROUND = (
    r"((your|which|what|player s|name of( the| your)?|nom de l|nom du|nombre del) )?({})s?( ?name| or \w+)?"
)
_HEADINGS = [re.compile(_AROUND.format(words)) for words in (_TEAM, _CLUB, f"({_TEAM}|{_CLUB}) \\w+")]
_ABOUT_A_TEAM = re.compile(r"\b(id|captain|points?|pts|score|rank|size|rating|role|email|fee|member)$")
_QUESTION = re.compile(rf"(which|what) (is your )?({_TEAM}|{_CLUB})\b.*")
_NO_TEAM = re.compile(r"|n a|na|tb[acd]|none|null|no (team|club)|unattached|independent|individual")


def heading_order(heading: str) -> int | None:
    """0 for a team, and more for what stands in where there is none, such as a club. None for all else."""
    words = folded(heading)
    if _ABOUT_A_TEAM.search(words):
        return None
    patterns = enumerate([*_HEADINGS, _QUESTION])
    return next((order for order, pattern in patterns if pattern.fullmatch(words)), None)


def read_team(cell: str) -> str:
    is_sign = not folded(cell) and cell.strip("-\u2013\u2014?._/ ")
    return cell if is_sign or not _NO_TEAM.fullmatch(folded(cell)) else ""


def doubts(players: Sequence[Entry]) -> list[str]:
    """Cells that are merged down the rows of a team name it only once."""
    sizes = Counter(player.team for player in players)
    without = sizes.pop("", 0)
    if players[0].team and set(sizes.values()) == {1} and without >= len(sizes):
        return ["Each team is named in only one row. The rows with an empty cell have no team."]
    return []
