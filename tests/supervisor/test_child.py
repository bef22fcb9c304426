import os
import subprocess
import sys

from farside.supervisor.child import Child, Tier
from tests.support.system import is_running, wait_until

COMMAND_WITH_A_REDIS = """
import sys
from pathlib import Path
from farside.maintenance.stores import running
from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server
folder = Path(sys.argv[1])
with Ports() as ports:
    with running(*broker_server(find_redis(), folder, ports.reserve()), folder / "redis.log") as redis:
        print(redis.pid, flush=True)
        sys.stdin.read()
"""


def test_a_program_starts_at_its_priority_without_a_whole_fork():
    forks = []
    os.register_at_fork(before=lambda: forks.append("whole"))

    with Child("slow", Tier.CLIENTS, ["sleep", "300"], os.environ, niceness=10).spawn() as process:
        priority = os.getpriority(os.PRIO_PROCESS, process.pid)
        process.kill()

    assert (priority, forks) == (min(os.nice(0) + 10, 19), [])


def test_the_redis_of_a_killed_command_ends_too(tmp_path):
    command = [sys.executable, "-c", COMMAND_WITH_A_REDIS, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        redis = int(owner.stdout.readline())
        assert is_running(redis)
        owner.kill()

    wait_until(lambda: not is_running(redis), "Redis to end")
