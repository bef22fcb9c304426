"""The Lua scripts. Each declares every key that it touches, or it could fail while its slot moves."""

import hashlib
from importlib import resources


class Script:
    """A file in `lua/`. The shebang makes a full server refuse it whole, unless flags say not."""

    def __init__(self, name: str, flags: str = "") -> None:
        body = resources.files("farside.store").joinpath("lua", f"{name}.lua").read_text()
        self.text = f"#!lua{' flags=' + flags if flags else ''}\n{body}"
        self.sha = hashlib.sha1(self.text.encode(), usedforsecurity=False).hexdigest()
