"""Runs axe-core on a page that Playwright has open."""

from tests.support.programs import node_package

_RUN = """async (look) => {
  const root = document.documentElement;
  const chosen = root.dataset.theme;
  root.dataset.theme = look;
  // A colour on its way to another would be judged half-way.
  for (const change of document.getAnimations()) if (change instanceof CSSTransition) change.finish();
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  if (chosen) root.dataset.theme = chosen;
  else delete root.dataset.theme;
  return violations;
}"""


def assert_accessible(page):
    """Fails on anything serious or critical on the page as it stands, in the light look or the dark."""
    if not page.evaluate("'axe' in window"):
        # The site's Content-Security-Policy would refuse a script element.
        page.evaluate((node_package("axe-core") / "axe.min.js").read_text(encoding="utf-8"))
    faults = [
        f"{look}: {violation['id']} at {node['target']}: {node['failureSummary']}"
        for look in ("light", "dark")
        for violation in page.evaluate(_RUN, look)
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
    assert not faults, "\n".join([f"axe-core finds faults on {page.url}", *faults])
