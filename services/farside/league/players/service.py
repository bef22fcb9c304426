"""PlayerService, put together from its three groups of calls."""

from farside.league.context import League
from farside.league.players.accounts import Accounts
from farside.league.players.deletion import Deletion
from farside.league.players.moderation import Moderation
from farside.league.relay import Handler


def install(league: League) -> dict[str, Handler]:
    accounts = Accounts(league)
    deletion = Deletion(league, accounts)
    league.every(1.0, deletion.erase_traces, "erase deleted players' traces")
    return accounts.handlers() | Moderation(league).handlers() | {"DeletePlayer": deletion.delete}
