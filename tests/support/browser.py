"""Text that a page must show as it is."""

MARKUP = "<img src=x onerror=alert(1)>{0}&amp;"
