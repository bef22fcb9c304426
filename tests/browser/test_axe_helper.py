import pytest

from tests.support.accessibility import assert_accessible


def test_the_accessibility_check_fails_on_a_fault_that_only_one_look_has(visit):
    page = visit().page
    page.goto("/sign-in")
    heading = page.locator("h1").first
    heading.wait_for()
    assert_accessible(page)
    heading.evaluate("heading => heading.style.color = '#111'")
    with pytest.raises(AssertionError, match="dark: color-contrast") as failed:
        assert_accessible(page)
    assert "light:" not in str(failed.value)
