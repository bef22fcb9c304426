"""Tiny games, each of which asks something different of the referee."""

from farside.games.kit import (
    BadOptions,
    Cells,
    Data,
    Game,
    Offer,
    OneOf,
    Result,
    Tagged,
    Text,
    private,
    public,
    put,
    quote,
    ranks_by,
    replace,
    sealed,
    who,
)
from farside.games.referee import Match, Rulebook, set_up

SEED = bytes(range(32))


class RecordedMatch:
    """A started match that keeps its entries and fills in move numbers."""

    def __init__(self, game, seats=2, *, options=None, clock=None, seed=SEED):
        self.rules = Rulebook(game)
        self.setup = set_up(self.rules, seats, seed, options, clock)
        self.match = Match.blank(self.rules, self.setup)
        self.entries = [self.match.start()]

    def wait(self, until):
        expired = list(self.match.expire(until))
        self.entries += expired
        return expired

    def do(self, command, *arguments, at=0):
        self.wait(at)
        self.entries.append(getattr(self.match, command)(*arguments, at))
        return self.entries[-1]

    def play(self, seat, move, at=0):
        self.wait(at)
        return self.do("play", seat, self.match.position.numbers[seat], move, at=at)


# Auction: everyone bids at once, and anyone may hoard a coin at any time with nobody else noticing.


class AuctionOptions(Data, frozen=True):
    rounds: int = 3


class AuctionState(Data, frozen=True):
    rounds: int
    has_bid: tuple[bool, ...]
    bids: tuple[int, ...]
    coins: tuple[int, ...]
    points: tuple[int, ...]
    round: int = 1


class Bid(Tagged, frozen=True):
    amount: int


class Hoard(Tagged, frozen=True):
    pass


class BidMade(Tagged, frozen=True):
    seat: int


class BidWritten(Tagged, frozen=True):
    seat: int
    amount: int


class Hoarded(Tagged, frozen=True):
    seat: int
    coins: int


class Sold(Tagged, frozen=True):
    seat: int
    worth: int


class Auction(Game[AuctionOptions, AuctionState, Bid | Hoard, BidMade | BidWritten | Hoarded | Sold]):
    id = "auction"
    title = "Auction"
    min_players = 2
    max_players = 4

    def blank(self, options, seats):
        if options.rounds < 1:
            raise BadOptions("An auction needs a round.")
        zeros = (0,) * seats
        return AuctionState(options.rounds, (False,) * seats, zeros, zeros, zeros)

    def start(self, table):
        return iter(())

    def evolve(self, state, event):
        match event:
            case BidMade(seat):
                return replace(state, has_bid=put(state.has_bid, seat, True))
            case BidWritten(seat, amount):
                return replace(state, bids=put(state.bids, seat, amount))
            case Hoarded(seat, coins):
                return replace(state, coins=put(state.coins, seat, state.coins[seat] + coins))
            case Sold(seat, worth):
                points = put(state.points, seat, state.points[seat] + worth)
                return replace(state, points=points, has_bid=(False,) * len(points), round=state.round + 1)

    def offer(self, view, seat):
        return [Hoard()] if view.has_bid[seat] else [Offer(Bid, amount=OneOf((0, 1, 2))), Hoard()]

    def default(self, view, seat, dice):
        return Bid(0)

    def decide(self, table, seat, move):
        if move == Hoard():
            yield private(seat, Hoarded(seat, table.dice(f"coins/{seat}").roll()))
            return
        yield private(seat, BidWritten(seat, move.amount))
        yield public(BidMade(seat))
        if all(table.truth.has_bid):
            bids = table.truth.bids
            yield public(Sold(bids.index(max(bids)), table.dice("lot").roll()))

    def waiting_for(self, public):
        return {seat: f"round {public.round}" for seat, done in enumerate(public.has_bid) if not done}

    def is_over(self, truth):
        return truth.round > truth.rounds

    def standing(self, truth):
        return Result(ranks_by(truth.points), truth.points)

    def knows(self, truth, viewer):
        own = (truth.bids[viewer], truth.coins[viewer]) if viewer >= 0 else None
        return truth.round, truth.has_bid, truth.points, own


# Fuse: real time. Seats shout until a fuse of hidden length burns down, and rest after each shout.

REST_MS = 1_000


class NoOptions(Data, frozen=True):
    pass


class FuseState(Data, frozen=True):
    shouts: tuple[int, ...]
    resting: tuple[bool, ...]
    fuse_ms: int | None = None
    burnt: bool = False


class Shout(Tagged, frozen=True):
    words: str


class Lit(Tagged, frozen=True):
    ms: int


class Shouted(Tagged, frozen=True):
    seat: int
    words: str


class Rested(Tagged, frozen=True):
    seat: int


class Burnt(Tagged, frozen=True):
    pass


class Fuse(Game[NoOptions, FuseState, Shout, Lit | Shouted | Rested | Burnt]):
    id = "fuse"
    title = "Fuse"
    min_players = 2
    max_players = 4
    real_time = True

    def blank(self, options, seats):
        return FuseState((0,) * seats, (False,) * seats)

    def start(self, table):
        yield sealed(Lit(30_000 + table.dice("fuse").below(10_000)))

    def evolve(self, state, event):
        match event:
            case Lit(ms):
                return replace(state, fuse_ms=ms)
            case Shouted(seat):
                shouts = put(state.shouts, seat, state.shouts[seat] + 1)
                return replace(state, shouts=shouts, resting=put(state.resting, seat, True))
            case Rested(seat):
                return replace(state, resting=put(state.resting, seat, False))
            case Burnt():
                return replace(state, burnt=True)

    def offer(self, view, seat):
        return [] if view.resting[seat] else [Offer(Shout, words=Text(20, ("Help!",)))]

    def decide(self, table, seat, move):
        yield public(Shouted(seat, move.words))

    def timers(self, state):
        rests = {f"rest/{seat}": REST_MS for seat, resting in enumerate(state.resting) if resting}
        return rests | ({"fuse": state.fuse_ms} if state.fuse_ms else {})

    def fire(self, table, timer):
        yield public(Burnt() if timer == "fuse" else Rested(int(timer.removeprefix("rest/"))))

    def waiting_for(self, public):
        return {}

    def is_over(self, truth):
        return truth.burnt

    def standing(self, truth):
        return Result(ranks_by(truth.shouts), truth.shouts)

    def knows(self, truth, viewer):
        return truth.shouts, truth.resting, truth.burnt

    def sentence(self, event):
        return f"{who(event.seat)}: {quote(event.words)}" if isinstance(event, Shouted) else None


# Dig: turn by turn, and each turn in two steps: a row in secret, and then a cell of that row in the open.

WIDTH = 3


class DigOptions(Data, frozen=True):
    together: bool = False


class DigState(Data, frozen=True):
    together: bool
    dug: tuple[int, ...]
    ground: str = "1" * WIDTH * WIDTH
    turn: int = 0
    row: int | None = None


class Aim(Tagged, frozen=True):
    row: int


class DigAt(Tagged, frozen=True):
    cell: int


class Aimed(Tagged, frozen=True):
    row: int


class Dug(Tagged, frozen=True):
    seat: int
    cell: int


class Dig(Game[DigOptions, DigState, Aim | DigAt, Aimed | Dug]):
    id = "dig"
    title = "Dig"
    min_players = 1
    max_players = 3

    def blank(self, options, seats):
        return DigState(options.together, (0,) * seats)

    def start(self, table):
        return iter(())

    def evolve(self, state, event):
        if isinstance(event, Aimed):
            return replace(state, row=event.row)
        return replace(
            state,
            ground=f"{state.ground[: event.cell]}0{state.ground[event.cell + 1 :]}",
            dug=put(state.dug, event.seat, state.dug[event.seat] + 1),
            turn=(event.seat + 1) % len(state.dug),
            row=None,
        )

    def offer(self, view, seat):
        if seat != view.turn:
            return []
        if view.row is None:
            rows = sorted({cell // WIDTH for cell in Cells(view.ground).values()})
            return [Offer(Aim, row=OneOf(tuple(rows)))]
        mask = "".join(mark if cell // WIDTH == view.row else "0" for cell, mark in enumerate(view.ground))
        return [Offer(DigAt, cell=Cells(mask, WIDTH))]

    def decide(self, table, seat, move):
        yield private(seat, Aimed(move.row)) if isinstance(move, Aim) else public(Dug(seat, move.cell))

    def waiting_for(self, public):
        return {public.turn: f"dig {sum(public.dug)}"}

    def is_over(self, truth):
        return "1" not in truth.ground

    def is_cooperative(self, options):
        return options.together

    def standing(self, truth):
        if truth.together:
            return Result((1,) * len(truth.dug), truth.dug, won=self.is_over(truth))
        return Result(ranks_by(truth.dug), truth.dug)

    def knows(self, truth, viewer):
        return truth.ground, truth.dug, truth.row if viewer == truth.turn else None
