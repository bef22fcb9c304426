import pytest

from farside.cli.terminal.columns import in_columns
from farside.games.kit import Text
from farside.league.sheets import read_roster
from farside.runtime.inputs import clean_line, clean_name
from farside.runtime.refusals import Refusal
from farside.runtime.sanitize import one_line
from farside.store.offers import word_cancellation
from farside.text import is_found, isolated
from farside.v1.table_pb2 import Match

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
DANA, MARK = "\u05d3\u05e0\u05d4", "\u200e"


@pytest.mark.parametrize(
    "name",
    [
        f"Isla {SCOTLAND}",
        "\U0001f469\u200d\U0001f680",
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
        f"{DANA}!\u200f",
        "María de los Ángeles Fernández de Córdoba y Álvarez de Toledo",
    ],
)
def test_ordinary_names_are_kept_whole(name):
    assert clean_name(name) == clean_line(name, "A line", 500) == name
    assert read_roster(f"Name\n{name}").players[0].name == name.rstrip("\u200f")
    assert Text(80).admits(name)


def test_the_wrapping_of_a_pasted_name_is_dropped():
    assert clean_name("\ufeff\u202a Ada\u202c \u2067Voss") == "Ada Voss"


@pytest.mark.parametrize("name", ["\u202etxet", "\u200f", SCOTLAND[1:], "\u3164", "\u2800", "a" * 81])
def test_a_name_is_not_reversed_or_unseen_or_endless(name):
    with pytest.raises(Refusal):
        clean_name(name)


@pytest.mark.parametrize(
    ("search", "name"),
    [
        ("Jose", "José Quiñón"),
        ("QUINON jose\u0301", "José Quiñón"),
        ("soren lucja", "Søren Łucja"),
        ("isik", "I\u015f\u0131k"),
        ("obrien", "O\u2019Brien"),
        ("weiss", "Weiß"),
        (SCOTLAND, f"Isla {SCOTLAND}"),
    ],
)
def test_a_search_ignores_accents_and_their_form(search, name):
    assert is_found(search, name)
    assert not is_found(search, "Ada Voss")


def test_right_to_left_text_leaves_its_neighbours_in_place():
    assert isolated("Zoë") == "Zoë"
    assert isolated(DANA) == isolated(isolated(DANA)) == f"{MARK}{DANA}{MARK}"
    offer = Match(status="cancelled", cancellation={"cause": "declined", "by": {"name": DANA}})
    word_cancellation(offer)
    assert offer.cancellation.message == f"{MARK}{DANA}{MARK} declined the invitation."
    assert one_line("Bo\u200f") == f"Bo\u200f{MARK}"
    assert in_columns([(DANA, 3, 1), ("Ada", 2, 0)]) == f"{MARK}{DANA}{MARK}  3  1\nAda  2  0"
