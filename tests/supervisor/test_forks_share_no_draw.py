"""Whatever the supervisor draws at random before it forks, every service would share."""

import subprocess
import sys

SPY = """
import os, random, traceback

def spy(module, name):
    real = getattr(module, name)

    def noted(*arguments):
        callers = [each for each in traceback.extract_stack()[:-1]
                   if "/farside/" in each.filename or "site-packages" in each.filename] or [None]
        if callers[-1] and "site-packages" not in callers[-1].filename and "import " not in callers[-1].line:
            print(callers[-1].filename, callers[-1].lineno)
        return real(*arguments)

    setattr(module, name, noted)

spy(os, "urandom"), spy(random, "_urandom"), spy(random.Random, "seed")
from farside.games import registry
from farside.supervisor import forking

forking.warm_up(registry.game_ids(), {})
print("warm" if forking._metrics else "cold")
"""


def test_warming_up_draws_nothing_at_random():
    done = subprocess.run([sys.executable, "-c", SPY], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["warm" if sys.platform == "linux" else "cold"]
