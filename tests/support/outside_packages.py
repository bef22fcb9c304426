"""Makes a test's game look like another package's, without touching the venv."""

import sys
from pathlib import Path


def install(folder: Path, game) -> dict[str, str]:
    """The environment in which the game class is installed. Its module must import nothing of the tests."""
    source = Path(sys.modules[game.__module__].__file__)
    info = folder / f"{source.stem}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {source.stem}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[farside.games]\n{game.id} = {source.stem}:{game.__name__}\n")
    (folder / source.name).write_text(source.read_text())
    return {"PYTHONPATH": str(folder)}
