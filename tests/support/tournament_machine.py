"""A tournament's pure machine, driven as the service drives it, with the time and the results made up."""

import pickle

import msgspec

from farside.league.tournaments.machine import checks, desk, drafting, entry, ranking, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.evolve import evolve
from farside.league.tournaments.machine.settings import GameInfo, TournamentSettings
from farside.league.tournaments.views import (
    bracket,
    explanations,
    log,
    places,
    rounds,
    standings,
    summary,
    teams,
)
from farside.league.tournaments.views.names import NamedState
from farside.v1.table_pb2 import Player

GAME = GameInfo("Probe", 2, 6, bots=("random",))


def settings_of(game=GAME, **asked):
    return checks.settled(
        msgspec.convert({"name": "Open", "game": "probe", **asked}, TournamentSettings), game, "CODE"
    )


class Tournament:
    """Entrant N is the player "pN", and is seed N."""

    def __init__(self, players=0, *, start=True, game=GAME, **settings):
        self.now = 1_000_000
        self.state = None
        self.stored = []
        self.orders = []
        self.store([ev.Created("e" + "0" * 16, settings_of(game, **settings), game, "dir", "secret")])
        for number in range(1, players + 1):
            self.enter(f"p{number}")
        if start:
            self.direct(desk.start)

    def store(self, events, **stamp):
        for event in events:
            self.stored.append(msgspec.json.encode(ev.Record(self.now, event, **stamp)))
            self.state = evolve(self.state, msgspec.json.decode(self.stored[-1], type=ev.Record))

    def rebuilt(self):
        state = None
        for record in self.stored:
            state = evolve(state, msgspec.json.decode(record, type=ev.Record))
        return state

    def settle(self):
        state = self.state
        for _ in range(5_000):
            if events := scheduler.tick(state, self.now):
                self.store(events)
            elif state.effects:
                self.orders += state.effects.values()
                self.store([ev.OrdersDone(tuple(state.effects))])
            elif drafting.needs_draft(state):
                drafted = drafting.draft(state)
                if state.settings.league:
                    assert (
                        drafting.draft(pickle.loads(pickle.dumps(drafting.latest_season(state)))) == drafted
                    )
                self.store([drafted])
            else:
                return
        raise AssertionError("The event never comes to rest.")

    def wait(self, seconds):
        """Ticks only at the times that the machine asks to be woken."""
        until = self.now + round(seconds * 1000)
        while (wake_ms := scheduler.wake_ms(self.state, self.now)) is not None and wake_ms <= until:
            self.now = wake_ms
            self.settle()
        self.now = until
        assert not scheduler.tick(self.state, until), "The machine overslept."

    def direct(self, decide, *arguments, why="", **options):
        self.store(decide(self.state, *arguments, **options), by="dir", desk=True, why=why)
        self.settle()

    def about(self, number, decide, *arguments):
        """A director's command about an entrant."""
        self.direct(decide, self.state.entrant(number), *arguments)

    def act(self, number, decide, **options):
        """An entrant's own command."""
        entrant = self.state.entrant(number)
        self.store(decide(self.state, entrant, **options), by=entrant.player_id)
        self.settle()

    def enter(self, player_id, code="", rating=None):
        self.store(entry.enter(self.state, entry.Newcomer(player_id, rating), code), by=player_id)
        self.settle()

    def live(self):
        rounds = [each for each in self.state.rounds if each.arena or not each.finished]
        return [match for each in rounds for match in each.matches() if match.is_live and not match.heard]

    def finish(self, match, ranks=None, scores=None, banks_ms=(), **how):
        """By default, the better seed wins."""
        ranks = ranks or [sorted(match.entrants).index(entrant) + 1 for entrant in match.entrants]
        how.setdefault("finished_ms", self.now)
        public_ms = self.now + round(match.terms.delay_s * 1000)
        heard = ev.MatchHeard(
            match.match_id, tuple(ranks), tuple(scores or [0] * len(ranks)), public_ms, banks_ms, **how
        )
        self.store(scheduler.hear(self.state, heard))
        self.settle()

    def play_round(self):
        number = len(self.state.rounds)
        while matches := [match for match in self.live() if match.round == number]:
            self.finish(matches[0])

    def play_out(self):
        while self.live():
            self.play_round()

    def tables(self, number=0):
        return [table.entrants for table in self.state.round(number).tables]

    def places(self, stage=0, group=1):
        """(entrant, rank, points), best first."""
        rows = ranking.ranking(self.state, self.state.stage(stage)).groups[group - 1]
        return [(row.entrant, row.rank, row.standing.points) for row in rows]

    def step(self, number):
        return places.next_action(self.state, self.state.entrant(number))

    def ordered(self, kind):
        return [order for order in self.orders if order.kind == kind]

    def named(self, state=None):
        state = state or self.state
        return NamedState(state, {each: Player(player_id=each, name=each.upper()) for each in state.people})

    def log(self):
        return [each.text for each in reversed(log.log_page(self.named(), 0, 10_000, desk=False).entries)]

    def everything_shown(self, state=None):
        """All that any reader can be shown."""
        named = self.named(state)
        state = named.state
        return [
            summary.for_reader(named, summary.public_event(named), "dir", directs=True),
            log.log_page(named, 0, 10_000, desk=False),
            *(standings.standings_of(named, stage) for stage in state.stages),
            *(teams.team_standings(named, stage.number) for stage in state.stages if state.settings.teams),
            *(bracket.bracket_of(named, stage) for stage in state.stages),
            *(rounds.rounds_of(named, stage) for stage in state.stages),
            *(places.place_of(named, entrant) for entrant in state.entrants),
            *(explanations.explanation_of(named, entrant, 0) for entrant in state.entrants[:2]),
        ]
