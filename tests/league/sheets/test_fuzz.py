import csv
import io
from contextlib import suppress
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from farside.league.sheets import RosterError, read_roster, write_csv
from tests.support.fields import examples
from tests.support.selection import example_count
from tests.support.workbooks import ods, xlsx

PIECES = [
    *',;\t|"\n\r\0\x1b\ufeff\ud800()\u00b2', "\n", ", ", "  ", "Name", "First name", "Surname",
    "Rating", "Ada", "Zoë", "1500", "1.5", "1. ", "- ", "Total", "sep=", "#", "a@b.c",
]  # fmt: skip
NAMES = st.from_regex(r"Q[a-zéßł]{1,6}(( |, |; |'| \"|-)Z[a-z林]{1,6})?", fullmatch=True)


def read_or_refuse(data, **options):
    with suppress(RosterError):
        roster = read_roster(data, **options)
        assert roster.players
        for entry in roster.players:
            assert entry.name == entry.name.strip() != ""
            assert not set(entry.name) & set("\0\x1b\r\n\t\ud800")


def test_any_text_is_read_or_refused():
    dice = Random(1)
    for _ in range(example_count(4000)):
        text = "".join(dice.choices(PIECES, k=dice.randrange(30)))
        options = dice.choice([{}, {}, {"name_columns": ["B"]}, {"rating_column": "Rating"}])
        read_or_refuse(text, **options)
        read_or_refuse(text.encode(dice.choice(["utf-8", "utf-16", "cp1252"]), "replace"), **options)


@examples(200)
@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(data):
    read_or_refuse(data)


def test_damaged_workbooks_are_read_or_refused():
    dice = Random(2)
    for book in [
        xlsx(List={"A1": "Name", "A2": "Ada"}),
        ods([["Name"], ["Ada"]]),
        b"\xd0\xcf\x11\xe0" + bytes(600),
    ] * example_count(5):
        damaged = bytearray(book)
        damaged[dice.randrange(4, len(book))] ^= dice.randrange(1, 256)
        read_or_refuse(bytes(damaged))


@examples(100)
@given(
    st.lists(st.tuples(NAMES, st.none() | st.integers(100, 3000)), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Spring Open"]], [["Spring Open, 2025", "", ""], []]]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_however_a_list_is_saved_it_reads_the_same(players, separator, line_end, encoding, title, quoting):
    out = io.StringIO()
    rows = [
        *title,
        ["No.", "Name", "Rating"],
        *([number, *player] for number, player in enumerate(players, 1)),
    ]
    csv.writer(out, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(rows)
    assert [
        (entry.name, entry.rating) for entry in read_roster(out.getvalue().encode(encoding)).players
    ] == players


@examples(200)
@given(st.text('=+-@\t\r\n ;,"a\uff1d', max_size=6), st.sampled_from(",;\t"))
def test_no_cell_starts_a_formula_whichever_separator_the_spreadsheet_expects(name, separator):
    text = write_csv([["x", name, "y"]]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@\uff1d")) for cell in cells)


def test_an_export_keeps_numbers_and_can_be_imported_again():
    data = write_csv([["Name", "Rating", "Score"], ["=SUM(A1)", 1500.0, -2.5], ["Zoë", None, 0]])
    assert data == "\ufeffName,Rating,Score\r\n'=SUM(A1),1500,-2.5\r\nZoë,,0\r\n".encode()
    assert [entry.name for entry in read_roster(data).players] == ["=SUM(A1)", "Zoë"]
