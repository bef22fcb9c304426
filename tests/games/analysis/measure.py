"""What analyses cost, and whose moves they call poor. Its arguments are GAME MATCHES [BOT...]."""

import sys
import time
from statistics import fmean

from farside.games.analysis.review import analysis_of
from farside.games.registry import rulebook
from tests.support.playthroughs import played

MOVES = 200


def measure(game, matches, *names):
    """The bots take turns at sitting first. Only the first 200 moves of a match are analysed."""
    rules, names = rulebook(game), names or ("sensible", "random")
    poor, weighed, luck, own, in_play = (dict.fromkeys(names, 0) for _ in range(5))
    costs, hopes = [], []
    for seed in range(int(matches)):
        seated = [names[(seat + seed) % len(names)] for seat in range(len(names))]
        bots, options = [rules.bots[name]() for name in seated], rules.presets["ranked"].options
        setup, _, entries = played(rules.game, len(bots), seed=seed, bots=bots, options=options)
        began = time.process_time()
        analysis = analysis_of(rules, setup, entries[: MOVES + 1])
        costs.append((time.process_time() - began, analysis.steps - 1))
        hopes += [fmean(each.judged) - fmean(each.truth) for each in analysis.seats]
        for seat, name in enumerate(seated):
            poor[name] += sum(each.seat == seat for each in analysis.poor_moves)
            weighed[name] += analysis.seats[seat].moves_weighed
            before = zip(entries[1:], analysis.seats[seat].judged[:-1], strict=False)
            in_play[name] += sum(entry.seat == seat and 0.1 < chance < 0.9 for entry, chance in before)
            luck[name] += analysis.seats[seat].total_luck / int(matches) / names.count(name)
            own[name] += analysis.seats[seat].own_choice / int(matches) / names.count(name)
    mean = MOVES * sum(seconds for seconds, _ in costs) / sum(moves for _, moves in costs)
    most = max(MOVES * seconds / moves for seconds, moves in costs)
    print(f"{game}, {len(names)} seats: {mean:.1f} s of CPU for {MOVES} moves, and {most:.1f} s at most")
    print(f"  A seat judges its chance {fmean(hopes):+.2f} from the truth, on average")
    for name, count in weighed.items():
        moves = f"{count} moves weighed ({in_play[name]} moves at a chance of 10% to 90%)"
        print(
            f"  {name}: {poor[name]} poor of {moves}, mean luck {luck[name]:+.2f}, own play {own[name]:+.2f}"
        )


if __name__ == "__main__":
    measure(*sys.argv[1:])
