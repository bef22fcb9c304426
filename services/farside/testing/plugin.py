"""Fixtures for pytest: a server, one Chromium, and visitors whose console must stay free of errors."""

from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, sync_playwright

from farside.testing.browser import Visitor, launch
from farside.testing.system import System


@pytest.fixture(scope="session")
def system(tmp_path_factory: pytest.TempPathFactory) -> Iterator[System]:
    """One `farside serve` with every installed game, in a temporary folder and on free ports."""
    with System(tmp_path_factory.mktemp("system"), env={"FARSIDE_CORES": "2"}) as running:
        yield running


# Playwright keeps an event loop running, which asyncio tests can't share. So it stops with the folder whose
# conftest.py imports this fixture.
@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser: Browser, request: pytest.FixtureRequest) -> Iterator[Callable[..., Visitor]]:
    """`visit("Ada")` is a guest's browser, and `visit()` a newcomer's. Also size, dark, zone, motion, url."""
    visitors: list[Visitor] = []

    def arrive(name: str | None = None, *, url: str | None = None, **options: Any) -> Visitor:
        if url is None:
            options["system"] = request.getfixturevalue("system")
        visitors.append(Visitor(browser, url or options["system"].url, name, **options))
        return visitors[-1]

    yield arrive
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert not errors, errors
