import pytest

from farside.league.sheets import FILE_BYTES_MAX, RosterError, read_roster
from tests.support.workbooks import ods, xlsx, zipped

RATED = [("Ada Voss", 1850), ("Zoë Marr", 1420), ("Cy Oduya", None)]
UNRATED = [(name, None) for name, _ in RATED]
PLAIN = "Name,Rating\nAda Voss,1850\nZoë Marr,1420\nCy Oduya,0\n"


def read(data, **options):
    return [(entry.name, entry.rating) for entry in read_roster(data, **options).players]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        f"```csv\n{PLAIN}```",
        PLAIN.replace("1850", "1.85E+03").replace("Ada Voss", "\x1b[32mAda Voss\x1b[0m"),
        PLAIN.replace(",", ";").replace("\n", "\r"),
        PLAIN.replace(",", "   "),
        "sep=|\n" + PLAIN.replace(",", "|"),
        "Players\nClub night, 3 May\n\n" + PLAIN + "\nTotal,3270\nPrinted 2025-05-03\n",
        "Name,Rating\nAda Voss,1850\n\nName,Rating\nZoë Marr,1420\n\nCy Oduya\n",
        "| Player | Elo |\n|---|---|\n| Ada Voss | 1850 |\n| Zoë Marr | 1420 |\n| Cy Oduya | - |",
        'Team name,Your full name,Current rating\nRed,Ada\xa0 Voss,"1,850"\n'
        "Red,Zoe\u0308 Marr,1420P\nBlue,Cy Oduya,unr.",
        "Name;Vorname;DWZ\nVoss;Ada;1.850\nMarr;Zoë;1420,0\nOduya;Cy;",
        "Pelaaja;Vahvuusluku\nAda Voss;1850\nZoë Marr;1420\nCy Oduya;",
        "1,Ada Voss,1850\n2,Zoë Marr,1420\n3,Cy Oduya,",
        "Cup of the spring\nAda Voss\t1850\nZoë Marr\t1420\nCy Oduya\t\n\n3 players",
        "Ada Voss, 1850\nZoë Marr, 1420\nCy Oduya",
        "1. Ada Voss (1850)\n2. Zoë Marr (1420)\n3. Cy Oduya",
        "Ada Voss 1850\nZoë Marr 1420\nCy Oduya",
    ],
)
def test_lists_with_ratings(text):
    assert read(text) == RATED


@pytest.mark.parametrize(
    "text",
    [
        "Ada Voss\n\nZoë Marr\n\nCy Oduya",
        "Ada Voss\n\nZoë Marr\nCy Oduya",
        "Players\nAda Voss\nZoë Marr\nCy Oduya",
        "Coming on Friday:\n- Ada Voss\n- Zoë Marr\n- Cy Oduya",
        "Ada Voss, Zoë Marr, Cy Oduya",
        "Ada Voss,\nZoë Marr,\nCy Oduya",
        "a@example.org,Ada Voss\nz@example.org,Zoë Marr\nc@example.org,Cy Oduya",
        "Surname,First name,Bib\nVoss,Ada,101\nMarr,Zoë,102\nOduya,Cy,103",
        "Name,First name\nAda Voss,Ada\nZoë Marr,Zoë\nCy Oduya,Cy",
    ],
)
def test_lists_without_ratings(text):
    assert read(text) == UNRATED


@pytest.mark.parametrize(
    "names",
    [
        ["Voss, Ada", "Marr, Zoë"], ["Nick", "Ada", "No Name", "Player"],
        ["Player 1", "Player 2", "Player 3"],
        ["Ada", "Bo, Jr.", "Cy"], ['Ada "Ace" Voss', "Dice Goblin 42"], ["Total", "Ada", "Count", "Bo"],
        ["Team Name Pending", "Ada"], ["Ivy League", "Ada", "Bo"], ["Bot 101", "Bot 102", "Bot 103"],
    ],
)  # fmt: skip
def test_names_that_look_like_something_else(names):
    assert read("\n".join(names)) == [(name, None) for name in names]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            (e, "Zoë Müller/林雨桥")
            for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        *((e, "Zoë Müller/René Peña/Jörg Weiß") for e in ("cp1252", "mac_roman", "cp850")),
        ("cp1252", "José Muñoz/Inés Peña/Tom Reed"),
        ("cp1250", "Łucja Brzęczyk/Michał Żak"),
        ("cp1251", "Глеб Тихомиров/Яна Юрьева"),
        ("cp932", "山田さくら/佐藤陽翔"),
    ],
)
def test_encodings(encoding, names):
    assert read(("Name\r\n" + names.replace("/", "\r\n")).encode(encoding)) == [
        (n, None) for n in names.split("/")
    ]


def test_a_guessed_encoding_is_named_and_can_be_overruled():
    (warning,) = read_roster("Name\nŁucja Brzęczyk\nMichał Żak".encode("cp1250")).warnings
    assert "was read as Windows-1250" in warning
    assert read_roster("Name\nKäte Große\nJürgen Schäfers".encode("cp1252")).warnings == ()
    roster = read_roster("Глеб".encode("koi8-r"), encoding="koi8-r")
    assert (roster.players[0].name, roster.warnings) == ("Глеб", ())
    assert read(PLAIN.replace("Ada Voss", "\x1b[32mAda Voss\x1b[0m").encode() + b"\x1a") == RATED


def test_doubts_are_named_with_their_row():
    roster = read_roster("Name,Elo,Rating\nAda Voss,1850,1\n,1500,2\nVOSS Ada,soon,3\n")
    assert roster.warnings == (
        'Row 1: the ratings were taken from column B ("Elo"), but could be in column C ("Rating").',
        "Row 3 has no name, and was left out.",
        'Row 4: "VOSS Ada" looks like a duplicate of row 2.',
        'Row 4: "soon" is not a rating, so the player is unrated.',
    )
    assert [(entry.row, entry.duplicate_of) for entry in roster.players] == [(2, None), (4, 2)]


@pytest.mark.parametrize("nothing", ["", "-", "N/A", "TBD"])
def test_a_row_without_a_name_takes_it_from_another_name_column(nothing):
    roster = read_roster(f"Entrant,ID,Player Name\nComet,11,Ada Voss\nQuasar,12,{nothing}\nTBD,13,Li Na\n")
    assert [entry.name for entry in roster.players] == ["Ada Voss", "Quasar", "Li Na"]
    assert '"Quasar" was taken from column A ("Entrant")' in roster.warnings[0]


def test_a_team_is_not_taken_for_a_missing_name():
    roster = read_roster("Name,Team\nAda Voss,Red\n,Red\n")
    assert (len(roster.players), roster.warnings) == (1, ("Row 3 has no name, and was left out.",))


@pytest.mark.parametrize(
    ("heading", "coming", "gone"),
    [
        ("Attendee Status", "Attending", "Refunded"),
        ("Status", "Checked In", "Not Attending"),
        ("Order status", "Paid", "CANCELED"),
        ("RSVP", "Yes", "No"),
        ("Refunded?", "no", "yes"),
    ],
)
def test_someone_who_has_cancelled_is_listed_with_a_warning(heading, coming, gone):
    roster = read_roster(f"First Name,Last Name,{heading}\nAda,Voss,{coming}\nDi,Nash,{gone}\n")
    assert [entry.name for entry in roster.players] == ["Ada Voss", "Di Nash"]
    (warning,) = roster.warnings
    assert warning.startswith('Row 3: "Di Nash" may not be coming')


def test_the_organiser_can_choose_the_columns():
    text = "Name,Alpha,Beta,Rating,Handicap\nx,Voss,Ada,7,1850\ny,Marr,Zoë,8,1420\nz,Oduya,Cy,9,"
    assert read(text, name_columns=["beta", "B"], rating_column="5") == RATED
    assert read(PLAIN, rating_column="none") == UNRATED
    with pytest.raises(RosterError, match=r'no column "Elo". The columns are: A \("Name"\)'):
        read(PLAIN, rating_column="Elo")


def test_workbooks():
    cells = {
        "B3": "Name",
        "C3": "Rtg",
        "B4": "Ada Voss",
        "C4": 1850,
        "B5": "Zoë Marr",
        "C5": 1420.0,
        "B6": "Cy Oduya",
    }
    book = xlsx(Notes={"A1": "Bring dice"}, Entrants=cells)
    assert [(entry.name, entry.rating, entry.row) for entry in read_roster(book).players][1] == (
        "Zoë Marr",
        1420,
        5,
    )
    assert read(book, sheet="notes") == [("Bring dice", None)]
    assert read(ods(line.split(",") for line in PLAIN.splitlines())) == RATED


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: " \n", "empty"),
        (lambda: "Name,Rating\n", "no players"),
        (lambda: "Name,Rating,Club\n,1850,North\n,1420,South\n", "No column holds names"),
        (lambda: "Rating,Club\n1850,North\n1420,South\n", "No column holds names"),
        (lambda: "1,2\n3,4\n", "No column holds names"),
        (lambda: 'Name,Rating\n"Ada,1850\nBo,1420\n', "Row 2 opens a quotation mark"),
        (lambda: "Name\n" + "x" * 81, "Row 2: the name"),
        (lambda: "\n".join(f"p{n}" for n in range(4097)), "more than 4096 players"),
        (lambda: b"a" * (FILE_BYTES_MAX + 1), "larger than 2 MiB"),
        (lambda: "\r" * 1_000_000 + "Ada", "more than 100000 lines"),
        (lambda: b"%PDF-1.7", "a PDF"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(20), "a picture"),
        (lambda: b"{\\rtf1 Ada}", "rich text"),
        (lambda: bytes(range(256)), "neither text nor a spreadsheet"),
        (lambda: zipped({"word/document.xml": "<a/>"}), "not a spreadsheet"),
        (lambda: xlsx(List={"A1": "Ada"})[:-30], "damaged"),
        (lambda: zipped({"xl/workbook.xml": " " * (33 << 20)}), "unpacks to more than 32 MiB"),
        (lambda: xlsx(List={"A1": "Ada", "XFD1048576": "Bo"}), "too many cells"),
        (lambda: ods([["Ada"]], repeat=16_000), "too many cells"),
        (lambda: xlsx(List={"A1": "Ada", "Z50000": "Bo"}), "spreadsheet has too many cells"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, reason):
    with pytest.raises(RosterError, match=reason):
        read_roster(make())
