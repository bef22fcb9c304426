"""`farside event`: tournaments and leagues, for entrants and directors."""

from types import ModuleType

import click

from farside.cli.event import desk, entrants, pairs, participants, past_players, reporting, settings, teams


def _commands_in(*modules: ModuleType) -> list[click.Command]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, click.Command)]


_SECTIONS = {
    "For everyone": [*_commands_in(entrants, reporting), teams.teams, teams.team, pairs.partner],
    "For directors": [
        *_commands_in(settings, participants, past_players, desk),
        pairs.set_partner,
        teams.set_team,
        teams.rename_team,
        teams.remove_team,
    ],
}


class _Sectioned(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(command.name or "", command.get_short_help_str(64)) for command in commands]
                )


@click.group(cls=_Sectioned, commands=[command for commands in _SECTIONS.values() for command in commands])
def event() -> None:
    """Enter, follow and run tournaments and leagues."""
