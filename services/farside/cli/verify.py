"""`farside verify`: check an exported match offline."""

import re

import click
import msgspec

from farside.cli.terminal import results
from farside.cli.terminal.findings import Findings, findings_of, names_in
from farside.cli.terminal.text import say_item
from farside.games import match_file
from farside.games.lab import verification
from farside.receipts import receipt

LINE_CHARS_MAX = 600

# A no-break space, and the joiners that Persian names and emoji are written with.
_HARMLESS = "\u00a0\u200c\u200d"


@click.command()
@click.argument("file")
@click.option(
    "--receipt", "receipt_files", multiple=True, metavar="FILE", help="A player's receipt. Repeatable."
)
@click.option("--setup-hash", metavar="HEX", help="The set-up's hash, as shown while the match ran.")
@click.option("--seed-hash", metavar="HEX", help="The seed's hash, as shown while the match ran.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def verify(
    file: str, receipt_files: tuple[str, ...], setup_hash: str | None, seed_hash: str | None, as_json: bool
) -> None:
    """Check that FILE's events follow from its seed and its moves. Give - to read standard input.

    With your receipt, also check that FILE is the match that you played.
    """
    for flag, given in (("--seed-hash", seed_hash), ("--setup-hash", setup_hash)):
        if given is not None and not re.fullmatch("[0-9a-fA-F]{64}", given.strip()):
            raise click.ClickException(f"{flag} takes 64 hexadecimal digits.")
    if [file, *receipt_files].count("-") > 1:
        raise click.ClickException("Only one file can come from standard input.")
    receipts = [_read_receipt(name) for name in receipt_files]
    try:
        with click.open_file(file, "rb") as stream:
            exported = match_file.read(stream)
    except OSError as error:
        raise click.ClickException(_plain(f"Can't read {file}: {error.strerror}.")) from None
    except match_file.BadMatchFile as error:
        raise click.ClickException(_plain(str(error))) from None
    try:
        verified = verification.verify(exported, seed_hash, setup_hash=setup_hash, receipts=receipts)
    except match_file.BadMatchFile as error:
        if isinstance(error, match_file.Uncheckable):
            verdict = "The check couldn't be made, which doesn't show that the file was changed."
        elif isinstance(error, verification.AgainstRules):
            verdict = (
                "Either the file has been changed or damaged, "
                "or the game's rules have changed since the match with no new rules version."
            )
        else:
            verdict = "The file isn't a true record of the match: it has been changed or damaged."
            verdict += " Or else the hash that you gave is another match's." * (
                bool(seed_hash or setup_hash) and error.line == exported.header_line
            )
        raise click.ClickException(f"{_plain(str(error))}\nNot verified. {verdict}") from None

    header = exported.header
    findings = findings_of(header, verified, seed_hash=bool(seed_hash), setup_hash=bool(setup_hash))
    if as_json:
        facts = {
            "game": header.setup.game,
            "entries": verified.entries,
            "moves": verified.moves,
            "seed_hash": header.setup.seed_hash,
            "seed_hash_given": seed_hash is not None,
            "setup_hash": header.terms.hash,
            "setup_hash_given": setup_hash is not None,
            "result": verified.report,
            "ruling": header.ruling,
            "receipts": [msgspec.structs.asdict(each) | {"whole": each.is_whole} for each in verified.seats],
            "shown": findings.shown,
            "not_shown": findings.not_shown,
        }
        click.echo(msgspec.json.encode(facts))
    else:
        _report(header, verified, findings)


def _read_receipt(name: str) -> receipt.Receipt:
    try:
        with click.open_file(name, "rb") as stream:
            return receipt.read(stream.read(receipt.RECEIPT_BYTES_MAX + 1))
    except OSError as error:
        raise click.ClickException(_plain(f"Can't read {name}: {error.strerror}.")) from None
    except receipt.BadReceipt as error:
        raise click.ClickException(_plain(f"Can't use {name} as a receipt. {error}")) from None


def _report(header: match_file.FileHeader, verified: verification.Verified, findings: Findings) -> None:
    names = names_in(header)
    verdict = "Verified" if all(each.is_whole for each in verified.seats) else "Verified in part"
    lines = [
        f"{verdict}: {verified.title}, {verified.moves} moves.",
        f"How it ended: {results.summary(verified.report, names)}",
        *results.rows(verified.report, names),
    ]
    click.echo("\n".join(map(_plain, lines)))
    for heading, sentences in (("Shown:", findings.shown), ("Not shown:", findings.not_shown)):
        click.echo(f"\n{heading}")
        for sentence in sentences:
            say_item(_plain(sentence))


def _plain(line: str) -> str:
    """A file's text mustn't act on the terminal."""
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in line[:LINE_CHARS_MAX])
