"""`farside service` refuses settings that would leave it unprotected, before it listens or dials."""

import pytest

from tests.maintenance.club import farside


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match", "--host", "0.0.0.0"], "set FARSIDE_INTERNAL_TOKEN"),
        (["league", "--host", "0.0.0.0"], "set FARSIDE_INTERNAL_TOKEN"),
        (["gateway", "--store-url", "redis://store.invalid"], "so it needs a password"),
        (["rules", "--broker-url", "redis://broker.invalid"], "so it needs a password"),
        (["store", "--host", "0.0.0.0"], "must hold the password"),
        (["broker", "--host", "0.0.0.0"], "must hold the password"),
    ],
)
def test_off_loopback_it_demands_credentials(arguments, cause):
    refused = farside("service", *arguments)

    assert refused.returncode == 78
    assert cause in refused.stderr
