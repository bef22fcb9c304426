import json
import re
from importlib.resources import files

from farside.games.drop_pods.upgrades import DECK


def test_the_boards_cards_are_printed_as_the_rules_have_them():
    source = (files("farside.games.drop_pods") / "web" / "cards.js").read_text()
    printed = {name: json.loads(face) for name, face in re.findall(r"^  (\w+): (\[.*\]),$", source, re.M)}
    assert printed == {name: [card.title, card.cost, card.copies, card.gives] for name, card in DECK.items()}
