"""PlayerService, put together from its groups of calls."""

from functools import partial

from farside.league.context import League
from farside.league.players import names
from farside.league.players.accounts import Accounts
from farside.league.players.blocking import Blocking
from farside.league.players.deletion import Deletion
from farside.league.players.holds import Holds
from farside.league.players.moderation import Moderation
from farside.league.players.renaming import Renaming
from farside.league.relay import Handler


def install(league: League) -> dict[str, Handler]:
    accounts = Accounts(league)
    deletion = Deletion(league, accounts)
    league.every(1.0, deletion.erase_traces, "erase deleted players' traces")
    league.every(10.0, deletion.scrub_disk, "take deleted players off the store's disk")
    for_admins = Moderation(league).handlers() | Holds(league).handlers()
    league.on_delete.append(partial(names.announce, league.store))
    return {
        **accounts.handlers(),
        **for_admins,
        **Blocking(league).handlers(),
        "DeletePlayer": deletion.delete,
        "RenamePlayer": Renaming(league).rename,
        "WatchNames": partial(names.watch, league),
    }
