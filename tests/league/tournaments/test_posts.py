"""What a Discord or Slack channel is told, and when."""

import pytest

from farside.league.core import channels
from farside.league.core.channels import Post, service_for
from farside.league.core.receivers import judge
from farside.league.tournaments.machine import desk, entry, posting
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.views.posts import posts_since
from farside.runtime.refusals import Refusal
from tests.support.channels import HOSTILE, READERS
from tests.support.tournament_machine import Tournament

HOME = "https://games.example.org"


class Posting(Tournament):
    def __init__(self, players=0, **settings):
        super().__init__(players, start=False, **settings)
        self.store([ev.WebhookSet("https://hooks.example/1", "secret", "discord")], by="dir")

    def posts(self):
        """Those that are due, as the service takes them."""
        state = self.state
        if not 0 < posting.due_ms(state) <= self.now:
            return []
        found = posts_since(self.named(), state.channel.logged)
        self.store([ev.Posted(len(state.log), "")])
        return [(post.title.removeprefix("Open: "), post.lines) for post in found]

    def titles(self):
        return [title for title, _ in self.posts()]

    def begin(self):
        self.posts()
        self.direct(desk.start)
        return self.posts()


def read(service, post):
    return [READERS[service](body) for body in channels.bodies(service, post, HOME)]


@pytest.mark.parametrize("service", READERS)
@pytest.mark.parametrize("name", [HOSTILE, "# big", "- item", "1. one", "> said", "a\\", "```", ":smile:"])
def test_whatever_a_name_holds_is_shown_as_it_was_typed(service, name):
    post = Post(f"{name}!", [name], "/events/e1", ("Starts", 1_800_000_000_000))
    assert read(service, post)[0].splitlines()[:2] == [f"{name}!", name]


@pytest.mark.parametrize("service", READERS)
def test_a_long_post_is_split_between_lines_and_a_huge_one_is_cut_short(service):
    lines = [f"Table {number}: {'🎲&_' * 12}" for number in range(2_000)]
    some, too_many = (read(service, Post("Round", lines[:count], "/events/e1")) for count in (70, 2_000))

    assert len(some) > 1
    assert [line for text in some for line in text.splitlines()[1:]] == lines[:70]
    assert some[0].startswith(f"Round (1 of {len(some)})")
    shown = sum(text.count("Table") for text in too_many)
    assert (len(too_many), too_many[-1].splitlines()[-1]) == (6, f"…and {2_000 - shown} more.")
    assert read(service, Post("<" * 400, ["_&" * 4_000], "/events/e1"))[0].endswith("…")


def test_the_service_is_told_from_the_address_and_other_receivers_keep_their_json():
    assert service_for("https://discord.com/api/webhooks/12/a-b_c?thread_id=3", "") == "discord"
    assert service_for("https://hooks.slack.com/services/T1/B2/abc", "") == "slack"
    assert service_for("https://chat.example.org/hooks/1", "Slack") == "slack"
    for url, named in [
        ("https://example.org/api/webhooks/12/abc", ""),
        ("https://hooks.slack.com/triggers/T1/2/abc", ""),
        ("https://hooks.slack.com/services/T1/B2/abc", "json"),
        ("", "discord"),
    ]:
        assert service_for(url, named) == ""
    with pytest.raises(Refusal, match="not a webhook's address"):
        service_for("https://discord.com/channels/1/2", "")
    with pytest.raises(Refusal, match="discord, slack or json"):
        service_for("https://example.org", "teams")


def test_a_services_own_error_is_put_in_our_words_and_never_quoted():
    assert "is a forum" in judge("discord", 400, {}, b'{"code": 220001}', 0).cause
    assert "is archived" in judge("slack", 410, {}, b"channel_is_archived", 0).cause
    assert judge("slack", 400, {}, b"\xff<script>", 0).cause == "Slack answered 400"


def test_registration_is_announced_without_its_code_and_entries_are_gathered():
    event = Posting(registration="code", code="orbit", cap=8, stages=[{"rounds": 2}])
    assert event.posts() == [
        ("registration is open", ["Probe. Swiss of 2 rounds.", "To enter, ask a director for the code."])
    ]
    for player in ("p1", "p2"):
        event.enter(player, "orbit")
        event.wait(60)
        assert event.posts() == []
    event.wait(13 * 60)
    assert event.posts() == [("new entries", ["P1 and P2.", "2 players so far, of 8."])]
    assert posting.due_ms(event.state) == 0


def test_a_whole_event_and_a_correction_after_it():
    event = Posting(4, in_person=True, stages=[{"format": "knockout"}])
    [(title, lines)] = event.begin()
    assert (title, lines) == ("pairings for Semi-final", ["Table 1: P1 v P4", "Table 2: P2 v P3"])
    event.direct(desk.set_result, 1, 1, [1, 2], [], set())
    assert event.posts() == []
    event.direct(desk.set_result, 1, 2, [1, 2], [], set())
    results, pairings = event.posts()
    assert [line[:21] for line in results[1]] == ["Table 1: 1. P1, 2. P4", "Table 2: 1. P2, 2. P3"]
    assert pairings == ("pairings for Final", ["Table 1: P1 v P2"])
    event.direct(desk.set_result, 2, 1, [1, 2], [], set())
    assert event.posts()[-1] == ("the podium", ["Won by P1.", "🥇 P1", "🥈 P2", "🥉 P3", "🥉 P4"])

    event.direct(desk.set_result, 2, 1, [2, 1], [], set())
    correction, podium = event.posts()
    assert correction[1][0].startswith("Corrected. Table 1: 1. P2")
    assert correction[1][0].count("Corrected") == 1
    assert (podium[0], podium[1][1]) == ("the podium after a correction", "🥇 P2")
    assert event.rebuilt().channel == event.state.channel
    assert not event.ordered("announce")


def test_a_result_waits_out_its_delay_and_a_draft_is_never_posted():
    event = Posting(4, stages=[{"rounds": 2}], terms={"delay_s": 600}, release="director")
    assert event.begin() == []
    event.direct(desk.release, 1)
    assert event.titles() == ["pairings for Swiss, round 1"]
    event.finish(event.live()[0])
    event.wait(599)
    assert posting.due_ms(event.state) == 0
    event.wait(6)
    assert event.titles() == ["results of Swiss, round 1"]
    event.play_round()
    event.wait(600)
    _, (title, lines) = event.posts()
    assert (title, lines[0]) == ("standings after Swiss, round 1", "1. P1: 1 point")


def test_a_round_that_is_taken_back_at_once_has_no_pairings_posted():
    event = Posting(4)
    event.posts()
    event.direct(desk.start)
    event.direct(desk.take_back, 1, moved=False)
    assert event.titles() == ["a round was taken back"]
    event.direct(desk.end)
    assert event.titles() == ["cancelled"]


def test_a_league_posts_each_seasons_podium():
    event = Posting(2, league={"seasons": 2, "break_days": 1})
    event.begin()
    event.play_round()
    assert event.titles()[-1] == "the podium of season 1"


def test_an_arena_posts_its_standings_now_and_then_and_never_its_tables():
    event = Posting(2, stages=[{"format": "arena", "duration_s": 1_500}])
    assert event.begin() == [
        ("the arena has begun", ["It runs for 25 minutes, and players may join at any time."])
    ]
    titles = []
    while not event.state.is_over:
        event.wait(30)
        for match in event.live():
            event.finish(match)
        titles += event.titles()
    assert [title.split(" of ")[0] for title in titles] == [
        *["standings so far"] * 2,
        "final standings",
        "the podium",
    ]


def test_the_teams_are_posted_under_the_standings_and_the_podium():
    event = Posting(stages=[{"rounds": 2}], teams={"best": 2})
    for number, team in enumerate(["Reds", "Reds", "Blues", "Blues"], 1):
        event.store(entry.enter(event.state, entry.Newcomer(f"p{number}", team=team), ""), by=f"p{number}")
    event.begin()
    event.play_round()
    assert event.posts()[1][1][-3:] == ["Teams", "1. Reds: 2 points", "2. Blues: 0 points"]
    event.play_round()
    *_, (_, standings), (_, podium) = event.posts()
    assert "Teams" not in standings
    assert [line.split(":")[0] for line in podium[-3:]] == ["Teams", "1. Reds", "2. Blues"]
