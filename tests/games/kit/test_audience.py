from farside.games.kit import EVERYTHING, PUBLIC, private, public, sealed, shared


def test_each_audience_reaches_exactly_its_viewers():
    def reached(told):
        return [viewer for viewer in (EVERYTHING, PUBLIC, 0, 1, 2) if told.reaches(viewer)]

    assert reached(public("event")) == [EVERYTHING, PUBLIC, 0, 1, 2]
    assert reached(shared([2, 0, 2], "event")) == [EVERYTHING, 0, 2]
    assert reached(private(1, "event")) == [EVERYTHING, 1]
    assert reached(sealed("event")) == [EVERYTHING]
