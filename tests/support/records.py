"""Each game's kept match and golden playthrough. To write them: `python -m tests.support.records GAME`.

A kept match is a promise to old exports, so it is written once for each rules version. Its golden file
retells it. Only the newest version's is written here, and a released one is never remade.
"""

from collections import defaultdict
from pathlib import Path

import click

from farside.cli.options import parse_options
from farside.games import match_file
from farside.games.kit import PUBLIC, with_names
from farside.games.kit.data import kind_of
from farside.games.kit.offers import move_type
from farside.games.lab.playout import play_out
from farside.games.lab.replaying import replayed
from farside.games.referee import Match, frame_of, set_up
from farside.games.referee.entry import bit
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook

RECORDS = Path(__file__).parents[1] / "games" / "records"
SEEDS_TRIED = 12


def kept_match(game, version):
    return RECORDS / f"{game}.v{version}.jsonl"


def read_match(path):
    with path.open("rb") as stream:
        return match_file.read(stream)


def retold(file):
    """What each seat and a spectator saw, entry by entry, with their boards half-way and at the end."""
    setup = file.header.setup
    names = {seat: f"Seat {seat}" for seat in range(setup.seats)} | {PUBLIC: "Spectator"}
    lines = [f"{setup.game}, rules version {setup.rules_version}, options {to_json(setup.options).decode()}"]
    halfway = sum(1 for _ in file.entries()) // 2
    for index, (entry, match) in enumerate(replayed(file)):
        what = to_json(entry.move).decode() if entry.move is not None else entry.timer
        lines += ["", " ".join(filter(None, [f"{entry.at} ms:", names.get(entry.seat), entry.command, what]))]
        seen = defaultdict(list)
        for viewer, name in names.items():
            seen[_news(match, viewer, entry)].append(name)
            if index == halfway or entry.result:
                seen[tuple(match.game.picture(match.position.views[viewer], viewer).splitlines())].append(
                    name
                )
        for news, viewers in seen.items():
            lines += [f"  {', '.join(viewers)}:", *(f"    {with_names(n, [*names.values()])}" for n in news)]
    lines += ["", f"Result: {to_json(match.result).decode()}"]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _news(match, viewer, entry):
    if not entry.told & bit(viewer):
        return ("(nothing)",)
    frame = frame_of(match, viewer, [entry])
    events = [to_json(event).decode().replace("{", "{{").replace("}", "}}") for event in frame.events]
    kinds = ", ".join(dict.fromkeys(kind_of(move_type(offer)) for offer in frame.offers))
    return (*frame.log, *events, *([f"may: {kinds}"] if kinds else []))


def _telling_match(rules, seats, options):
    """Of a few matches between the game's own bots, the shortest with the most kinds of event."""
    matches = []
    for number in range(SEEDS_TRIED):
        setup = set_up(rules, seats, number.to_bytes(32), options)
        bots = [rules.bots.get("sensible", rules.bots["random"])() for _ in range(seats)]
        entries = list(play_out(Match.blank(rules, setup), bots, b"bots %d" % number))
        kinds = {type(told.event) for entry in entries for told in entry.events}
        matches.append((-len(kinds), len(entries), match_file.write(setup, entries)))
    return min(matches)[2]


@click.command()
@click.argument("game")
@click.option("--players", type=int, help="By default two, or as near as the game allows.")
@click.option("--option", "pairs", multiple=True, metavar="NAME=VALUE")
@click.option("--replace", is_flag=True, help="Play the kept match anew. Only for a version never released.")
def write(game, players, pairs, replace):
    rules = rulebook(game)
    kept = kept_match(game, rules.game.version)
    if replace or not kept.exists():
        seats = players or min(max(2, rules.game.min_players), rules.game.max_players)
        kept.write_bytes(_telling_match(rules, seats, parse_options(pairs)))
        click.echo(f"Wrote {kept}")
    golden = kept.with_suffix(".txt")
    golden.write_text(retold(read_match(kept)), encoding="utf-8")
    click.echo(f"Wrote {golden}")


if __name__ == "__main__":
    write()
