"""Guest tokens, kept in the user's config folder: a private file per server and name."""

import hashlib
import json
import os
import tempfile
from pathlib import Path

import click

from farside.cli.terminal.text import Failure


def _path(server: str, name: str) -> Path:
    key = hashlib.sha256(json.dumps([server, name]).encode()).hexdigest()[:32]
    return Path(click.get_app_dir("farside"), "tokens", f"{key}.json")


def saved_token(server: str, name: str) -> str | None:
    path = _path(server, name)
    try:
        token = json.loads(path.read_bytes())["token"]
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return None
    except OSError as error:
        raise Failure(f"Your token can't be read from {path}: {error.strerror}.") from None
    return token if isinstance(token, str) else None


def save_token(server: str, name: str, token: str) -> None:
    path = _path(server, name)
    try:
        write_private(path, json.dumps({"server": server, "name": name, "token": token}))
    except OSError as error:
        raise Failure(
            f"Your token can't be saved in {path.parent}: {error.strerror}. "
            f"Set {'APPDATA' if os.name == 'nt' else 'XDG_CONFIG_HOME'} to a folder that you can write to."
        ) from None


def forget_token(server: str, name: str) -> None:
    _path(server, name).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # mkstemp makes the file with mode 600, and the rename means that no reader sees half of it.
    handle, draft = tempfile.mkstemp(dir=path.parent)
    with open(handle, "w", encoding="utf-8") as file:
        file.write(text)
    os.replace(draft, path)
