from hypothesis import given, settings
from hypothesis import strategies as st

from farside.league.matchmaking.matcher import seat, window
from farside.league.matchmaking.presence import LAPSE_MS, Presence
from farside.league.matchmaking.state import Dropped, Left, Opened, QueueState, Renewed, TableKind, Ticket

NOW = 10_000_000


def ticket(name, rating, waited_s=0, bots_after_s=None):
    bots_after_ms = None if bots_after_s is None else 1000 * bots_after_s
    return Ticket(name, name, TableKind("g", 2), rating, NOW - 1000 * waited_s, bots_after_ms, seen_ms=NOW)


def tables(size, *queue):
    return ["".join(sorted(each.ticket_id for each in table)) for table in seat(queue, size, NOW)]


def test_the_oldest_ticket_is_served_first_and_its_window_widens():
    """nakama #827: some tickets waited for ever."""
    newer = ticket("b", 1800), ticket("c", 1810)
    assert tables(2, ticket("a", 1500, waited_s=7), *newer) == ["bc"]
    assert tables(2, ticket("a", 1500, waited_s=8), *newer) == ["ab"]
    assert tables(2, ticket("a", -5000, waited_s=60), *newer) == ["ab"]


def test_the_window_widens_faster_in_a_busy_queue_until_that_goes_quiet():
    state, kind = QueueState(), TableKind("g", 2)
    for number in range(300):
        state.evolve(Opened(ticket(str(number), 1500)))
    pair = [ticket("a", 1500, waited_s=4), ticket("b", 1800)]

    assert round(busy := state.arrivals_per_s(kind, NOW)) == 10
    assert len(seat(pair, 2, NOW, busy)) == 1
    assert seat(pair, 2, NOW, state.arrivals_per_s(kind, NOW + 120_000)) == []


def test_equal_ratings_go_in_order_of_age_and_a_table_is_the_closest_there_is():
    assert tables(2, *(ticket(name, 1500) for name in "abcde")) == ["ab", "cd"]
    assert tables(3, ticket("a", 1500), ticket("b", 1470), ticket("c", 1540), ticket("d", 1550)) == ["acd"]


def test_bots_fill_only_for_those_who_asked_and_only_after_their_wait():
    unwilling, patient = ticket("b", 1500, 9), ticket("c", 1500, 1, bots_after_s=600)
    assert tables(4, ticket("a", 1500, 9, bots_after_s=10), unwilling, patient) == []
    assert tables(4, ticket("a", 1500, 10, bots_after_s=10), unwilling, patient) == ["ac"]
    assert tables(3, ticket("a", 1500, 10, bots_after_s=10), unwilling, patient) == ["abc"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(1, 6), st.lists(st.tuples(st.integers(0, 70), st.integers(140, 200)), max_size=40))
def test_nobody_sits_twice_no_window_is_broken_and_no_possible_table_is_left(size, drawn):
    queue = [
        ticket(str(n), 10 * rating, waited) for n, (waited, rating) in enumerate(sorted(drawn, reverse=True))
    ]
    seated = seat(queue, size, NOW)
    ids = [each.ticket_id for table in seated for each in table]
    left = sorted((each for each in queue if each.ticket_id not in ids), key=lambda each: each.rating)

    def fits(table):
        ratings = [each.rating for each in table]
        return max(ratings) - min(ratings) <= window(NOW - min(each.created_ms for each in table))

    assert len(ids) == len(set(ids)) == size * len(seated)
    assert all(map(fits, seated))
    assert not any(fits(left[at : at + size]) for at in range(len(left) - size + 1))


def test_a_ticket_lapses_only_if_its_owner_has_gone_and_we_were_listening():
    state, presence, late = QueueState(), Presence(NOW), NOW + LAPSE_MS + 1
    for name in ("gone", "polls", "watches"):
        state.evolve(Opened(ticket(name, 1500)))
    presence.asked("polls", late - 5)
    with presence.attending("watches"):
        renewed = [Renewed("polls", late - 5), Renewed("watches", late)]
        assert presence.review(state, late) == [Dropped("gone", "lapsed", late), *renewed]
        presence.listening_since_ms = late - 1000
        assert presence.review(state, late) == renewed


def test_a_dropped_stream_sets_its_ticket_aside_until_the_owner_is_back():
    state, presence = QueueState(), Presence(NOW)
    state.evolve(Opened(ticket("a", 1500)))
    stream = presence.attending("a")
    stream.__enter__()
    stream.__exit__(GeneratorExit, GeneratorExit(), None)
    assert presence.departures(state) == [Left("a")]
    state.evolve(Left("a"))
    presence.asked("a", NOW + 1)
    assert presence.review(state, NOW + 2) == [Renewed("a", NOW + 1)]


def test_a_block_parts_two_tickets_and_holds_up_nobody_else():
    def seated(size, *queue):
        found = seat(queue, size, NOW, apart=lambda *pair: set(pair) == {"a", "b"})
        return ["".join(sorted(each.ticket_id for each in table)) for table in found]

    a, b, c, d = (ticket(name, 1500 + 10 * at, bots_after_s=5) for at, name in enumerate("abcd"))
    assert seated(2, a, b) == []
    assert seated(2, a, b, ticket("far", 1900)) == []
    assert seated(2, a, b, c, d) == ["ac", "bd"]
    assert seated(3, c, a, b, d) == ["bcd"]
    assert seated(3, *(ticket(name, 1500, waited_s=5, bots_after_s=5) for name in "ab")) == ["a", "b"]
