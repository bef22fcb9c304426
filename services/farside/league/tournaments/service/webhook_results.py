"""What a webhook about a table says of the table's matches."""

from typing import Any

from farside.league.players.directory import Players
from farside.league.tournaments.machine.state import Effect, State
from farside.outcomes.names import with_names
from farside.runtime import proto_json
from farside.runtime.process import now_ms
from farside.store import matches, outcomes
from farside.store.connection import Store
from farside.text import isolated
from farside.v1 import table_pb2


async def match_results(store: Store, players: Players, state: State, effect: Effect) -> list[dict[str, Any]]:
    if effect.topic != "result" or not 0 < effect.round <= len(state.rounds):
        return []
    tables = state.round(effect.round).tables[effect.table - 1 : effect.table]
    found = await matches.describe(store, [each.match_id for table in tables for each in table.matches])
    told = []
    for match in filter(None, found):
        if result := await _public_result(store, match):
            await players.fill_in(match.players)
            names = [isolated(player.name) for player in match.players]
            text = with_names(f"{result.headline}. {result.reason}", names)
            seats, plain = list(map(proto_json.to_plain, match.players)), proto_json.to_plain(result)
            told.append({"match_id": match.match_id, "players": seats, "result": plain, "text": text})
    return told


async def _public_result(store: Store, match: table_pb2.Match) -> table_pb2.Result | None:
    """While the play is still kept from the public, a ruling is told with nothing of how the match went."""
    if match.HasField("result") and not match.closed and now_ms() >= match.finished_ms + match.delay_s * 1000:
        return match.result
    rulings = await store.call(*outcomes.read_rulings(match.match_id))
    seats = len(match.players)
    untold = table_pb2.Result(ranks=[1] * seats, scores=[0] * seats, outcomes=[""] * seats)
    ruled = outcomes.shown(untold, rulings)
    return ruled if ruled.cause else None
