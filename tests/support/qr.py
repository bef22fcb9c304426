"""Checks the site's QR codes against an encoder that shares no code with the site's."""

import re

import segno

QUIET_MODULES = 4


def assert_says(code, text):
    """`code` locates the drawing. Any of the eight masks is right."""
    path = code.locator("path").get_attribute("d")
    dark = {(int(x) - QUIET_MODULES, int(y) - QUIET_MODULES) for x, y in re.findall(r"M(\d+) (\d+)", path)}
    right = [
        segno.make_qr(text, error="M", mode="byte", encoding="utf-8", eci=True, mask=mask, boost_error=False)
        for mask in range(8)
    ]
    assert dark in [
        {(x, y) for y, row in enumerate(each.matrix) for x, module in enumerate(row) if module}
        for each in right
    ]
