"""A sensible bot: each scout makes for the prize that pays best for the turns that it takes to get there."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf

from farside.games.kit import Bot, Offer, Turn
from farside.games.star_charts import markers as k
from farside.games.star_charts import moves as m
from farside.games.star_charts.hexes import Cell, Region
from farside.games.star_charts.prospects import FIGHT_COST, Prize, Prospects, fate_if_flipped
from farside.games.star_charts.state import SCOUT_COST, Scout, State, is_private, map_of, scout_of

NOVICE_SLIPS = (1, 3)
NOVICE_IDEAS = 6
TECHNOLOGY_PAYS_IN_ROUNDS = 3
TURNS_PLANNED_MAX = 4
SHARE_A_TURN_LATER = 0.45
SHARE_IF_ANOTHER_IS_NEAR = 0.5
TRAPS = k.BLACK_HOLE + k.DOOMSDAY_MACHINE + k.SUPERNOVA

Plan = tuple[float, Region, int]
"""What a prize is worth to one scout, where it lies, and in how many turns after this one it is reached."""


def region_of(offer: Offer[m.Move]) -> Region:
    return int(offer.fields["cell"].mask, 2)


class Navigator:
    """Gives one seat's orders."""

    def __init__(self, turn: Turn[State, m.Move], prospects: type[Prospects] = Prospects) -> None:
        self.view = view = turn.view
        self.seat, self.offers, self.dice, self.prospects = turn.seat, turn.offers, turn.dice, prospects
        self.space, self.empire = map_of(view), view.empires[turn.seat]
        self.rounds_left = view.options.rounds - view.round

    def orders(self) -> Iterator[m.Move]:
        """The good answers to the next question of the turn, the best first. One may come twice."""
        view = self.view
        if view.ballot:
            keep = self._is_on_our_side(view.ballot.cell)
            return iter((m.Vote(keep), m.Vote(not keep)))
        if view.astray:
            return self._pushes()
        if view.looking_at is not None:
            return iter((m.Leave(), m.Reveal()) if self.hides(view.looking_at) else (m.Reveal(), m.Leave()))
        if simple := self.purchases() or self.hooks():
            return iter(simple)
        return self._scouting()

    def _is_on_our_side(self, cell: Cell) -> bool:
        return self.space.from_home[self.seat][cell] == min(steps[cell] for steps in self.space.from_home)

    def _pushes(self) -> Iterator[m.Move]:
        victim, known = self.view.turn, self.prospects(self.view, self.seat)
        prizes = known.holding[k.PLANET] | known.holding[k.MINERALS] | known.holding[k.SPACE_WRECK]

        def harm(push: m.Push) -> tuple[bool, bool, int]:
            bit = self.space.bits[push.cell]
            deadly = bit & (known.deadly | known.holding[k.DOOMSDAY_MACHINE])
            return bool(deadly), not bit & prizes, self.space.from_home[victim][push.cell]

        pushes = self.dice.shuffled(move for move in self.offers if isinstance(move, m.Push))
        return iter(sorted(pushes, key=harm, reverse=True))

    def hides(self, cell: Cell) -> bool:
        """Whether to leave a marker face down: a trap for a rival, or cargo that a rival would get first."""
        view, marker = self.view, self.view.seen[self.seat][cell]
        if is_private(view) or view.terrain[cell]:
            return False
        fate, theirs = fate_if_flipped(view, cell, marker), not self._is_on_our_side(cell)
        if marker in k.CARGO_POINTS:
            return theirs or self.space.from_home[self.seat][cell] > self.rounds_left
        return theirs if fate == "strikes" else marker in TRAPS and fate == "stays"

    def purchases(self) -> list[m.Move]:
        """Credits score nothing, so they are kept only to save for the technology."""
        if self.empire.credits < SCOUT_COST:
            return []
        wanted = not self.empire.technology and self.rounds_left >= TECHNOLOGY_PAYS_IN_ROUNDS
        wishes: list[m.Move] = [m.BuyScout(), m.BuyTechnology()]
        if wanted and self.empire.scouts:
            wishes.reverse()
        whole = [move for move in self.offers if type(move) is not Offer]
        return [wish for wish in wishes if wish in whole] if wishes[0] in whole else []

    def hooks(self) -> list[m.Move]:
        """For scouts that have flown. The others may have something better to do."""
        hooks = [move for move in self.offers if type(move) is m.Hook and move.scout in self.view.moved]
        return [hook for hook in reversed(hooks) if self.gets_home(hook)]

    def gets_home(self, hook: m.Hook) -> bool:
        cell = scout_of(self.view, self.seat, hook.scout).cell
        return self.space.from_home[self.seat][cell] <= self.rounds_left

    def _scouting(self) -> Iterator[m.Move]:
        """All look before any flies, so that each flight is chosen with the most knowledge."""
        if len(self.offers) == 1:
            return iter((m.EndTurn(),))
        known = self.prospects(self.view, self.seat)
        choices = [each for each in self.offers if type(each) is Offer]
        for look in choices:
            if look.move is m.Look and (unseen := region_of(look) & ~known.seen):
                return (m.Look(look.fields["scout"], cell) for cell in self._sights(known, unseen))
        return self.flights(known, [flight for flight in choices if flight.move is m.Fly])

    def flights(self, known: Prospects, flights: list[Offer[m.Move]]) -> Iterator[m.Move]:
        prizes = [prize for prize in known.prizes() if prize[1]]
        for flight in flights:
            orders = self._flights(known, prizes, flight)
            if best := next(orders, None):
                yield best
                yield from filter(None, orders)
                return
        yield m.EndTurn()

    def _sights(self, known: Prospects, unseen: Region) -> Iterator[Cell]:
        holding, near = known.holding, self.space.within[3][self.view.home_worlds[self.seat]]
        wishes = (holding[k.PLANET], holding[k.SPACE_WRECK], known.unexplored, near)
        while unseen:
            cell = self._pick(unseen, wishes)
            yield cell
            unseen ^= self.space.bits[cell]

    def _pick(self, cells: Region, wishes: Sequence[Region]) -> Cell:
        """Ties fall by lot, because any fixed order would favour some corners of the map."""
        for wish in wishes:
            cells = cells & wish or cells
        if not cells & cells - 1:
            return self.space.size - cells.bit_length()
        return self.dice.pick([*self.space.cells_in(cells)])

    def _flights(
        self, known: Prospects, prizes: list[Prize], flight: Offer[m.Move]
    ) -> Iterator[m.Move | None]:
        """The first moves of each of the scout's plans, the best first. None is to stay."""
        scout = scout_of(self.view, self.seat, flight.fields["scout"])
        ranges = self._ranges(known, scout, region_of(flight))
        others = 0
        for other in self.empire.scouts:
            if other is not scout and not other.cargo:
                others |= self.space.within[2][other.cell]
        if scout.cargo:
            prizes = self._prizes_in_tow(known, scout)
        for _, goal, turns in sorted(self._plans(known, prizes, ranges, others), reverse=True):
            for earlier in reversed(ranges[:turns]):
                goal = self._a_turn_before(known, scout, goal) & earlier & ~known.hostile
            on_the_way = [region for _, region, _ in prizes] if turns else ()
            wishes = (*on_the_way, known.chart.charted, ~others)
            cell = self._pick(goal, wishes)
            yield self._order(scout, cell)
            if rest := goal & ~self.space.bits[cell]:
                yield self._order(scout, self._pick(rest, wishes))

    def _order(self, scout: Scout, cell: Cell) -> m.Move | None:
        return m.Fly(scout.number, cell) if cell != scout.cell else self.hook(scout)

    def hook(self, scout: Scout) -> m.Move | None:
        hooks = (m.Hook(scout.number, cargo) for cargo in reversed(k.CARGO_POINTS))
        return next((hook for hook in hooks if hook in self.offers and self.gets_home(hook)), None)

    def _ranges(self, known: Prospects, scout: Scout, reach: Region) -> list[Region]:
        """Where the scout can be after this turn, after the next, and so on, going round what is deadly."""
        chart, home = known.chart, self.space.bits[self.view.home_worlds[self.seat]]
        safe = ~(chart.closed | known.deadly)
        clear = chart.clear & safe
        passable, quiet = clear & ~chart.halting, ~known.hostile
        ranges = [last := reach & safe | self.space.bits[scout.cell]]
        for _ in range(self.rounds_left if scout.cargo else min(self.rounds_left, TURNS_PLANNED_MAX - 1)):
            if scout.cargo and last & home:
                break
            last = chart.spread(last & quiet) & safe
            if not scout.cargo:
                last |= chart.spread(last & passable) & clear
            ranges.append(last)
        return ranges

    def _a_turn_before(self, known: Prospects, scout: Scout, goal: Region) -> Region:
        chart = known.chart
        near = chart.spread(goal)
        if scout.cargo:
            return near
        passable = chart.clear & ~(chart.closed | chart.halting | known.deadly)
        return near | chart.spread(chart.spread(goal & chart.clear) & passable)

    def _prizes_in_tow(self, known: Prospects, scout: Scout) -> list[Prize]:
        """Home comes first, unless it is too late to get there or a last move can take a planet."""
        home = self.space.bits[self.view.home_worlds[self.seat]]
        worth = k.CARGO_POINTS[scout.cargo] if not self.rounds_left else inf
        return [(worth, home, 0), *known.planets()]

    def _plans(
        self, known: Prospects, prizes: list[Prize], ranges: list[Region], others: Region
    ) -> Iterator[Plan]:
        hostile, fight = known.hostile, FIGHT_COST * known.future
        for worth, region, turns_after in prizes:
            share = 1.0
            for turns, cells in enumerate(ranges):
                if goal := region & cells:
                    if turns + turns_after > self.rounds_left:
                        break
                    if turns:
                        share *= 1 if goal & ~others else SHARE_IF_ANOTHER_IS_NEAR
                        goal = goal & ~others or goal
                    if calm := goal & ~hostile:
                        yield worth * share, calm, turns
                    elif worth > fight:
                        yield (worth - fight) * share, goal, turns
                    break
                share *= SHARE_A_TURN_LATER


class SensibleBot(Bot[State, m.Move]):
    navigator = Navigator
    prospects = Prospects

    def choose(self, turn: Turn[State, m.Move]) -> m.Move:
        return next(self.navigator(turn, self.prospects).orders())


class NoviceNavigator(Navigator):
    def purchases(self) -> list[m.Move]:
        """It never saves for the technology, so it explores without looking first."""
        return [move for move in self.offers if type(move) is m.BuyScout]


class NoviceBot(SensibleBot):
    """Its slips are among `sensible`'s own ideas, since the expert's candidates would make it stronger."""

    def choose(self, turn: Turn[State, m.Move]) -> m.Move:
        ideas = NOVICE_IDEAS if turn.dice.chance(*NOVICE_SLIPS) else 1
        return turn.dice.pick([*islice(NoviceNavigator(turn).orders(), ideas)])
