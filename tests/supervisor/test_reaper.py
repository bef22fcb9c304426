import signal
import subprocess
import sys

from tests.support.system import is_running, wait_until

OWNER = """
import subprocess, sys
from farside.supervisor.reaper import Reaper
reaper = Reaper()
reaper.watch(sys.argv[1:])
reaper.watch(sys.argv[1:2])
print(reaper._process.pid, flush=True)
sys.stdin.read()
"""


def test_killing_the_owner_kills_just_the_groups_that_it_last_listed():
    listed, dropped = (subprocess.Popen(["sleep", "300"], process_group=0) for _ in range(2))
    command = [sys.executable, "-c", OWNER, str(listed.pid), str(dropped.pid)]
    try:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
            reaper = int(owner.stdout.readline())
            owner.kill()

        assert listed.wait(60) == -signal.SIGKILL
        wait_until(lambda: not is_running(reaper))
        assert dropped.poll() is None
    finally:
        for process in (listed, dropped):
            process.kill()
            process.wait()
