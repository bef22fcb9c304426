"""`farside event`: tournaments and leagues, for entrants and directors."""

import click

from farside.cli.event import desk, entrants, participants, settings

_SECTIONS = {
    "For everyone": entrants.COMMANDS,
    "For directors": [*settings.COMMANDS, *participants.COMMANDS, *desk.COMMANDS],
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
