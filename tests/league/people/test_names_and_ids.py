"""Reading ids from a roster, and finding whom a name may stand for."""

import pytest

from farside.league.people.matching import KnownNames
from farside.league.sheets import read_roster

ADA, BO = "p0123456789abcdef", "p1234567890123e45"
KNOWN = KnownNames(
    {"ada": "Ada Voss", "jose": "José Quiñón", "jurgen": "Jürgen Müller", "li": "Li Wei", "wei": "Wei Li"}
    | {"pat": "Pat O'Brien", "twelve": "Player 12", "ivan": "Иван Петров"}
)


@pytest.mark.parametrize(
    ("name", "same", "similar"),
    [
        ("VOSS, Ada", ["ada"], []),
        ("quinon jose", ["jose"], []),
        ("петров иван", ["ivan"], []),
        ("Li Wei", ["li", "wei"], []),
        ("A. Voss", [], ["ada"]),
        ("Ada M. Voss", [], ["ada"]),
        ("Ada Vos", [], ["ada"]),
        ("Mueller Juergen", [], ["jurgen"]),
        ("Pat OBrien", [], ["pat"]),
        ("Ben Voss", [], []),
        ("Player 13", [], []),
    ],
)
def test_a_name_finds_the_same_and_the_similar(name, same, similar):
    assert (KNOWN.same(name), KNOWN.similar(name)) == (same, similar)


@pytest.mark.parametrize(
    "text",
    [
        f"name,player_id\nAda Voss,{ADA}\nBo Lind,{BO}\n",
        f"Kennung;Name\n{ADA.upper()};Ada Voss\n'{BO};Bo Lind\n",
        f"{ADA}\tAda Voss\n{BO}\tBo Lind\n",
        f'Ada Voss,"=""{ADA}"""\nBo Lind, https://club.example/players/{BO}\n',
        f"Ada Voss {ADA}\nBo Lind ({BO})\n",
        f"round,name,player_id\n1,Ada Voss,{ADA}\n1,Bo Lind,{BO}\n2,Bo Lind,{BO}\n2,Ada Voss,{ADA}\n",
    ],
)
def test_an_id_is_read_wherever_a_spreadsheet_has_put_it(text):
    assert [(each.name, each.player_id) for each in read_roster(text).players] == [
        ("Ada Voss", ADA),
        ("Bo Lind", BO),
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{ADA}\n{BO}",
        f"player_id\n{ADA}\n{BO}",
        f"name,id\n,{ADA}\n,{BO}",
        f"entrant,stage,player_id\n1,Swiss,{ADA}\n2,Swiss,{BO}",
    ],
)
def test_ids_alone_are_a_roster(text):
    assert [(each.name, each.player_id) for each in read_roster(text).players] == [(ADA, ADA), (BO, BO)]


def test_an_id_that_was_filled_down_or_cut_short_names_nobody():
    roster = read_roster(f"name,player_id\nAda Voss,{ADA}\nCy Park,{ADA}\nBo Lind,{BO[:9]}\nDi Ng,\n")
    assert [each.player_id for each in roster.players] == [ADA, "", "", ""]
    assert roster.warnings == (
        'Row 3: "Cy Park" has the id of "Ada Voss" in row 2, so it was read without one.',
        'Row 4: "p12345678" is not a player\'s id, so only the name counts.',
    )


def test_namesakes_with_their_own_ids_are_no_duplicates():
    assert read_roster(f"name,player_id\nLi Wei,{ADA}\nLi Wei,{BO}\n").warnings == ()
