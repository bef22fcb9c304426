"""The check of the site's features against what iOS 16.0 and Firefox 115 have."""

import subprocess

import pytest

from tests.support.programs import ROOT, node_package

IOS, FIREFOX = "Safari on iOS 16.0", "Firefox 115"
BOTH = f"{IOS} and {FIREFOX}"
# A file's kind and text, and the feature that it must be refused for.
TOO_NEW = [
    ("js", "AbortSignal.any([]);", "api.AbortSignal.any_static", BOTH),
    ("js", "Object.groupBy([], String);", "javascript.builtins.Object.groupBy", BOTH),
    ("js", "window.requestIdleCallback(draw);", "api.Window.requestIdleCallback", IOS),
    ("js", "new OffscreenCanvas(1, 1);", "api.OffscreenCanvas", IOS),
    ("js", "document.startViewTransition();", "api.Document.startViewTransition", BOTH),
    ("js", "const all = (a, b) => a.union(b);", "javascript.builtins.Set.union", BOTH),
    ("js", "const name = (each) => each.ariaLabel;", "api.Element.ariaLabel", FIREFOX),
    ("js", "new Map().values().map(String);", "javascript.builtins.Iterator.map", BOTH),
    ("js", "/(?<=a)b/.test('');", "javascript.regular_expressions.lookbehind_assertion", IOS),
    ("js", "class A { static {} }", "javascript.classes.static.initialization_blocks", IOS),
    ("js", "html`<p class=${1} popover>Hi</p>`;", "html.global_attributes.popover", BOTH),
    ("html", "<search></search>", "html.elements.search", BOTH),
    ("css", "a { color: light-dark(#fff, #000); }", "css.types.color.light-dark", BOTH),
    ("css", "a { --ink: light-dark(#fff, #000); }", "css.types.color.light-dark", BOTH),
    ("css", "a { color: color-mix(in srgb, red, tan); }", "css.types.color.color-mix", IOS),
    ("css", "a { b { color: red; } }", "css.selectors.nesting", BOTH),
    ("css", "a { &:hover { color: red; } }", "css.selectors.nesting", BOTH),
    ("css", "a { @media print { color: red; } }", "css.selectors.nesting", BOTH),
    ("css", "@media print { a:not(:has(b)) { color: red; } }", "css.selectors.has", FIREFOX),
    ("css", "@media (width < 9em) { a { color: red; } }", "css.at-rules.media.range_syntax", IOS),
    ("css", "@starting-style { a { color: red; } }", "css.at-rules.starting-style", BOTH),
    ("css", "a { user-select: none; }", "css.properties.user-select", IOS),
    ("css", "a { grid-template-rows: subgrid; height: 2lh; }", "css.types.length.lh", BOTH),
]
PORTABLE = {
    "old.js": "AbortSignal.timeout(1); [].toSorted().at(0); Object.values({}).map(String);",
    "ours.js": "const Notification = {}; export const read = (viewer) => [viewer.role, Notification];",
    "tested.js": "navigator.vibrate?.(9); typeof OffscreenCanvas;",
    "declared.js": "// optional: api.OffscreenCanvas, as the caller asks first.\nnew OffscreenCanvas(1, 1);",
    "old.css": "@container (min-width: 9em) { a { height: 9dvh; --dark: ; color: var(--light, red); } }",
    "prefixed.css": "a { user-select: none; -webkit-user-select: none; }",
    "tested.css": "@supports selector(:has(a)) { a:has(b) { color: red; } }",
}


def check(folder, files):
    node_package("@mdn/browser-compat-data")
    for name, text in files.items():
        (folder / name).write_text(text)
    command = ["node", ROOT / "checks/compatibility/main.js", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    files = {f"{number}.{kind}": f"\n{text}" for number, (kind, text, *_) in enumerate(TOO_NEW)}
    return check(tmp_path_factory.mktemp("site"), files | {"syntax.js": "/[a--b]/v;"})


@pytest.mark.parametrize("number", range(len(TOO_NEW)), ids=[case[2] for case in TOO_NEW])
def test_a_feature_that_is_too_new_fails_with_its_line_and_the_browsers_that_lack_it(refused, number):
    kind, _, feature, browsers = TOO_NEW[number]
    assert refused.returncode == 1
    assert f"{number}.{kind}:2: {feature} is missing from {browsers}" in refused.stderr.splitlines()


def test_syntax_that_is_too_new_fails(refused):
    assert "syntax.js: the syntax is wrong or too new" in refused.stderr


def test_features_that_are_old_enough_or_tested_for_pass(tmp_path):
    passed = check(tmp_path, PORTABLE)
    assert (passed.returncode, passed.stderr) == (0, "")
