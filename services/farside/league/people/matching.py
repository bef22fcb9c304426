"""Finds the known people whom a roster's name may stand for. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import islice

from farside.text import folded, name_key

COMPARED_PER_NAME_MAX = 100
COMPARED_PER_ROSTER_MAX = 40_000
LIKENESS_MIN = 0.85

# German and Nordic names are also typed this way, where the letters are missing.
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def _spellings(name: str) -> set[str]:
    """Without spaces, so that O'Brien is OBrien, and Li Wei is Liwei."""
    forms = name, name.casefold().translate(_SPELLED_OUT)
    return {each.replace(" ", "") for form in forms for each in (name_key(form), folded(form))} - {""}


def _is_short_for(short: list[str], long: list[str]) -> bool:
    """Whether each word is one of the other's, or its start, as with an initial or a missing middle name."""
    left = list(long)
    for word in sorted(short, key=len, reverse=True):
        if (found := min((each for each in left if each.startswith(word)), key=len, default=None)) is None:
            return False
        left.remove(found)
    return True


def resembles(one: str, other: str) -> bool:
    keys = name_key(one), name_key(other)
    if keys[0] == keys[1] or _spellings(one) & _spellings(other):
        return True
    first, second = (key.split() for key in keys)
    if set(first) & set(second) and (_is_short_for(first, second) or _is_short_for(second, first)):
        return True
    # "Player 12" is no misspelling of "Player 13".
    if [*filter(str.isdigit, keys[0])] != [*filter(str.isdigit, keys[1])]:
        return False
    likeness = SequenceMatcher(None, *keys)
    return likeness.quick_ratio() >= LIKENESS_MIN and likeness.ratio() >= LIKENESS_MIN


class KnownNames:
    """`names` are by id. Answers keep their order."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names, self._order = names, {who: at for at, who in enumerate(names)}
        self._by_key = defaultdict[str, list[str]](list)
        self._by_part = defaultdict[str, list[str]](list)
        for who, name in names.items():
            self._by_key[name_key(name)].append(who)
            for part in _parts(name):
                self._by_part[part].append(who)

    def same(self, name: str) -> list[str]:
        """Those whose name it is, but for case, accents and the order of words."""
        return self._by_key.get(name_key(name), [])

    def similar(self, name: str, rows: int = 1) -> list[str]:
        """The others whose name resembles it. Only those who share a word are compared, rare words first.

        `rows` is how many names will be asked about.
        """
        most = min(COMPARED_PER_NAME_MAX, COMPARED_PER_ROSTER_MAX // rows)
        sharing = sorted((self._by_part.get(part, []) for part in sorted(_parts(name))), key=len)
        compared = set(islice((who for each in sharing for who in each), most))
        found = (who for who in compared.difference(self.same(name)) if resembles(name, self._names[who]))
        return sorted(found, key=self._order.__getitem__)


def _parts(name: str) -> Iterable[str]:
    return {word for word in name_key(name).split() if len(word) > 1} | _spellings(name)
