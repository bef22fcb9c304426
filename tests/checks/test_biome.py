"""Which files Biome checks, and how its tools are pinned."""

import json
import re
import shutil
import subprocess

from tests.support.programs import ROOT, node_package


def test_new_files_are_checked_unasked_and_older_and_vendored_ones_are_not(tmp_path):
    for name in ("biome.json", ".gitignore", "checks/biome-exempt.jsonc"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    texts = {
        "unformatted.js": "export const a   = 1\n",
        "wrong.js": "debugger;\n",
        "unformatted.css": "a{color:red}\n",
        "app.js": "debugger\n",
        "vendor/library.js": "debugger\n",
    }
    web = tmp_path / "services/farside/web"
    (web / "vendor").mkdir(parents=True)
    for name, text in texts.items():
        (web / name).write_text(text)
    command = [node_package("@biomejs/biome") / "bin/biome", "check", "--reporter=github"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 1
    named = set(re.findall(r"file=\S*?farside/web/([^,]+)", checked.stdout))
    assert named == {"unformatted.js", "wrong.js", "unformatted.css"}


def test_versions_are_exact_and_the_lock_file_names_no_registry():
    versions = json.loads((ROOT / "package.json").read_text())["devDependencies"].values()
    assert all(re.fullmatch(r"[\d.]+", version) for version in versions)
    locked = json.loads((ROOT / "package-lock.json").read_text())["packages"].values()
    assert not [package for package in locked if "resolved" in package]
