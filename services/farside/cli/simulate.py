"""`farside simulate`: bots play a game offline."""

import click
import msgspec

from farside.cli.options import parse_options
from farside.games.kit import BadOptions
from farside.games.lab.simulation import MatchFailed, Summary, rotated, simulate_match, summarise
from farside.games.referee import Rulebook
from farside.games.referee.setup import read_options
from farside.games.registry import UnknownGame, rulebook


@click.command()
@click.argument("game")
@click.option("--players", type=int, help="Seats. By default one per bot named, or the game's fewest.")
@click.option("--matches", type=click.IntRange(min=1), default=100, help="How many matches to play.")
@click.option("--seed", default="0", help="The same arguments give the same matches on any machine.")
@click.option("--bots", default="random", metavar="A,B,...", help="A bot per seat, or one for all seats.")
@click.option("--rotate", is_flag=True, help="Move every bot on by one seat after each match.")
@click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE", help="A game option. Repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def simulate(
    game: str,
    players: int | None,
    matches: int,
    seed: str,
    bots: str,
    rotate: bool,
    pairs: tuple[str, ...],
    as_json: bool,
) -> None:
    """Play matches of GAME between bots, with no server."""
    options = parse_options(pairs)
    names = [name.strip() for name in bots.split(",")]
    try:
        rules = rulebook(game)
        if players is None:
            players = len(names) if len(names) > 1 else rules.game.min_players
        read_options(rules, players, options)
        seated = _seat_bots(rules, names, players)
        outcomes = (
            simulate_match(rules, options, rotated(seated, index if rotate else 0), seed, index)
            for index in range(matches)
        )
        summary = summarise(outcomes, seated)
    except (UnknownGame, BadOptions, MatchFailed) as error:
        raise click.ClickException(str(error)) from None
    click.echo(msgspec.json.encode(summary) if as_json else _in_words(rules, summary))


def _seat_bots(rules: Rulebook, names: list[str], players: int) -> list[str]:
    for name in names:
        if name not in rules.bots:
            known = ", ".join(rules.bots)
            raise click.ClickException(f"{rules.game.title} has no bot {name[:40]!r}. It has: {known}.")
    if len(names) not in (1, players):
        raise click.ClickException(f"--bots names {len(names)} bots, but there are {players} players.")
    return names * (players // len(names))


def _in_words(rules: Rulebook, summary: Summary) -> str:
    def share(count: int) -> str:
        return f"{count} ({count / summary.matches:.1%})"

    rows = {
        "Matches finished": str(summary.finished),
        "At the round limit": share(summary.hit_limit),
        "Moves": f"{summary.moves} ({summary.moves / summary.matches:.0f} a match)",
        **{f"Wins from seat {seat}": share(count) for seat, count in enumerate(summary.wins)},
        **{f"Wins by {bot}": share(count) for bot, count in summary.wins_by_bot.items()},
        "No sole winner": share(summary.matches - sum(summary.wins)),
        "Digest": summary.digest,
    }
    width = max(map(len, rows))
    return "\n".join([rules.game.title, *(f"  {name:{width}}  {value}" for name, value in rows.items())])
