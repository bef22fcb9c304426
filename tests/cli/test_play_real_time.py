from farside.client import Client
from farside.games.escape_pod.moves import GetIn, LaunchEarly, MoveToPod, Overcome, ThrowObstacle
from tests.support.system import wait_until
from tests.support.terminals import user_of


def test_escape_pod_is_narrated_as_text_and_shows_no_countdown(system, tmp_path):
    with user_of(system.url, tmp_path) as user, Client(system.url) as client:
        players = ["open", client.create_guest("Bo").player_id]
        new = client.create_match("escape-pod", players, options={"seconds": 300, "rearm_ms": 50})
        ada = user.start("play", "--join", new.invitation, "--name", "Ada")
        ada_runs = ada.expect(r"Run, (Ada|Bo)!")[1] == "Ada"

        def act(is_ada, label, kind):
            words = "[red]{1} <b>"
            if is_ada:
                ada.type(ada.expect(rf"(\d+)\. {label} \.\.\.")[1])
                ada.type(words)
            else:
                wait_until(lambda: client.get_frame(new.match_id).offers)
                client.play(new.match_id, client.get_frame(new.match_id).move_number, kind(words))
            ada.expect(r'\* (Ada|Bo) [a-z ]+: "\[red\]\{1\} <b>"')

        act(not ada_runs, "Throw an obstacle", ThrowObstacle)
        act(ada_runs, "Overcome an obstacle", Overcome)
        act(ada_runs, "Move to the pod", MoveToPod)
        act(ada_runs, "Get in the pod", GetIn)
        act(ada_runs, "Launch now", LaunchEarly)

        assert ada.finish() == 0
    assert f"{'Ada' if ada_runs else 'Bo'} escapes!" in ada.output
    assert "Timers" not in ada.output
