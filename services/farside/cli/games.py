"""`farside games`: what is installed."""

from typing import Any

import click
import msgspec

from farside.games.referee import Rulebook
from farside.games.registry import UnknownGame, game_ids, rulebook


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
def games(as_json: bool) -> None:
    """List the installed games, with their options and bots."""
    installed = []
    for game_id in game_ids():
        try:
            installed.append(rulebook(game_id))
        except UnknownGame as error:  # One broken package mustn't hide the others.
            click.echo(error, err=True)
    if as_json:
        click.echo(msgspec.json.encode([_facts(rules) for rules in installed]))
    else:
        click.echo("\n\n".join(_in_words(_facts(rules)) for rules in installed))


def _facts(rules: Rulebook) -> dict[str, Any]:
    game = rules.game
    return {
        "id": game.id,
        "title": game.title,
        "min_players": game.min_players,
        "max_players": game.max_players,
        "summary": game.summary,
        "credit": game.credit,
        "rules_version": game.version,
        "bots": list(rules.bots),
        "options": msgspec.to_builtins(rules.options_type()),
        "presets": {name: dict(preset.options) for name, preset in rules.presets.items()},
        "variants": [name for name, preset in rules.presets.items() if preset.variant],
    }


def _in_words(facts: dict[str, Any]) -> str:
    counts = " to ".join(map(str, sorted({facts["min_players"], facts["max_players"]})))
    options = " ".join(f"{name}={msgspec.json.encode(v).decode()}" for name, v in facts["options"].items())
    lines = [
        f"{facts['id']}: {facts['title']}, for {counts} {'player' if counts == '1' else 'players'}",
        facts["summary"],
        facts["credit"],
        f"Options: {options or 'none'}",
        f"Presets: {', '.join(facts['presets'])}",
        facts["variants"] and f"Variants, with their own ratings: {', '.join(facts['variants'])}",
        f"Bots: {', '.join(facts['bots'])}",
    ]
    return "\n  ".join(filter(None, lines))
