"""One Chromium, and visitors whose console must stay free of errors."""

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Visitor, launch


# Playwright keeps an event loop running, which asyncio tests can't share. So it stops with this folder.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, request):
    """`visit("Ada")` is a guest's browser, and `visit()` a newcomer's. Also phone, dark, zone, url."""
    visitors = []

    def arrive(name=None, *, url=None, **options):
        system = None if url else request.getfixturevalue("system")
        visitors.append(Visitor(browser, url or system.url, name, system=system, **options))
        return visitors[-1]

    yield arrive
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert not errors
