"""What the whole truth is worth to a rival: `python -m tests.games.hubble.clairvoyant SEATS MATCHES`."""

from functools import lru_cache

import click

from farside.games.hubble.moves import PickFirstStep
from farside.games.hubble.outlook import USUAL_RATE, outlook
from farside.games.hubble.pieces import DECKS
from farside.games.hubble.planning import Planner
from farside.games.hubble.routes import routes_of
from farside.games.hubble.sliders import FULL, Sliders, after_card
from farside.games.hubble.state import seats_in_play, with_characters
from farside.games.hubble.upkeep import Forecast
from farside.games.kit import Dice, replace
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.lab.summary import wilson
from farside.games.referee import Match, set_up
from farside.games.registry import rulebook

TURNS_MAX = 8


@lru_cache(8)
def deck_order(seed, deck, draws, discards, length):
    """A draw is rolled from the cards that are left, whoever makes it, so the deck's dice fix its order."""
    dice, numbers, order = Dice(seed, deck, {deck: draws}), range(len(DECKS[deck])), []
    left = [number for number in numbers if number not in discards]
    for _ in range(length):
        left = left or list(numbers)
        left.remove(number := dice.pick(left))
        order.append(DECKS[deck][number])
    return order


class Clairvoyant(Planner):
    """The expert's planner, given every face-down tile and the order of both decks, but no die roll."""

    def __init__(self, match):
        self.match = match

    def choose(self, turn):
        if picks := [move for move in turn.offers if isinstance(move, PickFirstStep)]:
            promise = outlook(self.whole_map(), TURNS_MAX)
            return max(picks, key=lambda move: promise[move.dot])
        return super().choose(turn)

    def whole_map(self):
        truth = self.match.truth
        return routes_of(replace(truth, turned=tuple(range(truth.hexes))))

    def routes(self, view):
        # Entering the last tile ends the match, so nothing on it can be reached.
        return routes_of(view) if view.hexes - len(view.turned) == 1 else self.whole_map()

    def to_come(self, view, deck):
        position, length = self.match.position, (TURNS_MAX + 1) * len(view.played)
        return deck_order(position.seed, deck, position.draws.get(deck, 0), view.discards[deck], length)

    def own_events(self, view):
        """Every seat draws one in each round, so the seat knows its own from its next turn on."""
        flying = len(seats_in_play(view))
        return self.to_come(view, "event")[flying - 1 :: flying]

    def needed(self, view, seat):
        """The next discovery is certain. After it, the rivals are taken to draw as often as the seat."""
        sliders, privatised = (
            Sliders(science=with_characters(view, seat).science),
            view.telescopes[seat].privatised,
        )
        discoveries, events = (
            self.to_come(view, "discovery")[:: len(seats_in_play(view))],
            self.own_events(view),
        )
        for found, discovery in enumerate(discoveries, 1):
            sliders = after_card(sliders, discovery, privatised=privatised)
            if sliders.science == FULL:
                break
            for event in events[round((found - 1) / USUAL_RATE) : round(found / USUAL_RATE)]:
                sliders = after_card(sliders, event, privatised=privatised)
        return found

    def turns(self, view, seat):
        return max(1, min(TURNS_MAX, round(1.5 * self.needed(view, seat)) - 1))

    def forecast(self, view, seat):
        events, discoveries, forecast = self.own_events(view), self.to_come(view, "discovery"), None
        for turn in reversed(range(self.turns(view, seat) + 1)):
            forecast = Forecast([events[turn]], discoveries[: (turn + 1) * len(view.played)], forecast)
        return forecast


def has_won(seats, seed, index):
    """Of a ranked match against `sensible`, dealt as by `farside train --strengths`. None for a tie."""
    rules, seat = rulebook("hubble"), index % seats
    setup = set_up(rules, seats, derived_seed(seed, index, "match"), rules.presets["ranked"].options)
    match = Match.blank(rules, setup)
    bots = [Clairvoyant(match) if each == seat else rules.bots["sensible"]() for each in range(seats)]
    for _ in play_out(match, bots, derived_seed(seed, index, "bots")):
        pass
    ranks = match.result.ranks
    return ranks[seat] == 1 if ranks.count(1) == 1 else None


@click.command()
@click.argument("seats", type=click.IntRange(2, 6))
@click.argument("matches", type=click.IntRange(10))
@click.option("--seed", default="0")
@click.option("--first", default=0, help="The number of the first match, to go on with an earlier run.")
def report(seats, matches, seed, first):
    results = [has_won(seats, f"strength/{seed}", index) for index in range(first, first + matches)]
    wins, decided = results.count(True), matches - results.count(None)
    rate = wilson(wins, decided)
    click.echo(
        f"{wins:,} of {decided:,} decided matches: {rate.rate:.1%} ({rate.low:.1%} to {rate.high:.1%})"
    )


if __name__ == "__main__":
    report()
