"""Rosters laid out as other programs and organisers publish them. Every person here is invented."""

from string import ascii_uppercase

import pytest

from farside.league.sheets import read_roster
from tests.support.workbooks import xlsx


def workbook(*rows):
    return xlsx(
        Sheet={
            f"{column}{number}": value
            for number, row in enumerate(rows, 1)
            for column, value in zip(ascii_uppercase, row, strict=False)
            if value != ""
        }
    )


LAYOUTS = {
    # chess-results.com exports this from Swiss-Manager: titles above, a footer below, and 0 for unrated.
    "a starting rank": (
        workbook(
            ["From the Tournament-Database of Chess-Results"],
            ["Harbour Open "],
            ["Last update 02.03.2026 18:05:44"],
            ["Starting rank"],
            ["No.", "", "Name", "FideID", "FED", "Rtg", "Club/City"],
            [1, "FM", "Tolvanen Aino ", 98100017, "FIN", 2231, "Satama"],
            [2, "", "Dovrák Šimon ", 98100025, "CZE", 1764, "Most"],
            [3, "", "Okoye Nneka ", "", "NGR", 0, ""],
            [],
            ["You find all details to this tournament on the server"],
            ["Chess-Tournament-Results-Server: Chess-Results"],
        ),
        [("Tolvanen Aino", 2231), ("Dovrák Šimon", 1764), ("Okoye Nneka", None)],
    ),
    # From the same site. A shared place has no rank, and Rp is a performance, not the rating.
    "a cross table": (
        workbook(
            ["Rk.", "", "", "Name", "Rtg", "FED", "1.Rd", "2.Rd", "3.Rd", "Pts. ", "TB1", "Rp"],
            [1, "", "IM", "Marchetti  Livia ", 2402, "ITA", "  4w1", "  2b1", "  3w1", 3, 3, "2805"],
            [2, "", "", "Sørlie  Even ", 2150, "NOR", "  3w½", "  1w0", "  4b1", 1.5, 4.5, "2110"],
            ["", "", "", "Çelik  Defne ", 2075, "TUR", "  2b½", "  4w1", "  1b0", 1.5, 4.5, "2135"],
            [4, "", "", "Reyes  Tomé ", 1790, "CHI", "  1b0", "  3b0", "  2w0", 0, 6, "1409"],
        ),
        [("Marchetti Livia", 2402), ("Sørlie Even", 2150), ("Çelik Defne", 2075), ("Reyes Tomé", 1790)],
    ),
    # kb.challonge.com, "Participant management": one display name a line, and no heading.
    "a bulk list": (
        "pawnstorm_88\nInès Calloway\nThe Dice Witch\n".encode(),
        [("pawnstorm_88", None), ("Inès Calloway", None), ("The Dice Witch", None)],
    ),
    # Google Forms makes each question a heading, line breaks and all. The fee is no rating.
    "answers to a form": (
        b'Column1,Player Name,Games,"If you bring a game,\nwhich one?",entry fee\n'
        b',Priya Nandan,"Chess, Go",Go,100\n,Tom Askew,Chess,,100\n',
        [("Priya Nandan", None), ("Tom Askew", None)],
    ),
    # github.com/RoadrunnerBSE/TimeKeeper, here in Windows-1252. Ages and start numbers are no ratings.
    "a German start list": (
        "Nachname;Vorname;Alter;Startnummer;Geschlecht\r\nKrügel;Björn;34;201;m\r\n"
        "Große;Käte;52;202;w\r\nSchäfers;Jürgen;19;203;m".encode("cp1252"),
        [("Björn Krügel", None), ("Käte Große", None), ("Jürgen Schäfers", None)],
    ),
    # The next two are from github.com/cocoscrabble/ratings.
    "ratings with tabs": (
        "Name\tRating\r\nOdile Farrow-Kent\t1893\r\nBéla Szendrő\t1422".encode(),
        [("Odile Farrow-Kent", 1893), ("Béla Szendrő", 1422)],
    ),
    "Excel's UTF-8": (
        "Name,Rating,Email\r\nNoël Hartig,1677,a@example.org\r\nWen Tsai,1310,b@example.org\r\n".encode(
            "utf-8-sig"
        ),
        [("Noël Hartig", 1677), ("Wen Tsai", 1310)],
    ),
    # github.com/kaed1046/SmashTourney: a title, a column of numbers, telephones and a stray letter.
    "a sheet kept by hand": (
        b",Friday Knockout - 7PM,,,\n,Name,Phone,,\n1,Wim,2025550141,,\n"
        b"2,Carys Penhale,(202) 555-0142,,x\n3,Joss,202-555-0143,,",
        [("Wim", None), ("Carys Penhale", None), ("Joss", None)],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_names_and_ratings_are_found(layout):
    data, players = LAYOUTS[layout]
    roster = read_roster(data)
    assert [(entry.name, entry.rating) for entry in roster.players] == players
    assert not [warning for warning in roster.warnings if warning.startswith("Row")]
