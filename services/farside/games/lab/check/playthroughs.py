"""The matches that the checks look at: every trial and player count, played in several styles."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from farside.games.kit import BadOptions, Bot, Dice, Later, RandomBot, Turn, random_move
from farside.games.kit.offers import move_type
from farside.games.lab.playout import AnyBot, Playout, Stuck
from farside.games.lab.simulation import derived_seed
from farside.games.lab.world import World
from farside.games.referee import Rulebook, Setup, set_up
from farside.games.referee.entry import AnyEntry
from farside.games.referee.setup import fault_in
from farside.games.referee.variants import check_variants

ENTRIES_MAX = 50_000
CLOCK = {"per_move_s": 20, "bank_s": 30, "increment_s": 1, "timeouts_to_resign": 4}

Variant = tuple[int, Any]
"""A player count and a set of options."""


class PlaythroughPlan(Struct, frozen=True):
    """All that decides a playthrough."""

    setup: Setup
    bots: tuple[str, ...]
    """The game's own by name, or "" for a curious one."""
    resigns: bool
    seed: bytes


def variants(rules: Rulebook) -> list[Variant]:
    """Each trial at each player count that allows it, mixed so that any first few vary. Raises BadOptions."""
    game = rules.game
    by_trial: list[list[Variant]] = []
    trials = list(game.trials or ({},))
    # Presets are for new matches, so an older version need not take them.
    if game.version == game.versions[-1]:
        for name, preset in game.presets.items():
            counts = range(game.min_players, game.max_players + 1)
            faults = [fault_in(rules, seats, preset.options) for seats in counts]
            if all(faults):
                raise BadOptions(f"No player count allows the preset {name!r}: {faults[0]}")
        check_variants(rules)
        if (ranked := rules.presets["ranked"].options) and ranked not in trials:
            trials.append(ranked)
    for index, options in enumerate(trials):
        allowed, reason = [], "it has no player count"
        for seats in range(game.min_players, game.max_players + 1):
            try:
                set_up(rules, seats, bytes(32), options)
                allowed.append((seats, options))
            except BadOptions as refusal:
                reason = str(refusal)
        if not allowed:
            # A later trial may use an option that came with newer rules.
            if by_trial and game.version != game.versions[-1]:
                continue
            raise BadOptions(f"No player count allows the trial {dict(options)!r:.200}: {reason}")
        turn = index % len(allowed)
        by_trial.append(allowed[turn:] + allowed[:turn])
    return [trial[at] for at in range(max(map(len, by_trial))) for trial in by_trial if at < len(trial)]


def plan(rules: Rulebook, variant: Variant, seed: str, index: int) -> PlaythroughPlan:
    seats, options = variant
    own_seed = derived_seed(seed, index, "check")
    dice = Dice(own_seed, "plan")
    clock = None if rules.game.real_time or (index and dice.chance(1, 4)) else CLOCK
    # The game's own bots reach positions that random play never does.
    names = ["", "random"] if index == 0 or dice.chance(1, 2) else ["", *rules.game.bots, *rules.game.bots]
    setup = set_up(rules, seats, derived_seed(seed, index, "match"), options, clock)
    bots = [dice.pick(names) for _ in range(seats)]
    if index == 1:
        bots[0] = next(iter(rules.game.bots), "")
    return PlaythroughPlan(setup, tuple(bots), index == 2 or (index > 2 and dice.chance(1, 4)), own_seed)


def play(world: World, plan: PlaythroughPlan) -> Iterator[AnyEntry]:
    """Every entry of the plan's match. Raises Stuck, BotFault, or whatever the game raises."""
    dice = Dice(plan.seed, "resignations")
    bots = [_Unhurried(world.rules.bots[name]() if name else _Curious()) for name in plan.bots]
    playout = Playout(world, bots, plan.seed, None)
    rarity = dice.pick((5, 30, 150))
    entry = world.start()
    for _ in range(ENTRIES_MAX):
        yield entry
        if entry.result:
            return
        playout.deliver(entry)
        due = world.due()
        if plan.resigns and dice.chance(1, rarity) and (due is None or due > entry.at):
            staying = [seat for seat in range(world.seats) if seat not in world.position.resigned]
            entry = world.resign(dice.pick(staying), entry.at)
        else:
            entry = playout.next_entry()
    raise Stuck(f"The match is still going after {ENTRIES_MAX} commands.")


def any_kind_of_move(offers: Sequence[Any], dice: Dice) -> Any:
    """Each kind is as likely as any other, however few its moves."""
    kind = dice.pick(list(dict.fromkeys(map(move_type, offers))))
    return random_move([offer for offer in offers if move_type(offer) is kind], dice)


class _Curious(RandomBot):
    """Tries rare kinds of move, and moves out of turn, more often than the random bot."""

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if turn.real_time:
            return Later(any_kind_of_move(turn.offers, turn.dice), turn.dice.below(4_000))
        if not turn.awaited and not turn.dice.chance(1, 4):
            return None
        return (any_kind_of_move if turn.dice.chance(1, 2) else random_move)(turn.offers, turn.dice)


class _Unhurried(Bot[Any, Any]):
    """Takes time over each move, so that clocks run, and now and then run out."""

    def __init__(self, bot: AnyBot) -> None:
        self.bot = bot

    def choose(self, turn: Turn[Any, Any]) -> Any:
        choice = self.bot.choose(turn)
        if choice is None or isinstance(choice, Later) or turn.real_time:
            return choice
        return Later(choice, 1 + turn.dice.below(120_000 if turn.dice.chance(1, 40) else 3_000))
