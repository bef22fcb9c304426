from loadtest.pairing import EVENTS, run_event


def test_the_benchmark_plays_each_event_through():
    assert [run_event(event, 61, 4, seed=1)["repeat_meetings"] for event in EVENTS] == [0, 0, 0]
