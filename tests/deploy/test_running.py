"""The compose file's own commands, with a real Prometheus scraping them."""

import json
import re
from urllib.parse import urlencode

import pytest

from farside.supervisor.ports import LOOPBACK
from tests.deploy.composed import ROOT, Composed, compose_services
from tests.support.plain_http import DeepScanMatch, call
from tests.support.programs import program
from tests.support.system import wait_until

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/farside.json").read_text())
QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
ALERTS = (ROOT / "deploy/prometheus/alerts.yml").read_text()


@pytest.fixture(scope="module")
def composed(tmp_path_factory, postgres):
    with Composed(tmp_path_factory.mktemp("composed"), postgres.new_archive()) as system:
        system.up(scale={"match": 2, "rules-deep-scan": 2})
        system.url = f"http://{LOOPBACK}:{system.environments['gateway-1']['FARSIDE_PORT']}"
        system.match = DeepScanMatch(system.url)
        system.result = system.match.finish()
        yield system


def test_a_match_is_played_on_the_services_as_the_file_gives_them(composed):
    assert len(composed.result["ranks"]) == 2
    assert len(call(composed.url, "GET", "/v1/games")["games"]) == 6


def test_the_hosts_commands_work_in_its_containers(composed, tmp_path):
    def healthy():
        done = composed.exec("gateway-1", "farside", "status", "--json")
        store = done.returncode == 0 and json.loads(done.stdout)["store"]
        return store and store["archived_matches"] and store

    store = wait_until(healthy, "farside status to be content", interval_s=0.2)
    saved = composed.exec("store-1", "farside", "backup", tmp_path / "backup")

    assert (store["match_instances"], store["finished_matches"]) == (2, 1)
    assert "1 archived match" in saved.stdout, saved.stderr


def test_a_health_check_fails_with_the_wrong_password(composed):
    command = compose_services()["store"]["healthcheck"]["test"][1:]
    wrong = composed.environments["store-1"]["FARSIDE_STORE_URL"].replace("store-secret", "guess")
    assert composed.exec("store-1", "env", f"FARSIDE_STORE_URL={wrong}", *command).returncode == 1


def test_prometheus_finds_every_metric_that_the_dashboard_and_the_alerts_name(composed):
    folder, address = composed.folder, f"{LOOPBACK}:{composed.ports.reserve()}"
    ports = filter(None, (each.get("FARSIDE_METRICS_PORT") for each in composed.environments.values()))
    targets = [f"{LOOPBACK}:{port}" for port in ports]
    settings = (ROOT / "deploy/prometheus/prometheus.yml").read_text().replace("15s", "1s")
    settings = re.sub(
        r"dns_sd_configs:\n.*", f"static_configs: [{{ targets: {json.dumps(targets)} }}]", settings
    )
    (folder / "prometheus.yml").write_text(settings)
    (folder / "alerts.yml").write_text(ALERTS)
    flags = [
        re.sub("=(/etc/prometheus|(?=/prometheus))", f"={folder}", flag)
        for flag in compose_services()["prometheus"]["command"]
    ]
    composed.spawn("prometheus", [program("prometheus"), *flags, f"--web.listen-address={address}"])

    def ask(path, **query):
        return call(f"http://{address}", "GET", f"/api/v1/{path}?{urlencode(query)}")["data"]

    wait_until(
        lambda: len(ask("query", query="count_over_time(farside_ready[1m]) > 1")["result"]) == len(targets)
    )

    named = set(re.findall(r"\b(?:farside|process)_\w+", " ".join([*QUERIES, ALERTS])))
    assert len(named) > 20
    assert named - set(ask("label/__name__/values")) == set()
    assert [
        query
        for query in QUERIES
        if not ask("query", query=query.replace("$__rate_interval", "1m"))["result"]
    ] == []
    assert {rule["health"] for group in ask("rules")["groups"] for rule in group["rules"]} <= {
        "ok",
        "unknown",
    }
