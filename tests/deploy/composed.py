"""docker-compose.yml with no Docker: its own commands and settings, as plain processes.

Only places change. Each service's name and `0.0.0.0` become loopback, each port a free one, and each volume a
folder. The archive is the tests' own PostgreSQL.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from farside.supervisor.ports import LOOPBACK, Ports
from farside.supervisor.reaper import Reaper
from tests.support.programs import program
from tests.support.system import wait_until

ROOT = Path(__file__).parents[2]
SECRETS = {
    "FARSIDE_STORE_PASSWORD": "store-secret",
    "FARSIDE_BROKER_PASSWORD": "broker-secret",
    "FARSIDE_INTERNAL_TOKEN": "internal-secret",
    "GRAFANA_PASSWORD": "grafana-secret",
}
PLAIN = {name: value for name, value in os.environ.items() if not name.startswith(("FARSIDE_", "COMPOSE_"))}


def compose_config(*files, secrets=SECRETS):
    flags = [word for file in ("docker-compose.yml", *files) for word in ("-f", file)]
    command = [program("docker-compose"), "--env-file", os.devnull, *flags, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=PLAIN | secrets, capture_output=True, text=True)


def compose_services(*files, **variables):
    done = compose_config(*files, secrets=SECRETS | variables)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


class Composed(ExitStack):
    def __init__(self, folder, archive_url):
        super().__init__()
        self._archive_url = archive_url
        self.folder = folder
        services = compose_services(FARSIDE_ARCHIVE_AFTER="0")
        self.services = {name: each for name, each in services.items() if "build" in each}
        self.environments, self.processes = {}, {}
        self.ports = self.enter_context(Ports())
        self._redis_ports = {name: self.ports.reserve() for name in ("store", "broker")}
        self._reaper = Reaper()
        self.callback(self._reaper.close)

    def up(self, scale):
        """Each waits for the health checks of those that it depends on, as under Compose."""
        for with_needs in (False, True):
            names = [
                name for name, each in self.services.items() if bool(each.get("depends_on")) == with_needs
            ]
            started = [self._start(name, n) for name in names for n in range(1, scale.get(name, 1) + 1)]
            for container in started:
                wait_until(lambda container=container: self.is_healthy(container), container, 200, 0.2)

    def is_healthy(self, container):
        log = self.folder / f"{container}.log"
        assert self.processes[container].poll() is None, log.read_text()
        _, *command = self.services[container.rpartition("-")[0]]["healthcheck"]["test"]
        return self.exec(container, *command).returncode == 0

    def exec(self, container, *command):
        return subprocess.run(command, env=self.environments[container], capture_output=True, text=True)

    def spawn(self, name, command, environment=None):
        with (self.folder / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log, process_group=0)
        self.processes[name] = process
        self._reaper.watch(each.pid for each in self.processes.values())
        self.callback(process.wait)
        self.callback(process.kill)

    def _start(self, name, number):
        service, container = self.services[name], f"{name}-{number}"
        own = {key: self._placed(key, value) for key, value in service["environment"].items()}
        if name in ("match", "league"):
            # In a container the host is 0.0.0.0, and the service advertises the container's name.
            assert "FARSIDE_ADVERTISE" not in own
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environments[container] = PLAIN | own | {"PATH": path, "TMPDIR": str(self.folder)}
        self.spawn(container, service["command"], self.environments[container])
        return container

    def _placed(self, key, value):
        if key == "FARSIDE_ARCHIVE_URL":
            assert value == "postgresql://farside:store-secret@archive:5432/farside"
            return self._archive_url
        if key.endswith("_PORT"):
            return str(self.ports.reserve())
        value = re.sub(r"@(store|broker):6379$", lambda to: f"@{LOOPBACK}:{self._redis_ports[to[1]]}", value)
        return re.sub(r"^/data/", f"{self.folder}/data/", value.replace("0.0.0.0", LOOPBACK))
