"""The package works as people install it: in a new venv, with no checkout and no development tools."""

import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.plain_http import DeepScanMatch

ROOT = Path(__file__).parents[2]
CONSTRAINTS = ["--constraint", ROOT / "constraints.txt"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(*args):
    run(sys.executable, "-m", "pip", *args)


def needed_by(name, extras=()):
    """The names of a package's dependencies, and of theirs."""
    for needed in map(Requirement, metadata.requires(name) or ()):
        if not needed.marker or any(needed.marker.evaluate({"extra": each}) for each in ("", *extras)):
            yield canonicalize_name(needed.name)
            yield from needed_by(needed.name, needed.extras)


@pytest.fixture(scope="module")
def dependencies(tmp_path_factory):
    """A venv with the declared dependencies alone. `make install` has fetched them, so they are linked."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/*/site-packages")
    for name in set(needed_by("farside")):
        for file in metadata.files(name):
            link = packages / file
            if ".." not in file.parts and file.locate().exists() and not link.exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file.locate())
    return folder


@pytest.fixture
def install(dependencies):
    python = ["--python", dependencies / "bin" / "python"]

    def install_from(source):
        pip(*python, "install", *CONSTRAINTS, source)
        return dependencies

    yield install_from
    pip(*python, "uninstall", "--yes", "farside")


def hosts_a_match(installed, elsewhere, make_system):
    clean = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    where = "import farside; print(farside.__file__)"
    assert run(installed / "bin" / "python", "-c", where, cwd=elsewhere, env=clean).startswith(str(installed))
    tools = "import importlib.util as u; print([n for n in ('pytest', 'grpc_tools') if u.find_spec(n)])"
    assert run(installed / "bin" / "python", "-c", tools, cwd=elsewhere, env=clean).strip() == "[]"
    program = [str(installed / "bin" / "farside")]
    system = make_system("--games", "deep-scan", program=program, cwd=elsewhere, env=clean)

    assert DeepScanMatch(system.url).finish()
    assert system.stop() == 0


def test_a_wheel_hosts_a_match(install, tmp_path, make_system):
    # The install from git shows that it builds in isolation too.
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("farside-*.whl")

    hosts_a_match(install(wheel), tmp_path, make_system)


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="This copy of the source isn't a git clone.")
def test_an_install_from_git_hosts_a_match(install, tmp_path, make_system):
    hosts_a_match(install(f"git+{ROOT.as_uri()}"), tmp_path, make_system)
