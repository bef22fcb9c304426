from farside.league.matchmaking import pairs
from farside.league.matchmaking.state import TableKind, Ticket

SIDES = (0, 1, 0, 1)


def ticket(name, rating=1500, partner="", bots_after_ms=None):
    terms = {"sides": SIDES, "with_partner": bool(partner), "partner_ticket": partner}
    return Ticket(name, name, TableKind("convoy", 4), rating, 0, bots_after_ms, **terms)


def seated(*queue, apart=None):
    tables = [pairs.in_seat_order(table, "z") for table in pairs.seat(queue, 4, 60_000, apart=apart)]
    return [sorted("".join(sorted(players[side::2])) for side in (0, 1)) for players in tables]


def test_a_pair_stays_together_and_never_plays_without_one_of_its_two():
    a, b, c, d = ticket("a", 1000, "b"), ticket("b", 2000, "a"), ticket("c", 1010), ticket("d", 1990)
    assert seated(a, c, b, d) == [["ab", "cd"]]
    assert seated(a, c, d, ticket("e")) == []
    assert seated(a, c, b, d, apart=lambda *both: set(both) == {"b", "d"}) == []


def test_the_strongest_who_came_alone_partners_the_weakest():
    assert seated(*map(ticket, "abcd", (1400, 1450, 1500, 1550))) == [["ad", "bc"]]


def test_bots_join_only_those_who_asked_for_them():
    assert seated(ticket("a", bots_after_ms=0), ticket("b")) == [["az", "zz"]]
    assert seated(ticket("a", 1500, "b", 0), ticket("b", 1500, "a", 0), ticket("c")) == [["ab", "zz"]]
