"""What a game implements. Every method is pure: no time, no I/O, no randomness but the dice handed in."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import msgspec

from farside.games.kit.audience import Told, Viewer
from farside.games.kit.bot import Bot
from farside.games.kit.data import Data, Millis, Seat, Tagged, kind_of
from farside.games.kit.dice import Dice
from farside.games.kit.offers import Offer, random_move
from farside.games.kit.options import Preset
from farside.games.kit.result import Finale, Result
from farside.games.kit.secrecy import Secrecy
from farside.games.kit.sentences import quote
from farside.games.kit.tutorial import Tutorial
from farside.games.kit.twins import Twins

Prompt = str
"""Names one decision, such as "round 3, action 2". A new prompt restarts the seat's clock."""
Timer = str

Options = TypeVar("Options", bound=Data)
State = TypeVar("State", bound=Data)
Move = TypeVar("Move", bound=Tagged)
Event = TypeVar("Event", bound=Tagged)
State_co = TypeVar("State_co", covariant=True)


class BadOptions(Exception):
    """No match can be played with these options. The message goes to whoever asked for it."""

    option = ""
    """The option that a form shows the message beside. Dots lead inside it, as in "decks.0.name"."""

    def __init__(self, *message: object, option: str = "") -> None:
        super().__init__(*message)
        self.option = option


class Table(Protocol[State_co]):
    @property
    def truth(self) -> State_co:
        """The whole state. It takes in each event as it is yielded, so read it again after a yield."""

    def dice(self, purpose: str) -> Dice:
        """Give each secret its own purpose, so that one secret's draws shift no other roll."""


class Game(ABC, Generic[Options, State, Move, Event]):
    """Subclass as `Game[Options, State, MoveA | MoveB, EventA | EventB]`: the types are read from there."""

    id: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    credit: ClassVar[str] = ""
    min_players: ClassVar[int]
    max_players: ClassVar[int]
    real_time: ClassVar[bool] = False
    """The game's own timers set the pace, so its matches take no clock."""
    versions: ClassVar[tuple[int, ...]] = (1,)
    """Every rules version that can still be played. New matches get the last."""
    bots: ClassVar[Mapping[str, type[Bot[Any, Any]]]] = {}
    """The game's own bots by name, usually "sensible". Every game also gets "random"."""
    presets: ClassVar[Mapping[str, Preset]] = {}
    """Sets of options by name, for the new-match form and `--preset`.

    Every game also gets "standard", and "ranked", which rated play starts from. It is empty unless set here.
    """
    trials: ClassVar[Sequence[Mapping[str, Any]]] = ({},)
    """Sets of options that `farside check` plays, each at every player count that allows it."""
    web: ClassVar[str] = ""
    """The folder, beside this class's module, that holds its board for the browser. See docs/boards.md."""
    tutorial: ClassVar[Tutorial | None] = None
    """The guided first match that the site offers to a newcomer. See docs/tutorials.md."""
    expert_steps: ClassVar[int] = 2000
    """About the most moves that the expert plays in imagined worlds to choose one. See docs/analysis.md."""
    expert_turns: ClassVar[int] = 5
    """How many turns, its own included, each playout lasts. With 0, only the move itself is played."""
    secrecy: ClassVar[Secrecy | None] = None
    """The rule book's secrets, and what each move reveals of them. See docs/writing-a-game.md."""

    def __init__(self, version: int | None = None) -> None:
        self.version = self.versions[-1] if version is None else version
        """The rules version of the match in hand. To change a released rule, branch on it."""

    @abstractmethod
    def blank(self, options: Options, seats: int) -> State:
        """The state before anything is dealt, which everyone knows. Raises BadOptions."""

    @abstractmethod
    def start(self, table: Table[State]) -> Iterator[Told[Event]]:
        """Deal and set up."""

    @abstractmethod
    def evolve(self, state: State, event: Event) -> State:
        """The state after an event. Over all events it gives the truth; over a viewer's, their view."""

    @abstractmethod
    def offer(self, view: State, seat: Seat) -> Sequence[Move | Offer[Move]]:
        """What the seat may do now, from its own view: whole moves, or offers with open fields."""

    @abstractmethod
    def decide(self, table: Table[State], seat: Seat, move: Move) -> Iterator[Told[Event]]:
        """What comes of an offered move. It can't refuse."""

    @abstractmethod
    def waiting_for(self, public: State) -> Mapping[Seat, Prompt]:
        """The seats that must move, from the public view. Keep a prompt the same until it is answered."""

    @abstractmethod
    def is_over(self, truth: State) -> bool: ...

    @abstractmethod
    def standing(self, truth: State) -> Result:
        """The ranks as they stand, at the end or at any moment. The kit puts resigners last."""

    @abstractmethod
    def knows(self, truth: State, viewer: Viewer) -> object:
        """What a seat or the public may know, in the rule book's terms. For the leak check only."""

    def finale(self, truth: State, result: Result) -> Finale:
        """What the final `result` leaves unsaid. The kit itself tells of resignations, clocks and rulings."""
        return Finale()

    def imagine(self, view: State, seat: Seat, dice: Dice) -> State:
        """A whole truth, drawn at random, that agrees with all that the seat knows.

        A game that defines it gets the expert bot, and analysis of its replays. See docs/analysis.md.
        """
        raise NotImplementedError

    def features(self, truth: State, seat: Seat) -> Mapping[str, float] | None:
        """Numbers that bear on the seat's chance to win, always under the same names.

        With None, `farside train` takes its own from the state.
        """
        return None

    def candidates(self, view: State, seat: Seat, dice: Dice) -> Sequence[Move] | None:
        """The few offered moves that are worth the expert's search, the likeliest first.

        With None, it searches a sample of all that is offered.
        """
        return None

    def twins(self) -> Iterable[Twins]:
        """Written pairs of worlds for the leak check, for the game's subtlest secrets."""
        return ()

    def default(self, view: State, seat: Seat, dice: Dice) -> Move:
        """A harmless move for a seat that is out of time. It is repeated until the prompt changes."""
        return random_move(self.offer(view, seat), dice)

    def moves_in_prompt(self, public: State) -> int:
        """How many moves' time a new prompt gets, where one prompt holds many moves."""
        return 1

    def why_not(self, view: State, seat: Seat, move: Move) -> str | None:
        """Why a move isn't offered, as plain text. The seat may have no offers. None gives a stock line."""
        return None

    def resign(self, table: Table[State], seat: Seat) -> Iterator[Told[Event]]:
        """Take a seat out of play. If it is still awaited afterwards, the kit plays its defaults."""
        return iter(())

    def end_early(self, table: Table[State]) -> Iterator[Told[Event]]:
        """Last events, such as a reveal, for a match that is called off or has run out of players."""
        return iter(())

    def timers(self, state: State) -> Mapping[Timer, Millis]:
        """Each timer runs from when the truth first lists it. A viewer sees those that their view lists."""
        return {}

    def fire(self, table: Table[State], timer: Timer) -> Iterator[Told[Event]]:
        """What happens when a timer ends. If it is still listed afterwards, it starts again."""
        return iter(())

    def is_cooperative(self, options: Options) -> bool:
        """Whether the seats win or lose together, so that the last one left plays on."""
        return False

    def sides(self, options: Options, seats: int) -> Sequence[int] | None:
        """Each seat's side, counted from 0, such as (0, 1, 0, 1). None if all play for themselves.

        Partners have one rank and one score, and resign together. See docs/partnerships.md.
        """
        return None

    def normal_options(self, options: Options, seats: int) -> Options:
        """The one spelling of options that can be written in several ways, so that they share a queue."""
        return options

    def why_unrated(self, options: Options, seats: int) -> str | None:
        """Why no match of this kind can count for ratings, as a sentence. Players are told beforehand."""
        if self.is_cooperative(options):
            return "A cooperative match isn't rated."
        return "A match of one player isn't rated." if seats < 2 else None

    def sentence(self, event: Event) -> str | None:
        """An event for the log, with `who(seat)` for names and `quote(text)`. None says nothing."""
        return quote(_in_words(event))

    def label(self, view: State, move: Move) -> str:
        """A move for a menu, as a sentence like the log's."""
        return quote(_in_words(move))

    def caption(self, view: State, offer: Offer[Move]) -> str | None:
        """The same for an offer with open fields, such as "Probe {1}". None lists its fields."""
        return None

    def timer_label(self, timer: Timer) -> str | None:
        """A running timer's name for a terminal, with `who(seat)` for names. None shows no countdown."""
        return quote(timer.replace("_", " "))

    def picture(self, view: State, viewer: Viewer) -> str:
        """A view for a terminal, with `who(seat)` for names."""
        fields = msgspec.to_builtins(view)
        return quote("\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in fields.items()))


def _in_words(tagged: Tagged) -> str:
    fields = ", ".join(f"{name} {getattr(tagged, name)}" for name in tagged.__struct_fields__)
    kind = kind_of(type(tagged)).replace("_", " ").capitalize()
    return f"{kind}: {fields}" if fields else kind


AnyGame = Game[Any, Any, Any, Any]
