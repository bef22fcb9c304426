import sys

import pytest

from farside.testing.system import FARSIDE
from loadtest.runs import small_host


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_every_figure_is_measured(monkeypatch):
    monkeypatch.setattr(small_host, "REST_S", 0)

    figures = small_host.measure(FARSIDE, 3, settle_s=0)

    assert figures["paced_errors"] == 0
    assert all(figures[name] > 0 for name in (*small_host.COMPARED, "pss_after_play_mb"))
