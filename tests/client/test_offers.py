import random

from farside.client import fill_offer


def test_filling_an_offer_reaches_every_choice_and_nothing_else():
    offer = {
        "kind": "probe",
        "fixed": {"of": [9]},
        "target": {"choose": "one", "of": [1, 2]},
        "cell": {"choose": "cell", "mask": "0101", "width": 2},
        "words": {"choose": "text", "longest": 9, "stock": ["Hi"]},
        "note": {"choose": "text", "longest": 2, "stock": []},
    }
    rng = random.Random(1)

    moves = {repr(fill_offer(offer, rng)) for _ in range(100)}

    same = {"words": "Hi", "note": ".."}
    assert moves == {
        repr({"kind": "probe", "fixed": {"of": [9]}, "target": target, "cell": cell, **same})
        for target in (1, 2)
        for cell in (1, 3)
    }
