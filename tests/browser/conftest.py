"""One Chromium, and visitors whose console must stay free of errors."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import Visitor, launch


# Playwright keeps an event loop running, which asyncio tests can't share. So it stops with this folder.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def site_url(request):
    """SITE_URL names a server of your own to use, which saves starting one for each run."""
    return os.environ.get("SITE_URL") or request.getfixturevalue("system").url


@pytest.fixture
def visit(browser, request):
    """`visit("Ada")` is a guest's browser, and `visit()` a newcomer's. Also phone, dark, zone, url."""
    visitors = []

    def arrive(name=None, *, url=None, **options):
        visitors.append(Visitor(browser, url or request.getfixturevalue("site_url"), name, **options))
        return visitors[-1]

    yield arrive
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.context.close()
    assert not errors
