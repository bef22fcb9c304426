"""What a column's heading says that it holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from farside.league.sheets.model import Row
from farside.text import folded

Role = Literal["name", "given", "family", "rating", "other"]

HEADER_ROWS_MAX = 60
SURE, LIKELY, POSSIBLE = 3, 2, 1


def _words(text: str) -> frozenset[str]:
    return frozenset(folded(word).replace(" ", "") for word in text.split(","))


_HEADINGS: dict[tuple[Role, int], frozenset[str]] = {
    ("name", SURE): _words(
        "name, names, full name, player name, participant name, display name, your name, entrant name, "
        "nom, nombre, nome, naam, namn, navn, nimi, név, nom complet, nombre completo, nome completo, "
        "spielername, imię i nazwisko, name vorname, nom prénom, фио, 名前, 氏名, 姓名, 이름, ad soyad"
    ),
    ("name", LIKELY): _words(
        "player, players, participant, participants, entrant, entrants, competitor, attendee, member, "
        "student, spieler, spielerin, teilnehmer, joueur, joueurs, jugador, jugadores, giocatore, "
        "jogador, speler, deelnemer, participante, zawodnik, игрок, участник"
    ),
    ("name", POSSIBLE): _words(
        "nickname, nick, username, user, handle, gamertag, alias, pseudo, screen name, team, team name"
    ),
    ("given", SURE): _words(
        "first name, first, given name, given names, given, forename, fname, vorname, prénom, voornaam, "
        "förnamn, fornavn, etunimi, imię, jméno, имя, 名"
    ),
    ("family", SURE): _words(
        "last name, last, family name, family, surname, lname, nachname, familienname, nom de famille, "
        "apellido, apellidos, cognome, sobrenome, achternaam, efternamn, etternavn, efternavn, sukunimi, "
        "nazwisko, příjmení, фамилия, 姓"
    ),
    ("rating", SURE): _words("rating, rtg, elo, rating elo, elo rating, wertung, рейтинг, レーティング"),
    ("rating", LIKELY): _words("rtgi, irtg, rtng, dwz, twz, mmr, glicko, elo fide, gor"),
    ("rating", POSSIBLE): _words("rtgn, nrtg, rate, skill, strength, classement"),
    ("other", SURE): _words(
        "no, nr, id, rk, rank, seed, email, phone, club, fed, country, city, age, gender, sex, title, "
        "timestamp, notes, paid, pts, points, score, date, player id"
    ),
}
_SOMEBODY_ELSE = re.compile(
    r"\b(team|club|school|event|tournament|parent|guardian|contact|emergency|partner|file|game|deck|middle|"
    r"ticket|id|no|number|email|mail|phone|image|photo|performance|change|average|avg|deviation|date|list)\b"
)
_CONTAINED: tuple[tuple[str, Role], ...] = (
    (
        r"\b(first|given) (and |)(last|family|sur)|\b(last|family|surname) (name |)(and |)(first|given)",
        "name",
    ),
    (r"\bfull name", "name"),
    (r"\b(first|given) name", "given"),
    (r"\b(last|family) name|\bsurname", "family"),
    (r"\bname\b", "name"),
    (r"\b(rating|elo|rtg)\b", "rating"),
)


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[Role, int] | None:
    """The role and how certain it is."""
    words = folded(heading)
    for meaning, headings in _HEADINGS.items():
        if words.replace(" ", "") in headings:
            return meaning
    if len(words) <= 80 and not _SOMEBODY_ELSE.search(words):
        for pattern, role in _CONTAINED:
            if re.search(pattern, words):
                return role, POSSIBLE if role == "name" and "discord" in words else LIKELY
    return None


def find_header(rows: Sequence[Row]) -> Row | None:
    """The row near the top that reads most like headings, one of them for names."""
    best, best_score = None, 0
    for index, row in enumerate(rows[:HEADER_ROWS_MAX]):
        roles = [role for cell in row.cells if (role := role_of(cell))]
        naming = max(
            (certainty for role, certainty in roles if role in ("name", "given", "family")), default=0
        )
        if not naming or (len(roles) == 1 and not _alone_is_enough(rows, index, naming)):
            continue
        if (score := naming + 3 * len(roles) + min(row.filled, 2)) > best_score:
            best, best_score = row, score
    return best


def _alone_is_enough(rows: Sequence[Row], index: int, certainty: int) -> bool:
    """A player may be called Nick, and a title may be "Players": neither is a header."""
    row = rows[index]
    if row.filled == 1 and any(len(below.cells) > 2 for below in rows[index + 1 : index + 3]):
        return False
    if any(cell.isdigit() and len(cell) > 2 for cell in row.cells):
        return False
    if certainty == POSSIBLE:
        return index == 0 and folded(row.cells[0]) not in ("nick", "alias")
    return (
        index == 0
        or row.filled > max(above.filled for above in rows[:index])
        or (certainty == SURE and index < 5)
    )
