"""The deployment files, read by the tools that will run them."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from farside.store.keys import SHARDS
from tests.deploy.composed import ROOT, SECRETS, compose_config, compose_services
from tests.support.games import OUR_GAMES
from tests.support.programs import program

ALERTS = (ROOT / "deploy/prometheus/alerts.yml").read_text()
RELEASES = sorted(Path(__file__).with_name("released_protos").glob("*.binpb"))


def run(name, *arguments, cwd=ROOT):
    done = subprocess.run([program(name), *arguments], cwd=cwd, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_only_the_gateway_is_published_and_everything_has_a_health_check():
    services = compose_services()
    assert [name for name, each in services.items() if each.get("ports")] == ["gateway"]
    assert [name for name, each in services.items() if not each.get("healthcheck")] == []
    assert [name for name, each in services.items() if "container_name" in each] == []
    (grafana,) = compose_services("deploy/grafana.yml")["grafana"]["ports"]
    assert grafana["host_ip"] == "127.0.0.1"


def test_every_game_has_a_pool_that_can_reach_only_the_broker():
    workers = [each for each in compose_services().values() if "rules" in (each["command"] or ())]
    settings = [each["environment"] for each in workers]
    assert (
        sorted(each["FARSIDE_GAMES"] for each in settings if each["FARSIDE_QUEUES"] == "moves") == OUR_GAMES
    )
    assert {network for each in workers for network in each["networks"]} == {"broker"}
    assert not re.search("store-secret|internal-secret", str(settings))


@pytest.mark.parametrize("secret", SECRETS)
def test_there_is_no_default_password(secret):
    done = compose_config(secrets={name: value for name, value in SECRETS.items() if name != secret})
    assert done.returncode != 0
    assert secret in done.stderr


def test_the_image_is_not_run_as_root_and_copies_only_what_exists():
    dockerfile = (ROOT / "deploy/Dockerfile").read_text()
    copied = [word for line in re.findall(r"^COPY (.*) \S+$", dockerfile, re.M) for word in line.split()]
    let_in = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M)
    assert re.findall(r"^USER (\S+)", dockerfile, re.M) == ["10001"]
    assert sorted(copied) == sorted(let_in)
    assert all((ROOT / each).exists() for each in copied)


def test_promtool_accepts_the_settings_and_each_alert_fires_on_its_fault_alone():
    for arguments in (
        ("check", "config", "deploy/prometheus/prometheus.yml"),
        ("test", "rules", "tests/deploy/alerts.test.yml"),
    ):
        status, said = run("promtool", *arguments)
        assert status == 0, said


def test_every_alert_is_tested_and_explained():
    alerts = set(re.findall(r"alert: (\w+)", ALERTS))
    tested = re.findall(
        r"alertname: (\w+), exp_alerts: \[\{", (ROOT / "tests/deploy/alerts.test.yml").read_text()
    )
    assert alerts == set(tested)
    assert alerts == set(re.findall(r"^\| `([A-Z]\w+)` \|", (ROOT / "docs/operations.md").read_text(), re.M))
    assert f"sum(farside_shards_owned) < {SHARDS}" in ALERTS


def test_the_protos_pass_bufs_lint():
    assert run("buf", "lint") == (0, "")


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_the_protos_break_no_release(release):
    assert run("buf", "breaking", "--against", release) == (0, "")


def test_a_renumbered_field_is_a_break(tmp_path):
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    proto = tmp_path / "protos/farside/v1/gateway.proto"
    proto.write_text(proto.read_text().replace("string token = 2 ", "string token = 99 ", 1))

    status, said = run("buf", "breaking", "--against", RELEASES[-1], cwd=tmp_path)

    assert status != 0
    assert '"token"' in said


@pytest.mark.parametrize(
    ("given", "flags"), [([], []), (["PORT=0", "DATA=a b"], ["--data", "a b", "--port", "0"])]
)
def test_make_run_overrides_the_farside_variables_only_when_asked(given, flags, monkeypatch):
    for name in ("PORT", "DATA", "MAKEFLAGS"):
        monkeypatch.delenv(name, raising=False)
    command = ["make", "--dry-run", "--no-print-directory", "run", *given]
    last = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[-1]
    assert shlex.split(last)[2:] == ["serve", "--demo", *flags]
