from playwright.sync_api import expect

from tests.support.system import wait_until

MARKUP = '<img src=x> {0} & "air"'


def test_escape_pod_is_played_to_its_end_with_one_tap_for_each_action(visit):
    crew = [visit("Ada", phone=True), visit("Bo", phone=True)]
    match_id = crew[0].start_match("escape-pod", crew[1], options={"seconds": 300, "rearm_ms": 100})
    crew[1].open_match(match_id)
    first = crew[0].call("GET", f"/v1/matches/{match_id}")["view"]["current"]
    runner, rival = crew[first], crew[1 - first]

    runner.target("Move to the pod").tap()
    rival.page.get_by_label("Narration").fill(MARKUP)
    rival.target("Throw an obstacle").tap()

    expect(runner.page.locator(".narration q")).to_have_text(MARKUP)
    expect(runner.page.get_by_role("log")).to_contain_text(MARKUP)
    expect(runner.page.get_by_role("button", name="Get in")).to_be_disabled()
    runner.screenshots("escape-pod")
    # Picking up a tank is timed in the open. Once that is over, no countdown may be left.
    wait_until(lambda: runner.call("GET", f"/v1/matches/{match_id}")["timers"] == {})
    for action in ("Overcome an obstacle", "Get in", "Launch now"):
        runner.target(action).tap()

    for visitor in crew:
        expect(visitor.page.locator(".result tbody tr")).to_contain_text(["escaped", "died aboard"])
