"""The reference pages say what the product does."""

import http.client
import json
import re
from contextlib import closing
from pathlib import Path

import pytest

from farside.cli.main import COMMANDS
from farside.cli.serve import serve
from farside.cli.service import service
from farside.games.registry import rulebook
from farside.runtime.refusals import CODES
from tests.support.games import OUR_GAMES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", path.read_text(encoding="utf-8")):
        file, _, anchor = link.partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_apis_exchanges_are_real(system):
    real = {}
    exchanges = re.findall(r"^```http\n(.*?)\n\n(\d+) (.*?)\n```", page("api.md"), re.M | re.S)
    for request, status, shown in exchanges:
        for printed, ours in real.items():
            request = request.replace(printed, ours)
        first, *rest = request.splitlines()
        headers = dict(line.split(": ") for line in rest if line.startswith("Authorization"))
        with closing(http.client.HTTPConnection(system.url.removeprefix("http://"))) as door:
            door.request(*first.split(), next((line for line in rest if line.startswith("{")), None), headers)
            answer = door.getresponse()
            said = json.loads(answer.read())
        assert answer.status == int(status), said
        assert all(f'"{name}":' in shown for name in said)
        for name in said.keys() & {"player_id", "token", "match_id"}:
            real[json.loads(shown)[name]] = said[name]
        assert "code" not in said or said == json.loads(shown)
    assert len(exchanges) == 7


def test_every_refusal_is_listed_under_its_status():
    rows = re.findall(r"^\| (\d{3}) \| (.*) \|", page("api.md"), re.M)
    listed = {code: int(status) for status, codes in rows for code in re.findall(r"`(\w+)`", codes)}
    assert listed == {code: status for code, (status, _) in CODES.items()}


def test_every_setting_is_listed_with_its_meaning():
    lines = page("settings.md").splitlines()
    for flag in (*serve.params, *service.params[1:]):
        assert any(line.startswith(f"| `{flag.opts[0]}` |") and flag.help in line for line in lines), (
            flag.name
        )


def test_every_command_is_listed():
    assert [
        name for name in COMMANDS if not re.search(f"`{name}[` ]|farside {name}", page("command-line.md"))
    ] == []


@pytest.mark.parametrize("game", OUR_GAMES)
def test_a_games_page_names_each_option_and_move(game):
    rules, text = rulebook(game), page(f"games/{game}.md")
    assert [name for name in rules.options_type.__struct_fields__ if f"`{name}`" not in text] == []
    assert [kind for kind in rules.move_kinds if f'"{kind}"' not in text] == []
