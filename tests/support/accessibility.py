"""Checks a page that Playwright has open: with axe-core, and for use by touch."""

from tests.support.programs import node_package

_RUN = """async ([look, runOnly]) => {
  const root = document.documentElement;
  const chosen = root.dataset.theme;
  root.dataset.theme = look;
  // A colour on its way to another would be judged half-way.
  for (const change of document.getAnimations()) if (change instanceof CSSTransition) change.finish();
  // The lesser rules take half of the time, and fail no test.
  const lesser = axe._audit.rules.filter(({ impact }) => ["minor", "moderate"].includes(impact));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ resultTypes: ["violations"], rules, ...(runOnly && { runOnly }) });
  if (chosen) root.dataset.theme = chosen;
  else delete root.dataset.theme;
  return violations;
}"""
# The looks differ only in their colours, so the second needs only the rules that read colours.
_RULES_BY_LOOK = {"light": None, "dark": ["color-contrast", "link-in-text-block"]}
TOUCH_PX = 40
# A board's own targets are checked as it is played, by game_table.js.
_TOO_SMALL = """(least) => {
  const inSentence = (link) => getComputedStyle(link).display === "inline" && [...link.parentNode.childNodes]
    .some((node) => node.nodeType === Node.TEXT_NODE && /\\p{L}/u.test(node.data));
  const faults = document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways"] : [];
  for (const control of document.querySelectorAll("a[href], button, input, select, textarea, summary")) {
    const isOff = !control.checkVisibility() || getComputedStyle(control).pointerEvents === "none";
    if (isOff || control.closest(".board") || (control.matches("a") && inSentence(control))) continue;
    const boxes = [control, ...(control.labels ?? [])].map((each) => each.getBoundingClientRect());
    if (boxes.some(({ width, height }) => Math.min(width, height) > least - 0.5)) continue;
    const { width, height } = boxes.at(-1);
    const name = control.ariaLabel || control.name || control.textContent.trim().slice(0, 40);
    faults.push(`${control.localName} "${name}" is ${Math.round(width)} by ${Math.round(height)} px`);
  }
  return [...new Set(faults)];
}"""


def assert_accessible(page):
    """Fails on anything serious or critical on the page as it stands, in the light look or the dark."""
    if not page.evaluate("'axe' in window"):
        # The site's Content-Security-Policy would refuse a script element.
        page.evaluate((node_package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    faults = [
        f"{look}: {violation['id']} at {node['target']}: {node['failureSummary']}"
        for look, rules in _RULES_BY_LOOK.items()
        for violation in page.evaluate(_RUN, [look, rules])
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert not faults, "\n".join([f"axe-core finds faults on {page.url}", *faults])


def assert_fits_a_finger(page):
    """Fails if the page scrolls sideways, or has a control under 40 px. A link in a sentence is let off."""
    faults = page.evaluate(_TOO_SMALL, TOUCH_PX)
    assert not faults, "\n".join([f"{page.url} doesn't suit a phone", *faults])
