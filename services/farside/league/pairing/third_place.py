"""A knockout's match for third place, at tables of any size. The rest of the bracket doesn't depend on it."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from farside.league.pairing.model import Bracket, Sizes, Table

THIRD_PLACE = "Third place"
_WHY = "These players went out just before the final, so they play for third place."


def sharing_third(bracket: Bracket) -> list[str]:
    """Nobody shares it behind a final of three or more, which decides it."""
    return [player for player, place in bracket.places.items() if place == 3]


def before_third_place(bracket: Bracket, players: Sequence[str], sizes: Sizes) -> Bracket:
    """With the match still to come. `players` are those of `sharing_third` who can play it."""
    is_due = all(table.label == "Final" for table in bracket.tables)
    if is_due and len(players) == 1:
        unopposed = "Took third place, as nobody else was left to play for it."
        return _placed(bracket, {players[0]: unopposed}) if len(sharing_third(bracket)) > 1 else bracket
    if is_due and not sizes.fewest <= len(players) <= sizes.largest:
        return bracket
    table = [Table(tuple(players), _WHY, THIRD_PLACE)] * is_due
    others = _placed(bracket, dict.fromkeys(players, "")) if is_due else bracket
    return replace(
        bracket,
        tables=(*bracket.tables, *table),
        places={player: place for player, place in others.places.items() if player not in players},
        reasons={player: why for player, why in bracket.reasons.items() if player not in players},
        for_third=tuple(players),
    )


def after_third_place(bracket: Bracket, order: Sequence[str], forfeited: Collection[str]) -> Bracket:
    """`order` is the match's finishing order. If all forfeited it, nobody is third."""
    finishers = [player for player in order if player not in forfeited]
    reasons = {
        player: f"{'Lost' if at else 'Won'} the match for third place." for at, player in enumerate(finishers)
    }
    placed = _placed(bracket, reasons)
    absent = dict.fromkeys(forfeited, "Forfeited the match for third place.")
    return replace(placed, reasons=placed.reasons | absent)


def _placed(bracket: Bracket, reasons: dict[str, str]) -> Bracket:
    """These come third, fourth and so on. The others who shared third place share the next."""
    places = dict.fromkeys(sharing_third(bracket), 3 + max(1, len(reasons)))
    places |= {player: place for place, player in enumerate(reasons, 3)}
    return replace(bracket, places=bracket.places | places, reasons=bracket.reasons | reasons)
