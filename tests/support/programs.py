"""The real tools that tests run. Each comes from PATH, or is fetched once, with no root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from farside.supervisor.locks import take_lock

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "farside" / "tools"
FROM_CONDA = {
    "buf": "buf==1.66.0",
    "docker-compose": "docker-compose==5.5.1",
    "firefox": "firefox==115.0",
    "postgres": "postgresql=17",
    "redis-server@6": "redis-server==6.2.6",
}
FROM_DEBIAN = {
    # conda-forge's Prometheus comes without promtool.
    "prometheus": ["prometheus"],
    "nginx": ["nginx"],
    "caddy": ["caddy"],
    "redis-server": ["redis-server", "redis-tools", "libjemalloc2", "liblzf1", "libatomic1"],
}
FETCH_S_MAX = 280
ROOT = Path(__file__).resolve().parents[2]


def missing(advice):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


def node_package(name):
    """The folder of one of package.json's packages."""
    if not (ROOT / "node_modules" / name).exists():
        missing("Run make install-web.")
    return ROOT / "node_modules" / name


def program(name):
    return shutil.which(name) or fetched(name)


def fetched(name):
    """Our own copy, whatever is on PATH."""
    prefix = CACHE / ("prometheus" if name == "promtool" else name)
    CACHE.mkdir(parents=True, exist_ok=True)
    lock = take_lock(CACHE / f"{prefix.name}.lock", FETCH_S_MAX)
    try:
        if not (prefix / "complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            _from_conda(FROM_CONDA[name], prefix) if name in FROM_CONDA else _from_debian(prefix)
            (prefix / "complete").touch()
    finally:
        os.close(lock)
    return str(next(prefix.glob(f"**/*bin/{name.partition('@')[0]}")))


def _from_conda(spec, prefix):
    subprocess.run(
        [sys.executable, "-m", "farside.supervisor.conda", spec, prefix], check=True, timeout=FETCH_S_MAX
    )


def _from_debian(prefix):
    prefix.mkdir()
    if (
        not shutil.which("apt-get")
        or subprocess.run(["apt-get", "download", *FROM_DEBIAN[prefix.name]], cwd=prefix).returncode
    ):
        missing(f"Debian's {prefix.name} can't be downloaded here.")
    for package in prefix.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, prefix], check=True)
        package.unlink()
