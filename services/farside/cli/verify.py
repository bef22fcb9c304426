"""`farside verify`: check an exported match offline."""

import re

import click
import msgspec

from farside.cli.terminal import results
from farside.games import match_file
from farside.games.lab import verification
from farside.outcomes.names import with_names

LINE_CHARS_MAX = 600

# A no-break space, and the joiners that Persian names and emoji are written with.
_HARMLESS = "\u00a0\u200c\u200d"


@click.command()
@click.argument("file")
@click.option("--seed-hash", metavar="HEX", help="The hash that the server showed while the match ran.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def verify(file: str, seed_hash: str | None, as_json: bool) -> None:
    """Check that FILE's events follow from its seed and its moves. Give - to read standard input."""
    if seed_hash is not None and not re.fullmatch("[0-9a-fA-F]{64}", seed_hash.strip()):
        raise click.ClickException("--seed-hash takes 64 hexadecimal digits.")
    try:
        with click.open_file(file, "rb") as stream:
            exported = match_file.read(stream)
        verified = verification.verify(exported, seed_hash)
    except OSError as error:
        raise click.ClickException(_plain(f"Can't read {file}: {error.strerror}.")) from None
    except match_file.BadMatchFile as error:
        raise click.ClickException(_plain(str(error))) from None

    if as_json:
        facts = {
            "game": exported.header.setup.game,
            "entries": verified.entries,
            "moves": verified.moves,
            "seed_hash": exported.header.setup.seed_hash,
            "seed_hash_given": seed_hash is not None,
            "result": verified.report,
            "ruling": exported.header.ruling,
        }
        click.echo(msgspec.json.encode(facts))
    else:
        click.echo("\n".join(map(_plain, _report(exported.header, verified, seed_hash is not None))))


def _report(header: match_file.FileHeader, verified: verification.Verified, hash_given: bool) -> list[str]:
    names = [player.name[:60] or f"Seat {seat}" for seat, player in enumerate(header.players)]
    ruling = f"The file also gives a ruling, which can't be checked. {with_names(header.ruling, names)}"
    return [
        f"Verified: {verified.title}, {verified.moves} moves. "
        "Every event follows from the seed and the moves, through to this result:",
        results.summary(verified.report, names),
        *results.rows(verified.report, names),
        *([ruling] if header.ruling else []),
        "The seed matches the hash you gave. If you saved that during play, the deal was fixed from then on."
        if hash_given
        else "To show that the deal was fixed from the start, give --seed-hash the hash shown during play.",
        "This can't show that the moves were the real ones, or that the players named made them.",
    ]


def _plain(line: str) -> str:
    """A file's text mustn't act on the terminal."""
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in line[:LINE_CHARS_MAX])
