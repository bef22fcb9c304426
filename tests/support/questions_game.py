"""A game with every kind of open field and an out-of-turn move, to be installed as another package's."""

from farside.games.kit import (
    Cells,
    Data,
    Game,
    Offer,
    OneOf,
    Result,
    Tagged,
    Text,
    public,
    put,
    quote,
    ranks_by,
    replace,
    who,
)

CELLS = 12


class Options(Data, frozen=True):
    turns: int = 6


class State(Data, frozen=True):
    turns_left: int
    turn: int = 0
    mask: str = "1" * CELLS
    scores: tuple[int, ...] = (0, 0)


class Dig(Tagged, frozen=True):
    cell: int


class Bid(Tagged, frozen=True):
    amount: int


class Claim(Tagged, frozen=True):
    """Anyone may, at any time. It takes the lowest free cell."""

    cell: int


class Say(Tagged, frozen=True):
    words: str


Move = Dig | Bid | Claim | Say


class Did(Tagged, frozen=True):
    seat: int
    move: Move


class Questions(Game[Options, State, Move, Did]):
    id = "questions"
    title = "Questions"
    min_players = max_players = 2

    def blank(self, options, seats):
        return State(options.turns)

    def start(self, table):
        return iter(())

    def evolve(self, state, event):
        move = event.move
        if isinstance(move, Dig | Claim):
            state = replace(state, mask=f"{state.mask[: move.cell]}0{state.mask[move.cell + 1 :]}")
        if isinstance(move, Bid):
            state = replace(state, scores=put(state.scores, event.seat, move.amount))
        if isinstance(move, Dig | Bid):
            state = replace(state, turn=1 - state.turn, turns_left=state.turns_left - 1)
        return state

    def offer(self, view, seat):
        offers = [Offer(Say, words=Text(40, ("Hello", "Well played")))]
        if "1" in view.mask:
            offers.append(Claim(view.mask.index("1")))
            if seat == view.turn:
                offers.append(Offer(Dig, cell=Cells(view.mask, width=4)))
        if seat == view.turn:
            offers.append(Offer(Bid, amount=OneOf(tuple(range(10, 90, 10)))))
        return offers

    def decide(self, table, seat, move):
        yield public(Did(seat, move))

    def default(self, view, seat, dice):
        return Bid(10)

    def waiting_for(self, public):
        return {public.turn: str(public.turns_left)}

    def is_over(self, truth):
        return not truth.turns_left

    def standing(self, truth):
        return Result(ranks_by(truth.scores), truth.scores, notes=tuple(f"bid {s}" for s in truth.scores))

    def knows(self, truth, viewer):
        return truth

    def sentence(self, event):
        return f"{who(event.seat)} plays {quote(repr(event.move))}."

    def label(self, view, move):
        return quote(f"Play {move!r}")

    def picture(self, view, viewer):
        return f"Free cells: {view.mask}. {who(view.turn)} is to play."
