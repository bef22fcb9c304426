"""Published figures that are kept beside the project. Tests that need them skip where they are absent."""

import json
from pathlib import Path

import pytest

TRUTH = Path(__file__).resolve().parents[3] / "shared" / "truth"


def outside_truth(name):
    if not (TRUTH / name).exists():
        pytest.skip(f"../shared/truth/{name} is absent")
    return json.loads((TRUTH / name).read_text(encoding="utf-8"))
